// Directional lights, points, spots and rectangles.
#include "trace/path/kernel/kernel.h"

// What is left of a lamp's colour at this distance, where its light travels at `cosine` to its
// axis.
INLINE floats find_falloff(const rows *lamps, floats distance, floats cosine) {
    columns k = COLUMNS(lamps, kr_path_lamp, attenuation);
    triples cone = COLUMNS(lamps, kr_path_lamp, outer_cosine).xyz; // and sharpness
    floats edge = clamp_unit((cosine - cone.x) * cone.y);
    floats x = edge * edge / (k.xyz.x + distance * (k.xyz.y + distance * k.xyz.z));
    return any(k.w > 0) ? pick(k.w > 0, keep(cosine > 0, x * power(cosine, k.w)), x) : x;
}

// The irradiance, over pi.
INLINE triples find_strength(const kr_path_moment *moment, const rows *lamps, floats falloff) {
    const float typical_cosine = 0.75F;
    triples level = scale(COLUMNS(lamps, kr_path_lamp, colour).xyz, falloff);
    if (shares_curve(moment, (const kr_path_lamp *)lamps->of[0])) {
        return level;
    }
    columns more = COLUMNS(lamps, kr_path_lamp, outer_cosine); // sharpness, others, is_phong
    triples all = add_scaled(grey(more.xyz.z), level, splat(typical_cosine));
    return pick3((ints)more.w != 0, multiply(level, lamp_gain(&moment->lamp_curve, all)), level);
}

// A round lamp is a disc that faces the point. Its strength is that of its middle.
INLINE triples aim_at_disc(triples middle, floats slope, fractions random) {
    basis frame = basis_about(middle);
    triples aside = scale(circle_point(random.v), square_root(random.u) * minimum(slope, splat(1)));
    aside.z = splat(1);
    return unit(out_of_basis(&frame, aside));
}

void sample_lamps(const kr_path_moment *moment, const light_query *query, light_sample *sample) {
    fractions random = query->random;
    rows own = find_rows(moment->lamps, sizeof(kr_path_lamp), query->light);
    columns position = COLUMNS(&own, kr_path_lamp, position);
    columns axis = COLUMNS(&own, kr_path_lamp, direction);
    columns width = COLUMNS(&own, kr_path_lamp, half_width);
    columns height = COLUMNS(&own, kr_path_lamp, half_height);
    mask is_directional = (ints)height.w != 0;
    mask is_rectangle = width.w > 0;
    triples target = add_scaled(add_scaled(position.xyz, width.xyz, 2 * random.u - 1), height.xyz,
                                2 * random.v - 1);
    triples path = pick3(is_directional, negate(axis.xyz), subtract(target, query->from));
    floats distance = square_root(dot(path, path));
    triples middle = scale(path, 1 / distance);
    floats cosine = -dot(middle, axis.xyz);
    floats facing = pick(is_rectangle, maximum(cosine, splat(0)), splat(1));
    floats slope = axis.w + position.w / distance;
    sample->direction = aim_at_disc(middle, slope, random);
    // A small lamp shades from its middle, so that only its shadows have noise.
    sample->shading_direction = pick3(slope < 0.1F, middle, sample->direction);
    sample->distance = pick(is_directional, splat(FARTHEST), shadow_limit(distance));
    floats falloff = find_falloff(&own, maximum(distance, position.w), cosine);
    sample->specular = scale(COLUMNS(&own, kr_path_lamp, specular).xyz, falloff);
    sample->light =
        scale(find_strength(moment, &own, falloff), facing / (INVERSE_PI * query->chance));
    sample->pdf = splat(UNMATCHED_PDF);
    sample->highlight = COLUMNS(&own, kr_path_lamp, colour).w;
    if (moment->lamp_tree.count == 0) {
        floats pdf = minimum(distance * distance / (width.w * facing), splat(UNMATCHED_PDF / 2));
        sample->pdf = pick(is_rectangle, pdf, sample->pdf);
    }
}

// A rectangle hides nothing, and the camera does not see it.
INLINE void add_rectangle(path_state *state, size_t p, const kr_path_lamp *lamp) {
    path_bundle *bundle = &state->bundle;
    paths *own = &bundle->paths[p];
    const rays *packet = &bundle->packets[p];
    triples offset = subtract(packet->origin, splat3(lamp->position));
    floats cosine = -dot(packet->direction, splat3(lamp->direction));
    floats distance = dot(offset, splat3(lamp->direction)) / cosine;
    offset = add_scaled(offset, packet->direction, distance);
    triples width = splat3(lamp->half_width);
    triples height = splat3(lamp->half_height);
    mask lanes = lanes_of(bundle->set, p) & has(own->flags, BOUNCE_COUNT) & (cosine > 0) &
                 (distance > 0) & (shadow_limit(distance) <= bundle->distances[p]) &
                 (magnitude(dot(offset, width)) < dot(width, width)) &
                 (magnitude(dot(offset, height)) < dot(height, height));
    if (!any(lanes)) {
        return;
    }
    distance += own->gap;
    rows same = find_rows(lamp, 0, splat_int(0));
    floats apparent = distance * distance / lamp->area;
    floats gain = apparent / INVERSE_PI * mis_weight(own->pdf, apparent / cosine);
    triples strength = find_strength(state->moment, &same, find_falloff(&same, distance, cosine));
    add_light(state, own, lanes, multiply(own->throughput, scale(strength, gain)),
              own->flags & BOUNCE_COUNT & has(own->flags, IS_DIFFUSED));
}

void add_rectangles(path_state *state) {
    const kr_path_moment *moment = state->moment;
    for (size_t i = 0; moment->lamp_tree.count == 0 && i < moment->lamp_count; i++) {
        FOR_EACH_PACKET(p, can_be_hit(moment, &moment->lamps[i]) ? state->bundle.set : 0) {
            add_rectangle(state, p, &moment->lamps[i]);
        }
    }
}
