// What a ray sees that meets nothing.
#include "trace/path/kernel/kernel.h"

// About y. From the scene's directions to the panorama's if `sign` is 1, and back if it is -1.
INLINE triples turn_sky(const kr_path_sky *sky, triples d, float sign) {
    float cosine = sky->turn[0];
    float sine = sign * sky->turn[1];
    return (triples){d.x * cosine - d.z * sine, d.y, d.z * cosine + d.x * sine};
}

// Of values above -1.
INLINE ints round_down(floats values) {
    return to_ints(values + 1) - 1;
}

// A fourth float may not be there to read.
INLINE triples read_texels(const kr_plane *plane, ints x, ints y) {
    ints indices = y * plane->width + x;
    int32_t last = plane->width * plane->height - 1;
    rows own = find_rows(plane->values, sizeof(float[3]), indices);
    float copy[4] = {0};
    FOR_EACH_LANE(lane, indices == last) {
        own.of[lane] = memcpy(copy, own.of[lane], sizeof(float[3]));
    }
    return read_columns(&own, 0).xyz;
}

// `u` and `v` are within 0..1. Columns wrap round, and rows do not.
INLINE triples filter_panorama(const kr_plane *texels, floats u, floats v) {
    floats x = u * (float)texels->width - 0.5F;
    floats y = v * (float)texels->height - 0.5F;
    ints left = round_down(x);
    ints top = round_down(y);
    x -= to_floats(left);
    y -= to_floats(top);
    ints right = (left + 1) & (left + 1 < texels->width);
    ints bottom = top - (top + 1 < texels->height); // a mask's lanes are -1
    left += (left < 0) & texels->width;
    top &= top > 0;
    triples upper = blend(read_texels(texels, left, top), read_texels(texels, right, top), x);
    triples lower = blend(read_texels(texels, left, bottom), read_texels(texels, right, bottom), x);
    return maximum3(blend(upper, lower, y), grey(splat(0)));
}

// Weighed against the light sample of the path's last bounce.
INLINE triples see_panorama(const kr_path_sky *sky, triples direction, floats bounce_pdf) {
    triples d = turn_sky(sky, direction, 1);
    floats u = minimum(clamp_unit(0.5F + turns_towards(d.x, -d.z)), splat(BELOW_ONE));
    floats v = clamp_unit(2 * turns_towards(square_root(d.x * d.x + d.z * d.z), d.y));
    v = minimum(v, splat(BELOW_ONE));
    triples radiance = filter_panorama(&sky->panorama->texels, u, v);
    const kr_plane *pdfs = &sky->panorama->pdfs;
    if (!sky->samples_panorama) {
        return radiance;
    }
    ints cells = to_ints(v * (float)pdfs->height) * pdfs->width + to_ints(u * (float)pdfs->width);
    floats pdf;
    for (int lane = 0; lane < LANES; lane++) {
        pdf[lane] = pdfs->values[cells[lane]];
    }
    return scale(radiance, mis_weight(bounce_pdf, pdf));
}

// The gradient is mixed as a screen shows it, as in the other renderers.
INLINE triples see_background(const kr_path_sky *sky, triples direction) {
    if (!sky->has_zenith) {
        return splat3(sky->plain);
    }
    floats low = 1 - clamp_unit(direction.y);
    return decode_colour(blend(splat3(sky->zenith), splat3(sky->horizon), low * low * low));
}

INLINE triples see_sky(const kr_path_sky *sky, triples direction, const paths *own) {
    if (!sky->panorama) {
        floats gain = pick(has(own->flags, IS_DIFFUSED), splat(sky->diffuse_gain), splat(1));
        return scale(see_background(sky, direction), gain);
    }
    triples radiance = see_panorama(sky, direction, own->pdf);
    if (!sky->hides_panorama) {
        return radiance;
    }
    mask hidden = has(own->flags, SEES_THROUGH) & ~has(own->flags, IS_DIFFUSED);
    return pick3(hidden, see_background(sky, direction), radiance);
}

void add_sky(path_state *state) {
    path_bundle *bundle = &state->bundle;
    const kr_path_sky *sky = &state->moment->sky;
    state->found_sky |= state->step > 0;
    FOR_EACH_PACKET(p, bundle->set) {
        paths *own = &bundle->paths[p];
        mask lanes = lanes_of(bundle->set, p);
        triples radiance = add(see_sky(sky, bundle->packets[p].direction, own),
                               keep3(has(own->flags, GETS_AMBIENT), splat3(sky->ambient)));
        triples light = multiply(own->throughput, radiance);
        if (state->moment->adds_levels && state->step > 0) {
            add_sky_level(state, own, lanes, &light);
        }
        if (state->exposure->settings.alpha) { // the grey part of what glass lets through is clear
            mask is_backdrop = has(own->flags, SEES_THROUGH);
            floats clear = keep(is_backdrop, smallest_of(own->throughput));
            triples backdrop = splat3(sky->background);
            light = add_scaled(light, subtract(backdrop, radiance), clear);
            radiance = pick3(is_backdrop, backdrop, radiance);
            own->clear *= clear;
        }
        record_guide(state, own, lanes, scale(radiance, splat(1 / state->moment->white)),
                     grey(splat(0)), splat(state->step > 0 ? FARTHEST : 0));
        add_light(state, own, lanes, light,
                  own->flags & BOUNCE_COUNT & has(own->flags, IS_DIFFUSED));
    }
}

void sample_panorama(const kr_path_sky *sky, fractions random, light_sample *sample) {
    ints index = to_ints(random.v * (float)KR_SKY_SAMPLE_ROWS) * KR_SKY_SAMPLE_COLUMNS +
                 to_ints(random.u * (float)KR_SKY_SAMPLE_COLUMNS);
    rows own = find_rows(sky->panorama->samples, sizeof(kr_sky_sample), index);
    columns way = COLUMNS(&own, kr_sky_sample, direction);
    *sample =
        (light_sample){turn_sky(sky, way.xyz, -1), splat(FARTHEST),
                       scale(COLUMNS(&own, kr_sky_sample, radiance).xyz, 1 / way.w), .pdf = way.w};
}
