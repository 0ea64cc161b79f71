// The lights' share of a surface's colour, by the formula of docs/ray-format.md.
#include "trace/kernel/kernel.h"

typedef struct {
    triples direction; // towards the light
    floats distance;
    floats strength;
} arrival;

INLINE arrival find_arrival(const kr_trace_light *light, triples point) {
    if (light->kind == KR_LIGHT_DIRECTIONAL) {
        return (arrival){scale(splat3(light->direction), splat(-1)), splat(FARTHEST), splat(1)};
    }
    triples path = subtract(splat3(light->position), point);
    floats distance = square_root(dot(path, path));
    arrival a = {scale(path, 1 / distance), distance, splat(1)};
    if (light->fades) {
        const float *k = light->attenuation;
        a.strength = 1 / (k[0] + distance * (k[1] + distance * k[2]));
    }
    if (light->kind == KR_LIGHT_SPOT) {
        floats cosine = -dot(a.direction, splat3(light->direction));
        a.strength =
            keep(cosine > light->cutoff_cosine, a.strength * power(cosine, light->dropoff));
    }
    return a;
}

// Averages over the disc that a sphere light shows to the point. Each sample turns the disc's
// pattern by its own angle, which trades bands for fine noise.
static triples find_soft_transmission(tracing *state, const surfaces *at, arrival a, float radius,
                                      mask active) {
    triples d = a.direction;
    triples hint = pick3(magnitude(d.y) < 0.9F, (triples){.y = splat(1)}, (triples){.x = splat(1)});
    triples first = unit(cross(d, hint));
    triples second = cross(d, first);
    floats t = to_floats((ints)state->seeds >> 8) * 0x1p-23F; // the tangent of half the angle
    floats stretch = flip_by(radius / (1 + t * t), (floats)(state->seeds << 31));
    floats cosine = (1 - t * t) * stretch;
    floats sine = 2 * t * stretch;
    triples across = add_scaled(scale(first, cosine), second, sine);
    triples along = add_scaled(scale(second, cosine), first, -sine);

    const kr_trace_frame *frame = state->frame;
    triples sum = grey(splat(0));
    for (int i = 0; i < frame->settings.light_samples; i++) {
        triples path = add_scaled(scale(d, a.distance), across, splat(frame->light_disc[i][0]));
        path = add_scaled(path, along, splat(frame->light_disc[i][1]));
        rays shadow = {leave_surface(at, path), path};
        sum = add(sum, find_transmission(state, &shadow, active, splat(1)));
    }
    return scale(sum, splat(1 / (float)frame->settings.light_samples));
}

INLINE triples cast_shadows(tracing *state, const surfaces *at, const kr_trace_light *light,
                            arrival a, mask active) {
    if (!state->frame->settings.shadows) {
        return grey(splat(1));
    }
    if (light->radius > 0) {
        return find_soft_transmission(state, at, a, light->radius, active);
    }
    rays shadow = {leave_surface(at, a.direction), a.direction};
    // A lamp set into a ceiling is not hidden by it.
    floats short_of_light = a.distance * (1 - 0x1p-13F);
    return find_transmission(state, &shadow, active, short_of_light);
}

triples light_surfaces(tracing *state, const surfaces *at, const triples *view, mask active,
                       const kr_trace_material *material) {
    triples colour = splat3(material->emitted);
    triples mirrored = add_scaled(*view, at->normal, -2 * dot(*view, at->normal));
    for (size_t i = 0; i < state->frame->light_count; i++) {
        const kr_trace_light *light = &state->frame->lights[i];
        arrival a = find_arrival(light, at->point);
        colour = add_scaled(colour, multiply(splat3(material->ambient), splat3(light->ambient)),
                            a.strength);
        floats facing = dot(at->normal, a.direction);
        mask lit = active & (facing > 0) & (a.strength != 0);
        if (!any(lit)) {
            continue;
        }
        triples direct = scale(multiply(splat3(material->diffuse), splat3(light->diffuse)), facing);
        floats glint = dot(mirrored, a.direction);
        if (material->is_shiny && any(lit & (glint > 0))) {
            floats highlight = keep(glint > 0, power(glint, material->shininess));
            direct = add_scaled(
                direct, multiply(splat3(material->specular), splat3(light->specular)), highlight);
        }
        direct = multiply(scale(direct, a.strength), cast_shadows(state, at, light, a, lit));
        if (state->frame->smoke.tree.count > 0 && state->frame->settings.shadows) {
            rays to_light = {at->point, a.direction};
            direct =
                scale(direct, find_smoke_transmission(state->frame, &to_light, lit, a.distance));
        }
        colour = add(colour, keep3(lit, direct));
    }
    return colour;
}
