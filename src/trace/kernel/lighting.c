// The lights' share of a surface's colour, by the formula of docs/ray-format.md.
#include "trace/kernel/kernel.h"

typedef struct {
    triples direction; // towards the light
    floats distance;
    floats strength;
} arrival;

INLINE arrival find_arrival(const kr_trace_light *light, triples point) {
    if (light->kind == KR_LIGHT_DIRECTIONAL) {
        return (arrival){negate(splat3(light->direction)), splat(FARTHEST), splat(1)};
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
            keep(cosine > light->cutoff_cosine, a.strength * power(cosine, splat(light->dropoff)));
    }
    return a;
}

INLINE triples reflect_light(const kr_trace_light *light, const paints *paint, arrival a,
                             triples view, triples normal, floats facing, mask lit) {
    triples direct = scale(multiply(paint->diffuse, splat3(light->diffuse)), facing);
    if (paint->any_shiny) {
        floats glint = dot(view, a.direction) - 2 * dot(view, normal) * facing;
        mask glinting = lit & (glint > paint->least_glint);
        if (any(glinting)) {
            direct = add_scaled(direct, multiply(paint->specular, splat3(light->specular)),
                                keep(glinting, power(glint, paint->shininess)));
        }
    }
    return scale(direct, a.strength);
}

static void cast_shadows(tracing *state, const wave *arriving, const landing *landed, size_t index,
                         const approach *path, triples *shares) {
    const kr_trace_moment *frame = state->frame;
    if (frame->lights[index].radius > 0 || frame->lights[index].spread > 0) {
        find_soft_transmission(state, arriving, landed, index, path, shares);
    } else {
        floats limits[PACKETS];
        FOR_EACH_PACKET(p, path->set) {
            limits[p] = shadow_limit(path->distances[p]);
        }
        find_transmission(state, path->packets, path->set, limits, shares);
    }
    if (frame->smoke.count > 0) {
        dim_by_smoke(frame, path, shares);
    }
}

INLINE void add_light(tracing *state, const wave *arriving, const landing *landed, size_t index,
                      triples *colours, triples *ambients) {
    const kr_trace_light *light = &state->frame->lights[index];
    approach path;
    triples direct[PACKETS];
    arrival arrivals[PACKETS];
    FOR_EACH_PACKET(p, landed->set) { // on its own, so that the slow roots overlap
        arrivals[p] = find_arrival(light, landed->at[p].point);
    }
    ray_set set = 0;
    FOR_EACH_PACKET(p, landed->set) {
        const surfaces *at = &landed->at[p];
        arrival a = arrivals[p];
        ambients[p] = add_scaled(ambients[p], splat3(light->ambient), a.strength);
        floats facing = dot(at->normal, a.direction);
        mask lit = (facing > 0) & (a.strength != 0);
        set |= set_of(lit, p);
        direct[p] =
            keep3(lit, reflect_light(light, landed->paint[p], a, arriving->packets[p].direction,
                                     at->normal, facing, lit));
        path.packets[p] = (rays){leave_surface(at, a.direction), a.direction};
        path.distances[p] = a.distance;
    }
    path.set = set & landed->set;
    bool shadows = state->frame->settings.shadows && path.set;
    triples shares[PACKETS];
    if (shadows) {
        cast_shadows(state, arriving, landed, index, &path, shares);
    }
    FOR_EACH_PACKET(p, path.set) {
        colours[p] = add(colours[p], shadows ? multiply(direct[p], shares[p]) : direct[p]);
    }
}

void light_surfaces(tracing *state, const wave *arriving, const landing *landed, triples *colours) {
    const kr_trace_moment *frame = state->frame;
    triples ambients[PACKETS];
    FOR_EACH_PACKET(p, landed->set) {
        colours[p] = landed->paint[p]->emitted;
        ambients[p] = splat3(frame->ambient);
    }
    for (size_t i = 0; i < frame->light_count; i++) {
        add_light(state, arriving, landed, i, colours, ambients);
    }
    if (frame->occlusion > 0) {
        dim_by_occlusion(state, arriving, landed, ambients);
    }
    FOR_EACH_PACKET(p, landed->set) {
        colours[p] = add(colours[p], multiply(landed->paint[p]->ambient, ambients[p]));
    }
}
