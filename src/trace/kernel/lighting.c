// The lights' share of a surface's colour, by the formula of docs/ray-format.md.
#include "trace/kernel/whitted.h"

// A notch at the edge of a shadow is not worth a ray if it is less dark than this.
#define FAINTEST_NOTCH (4.0F / 255)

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

INLINE triples reflect_light(const kr_trace_light *light, const phong_terms *terms, arrival a,
                             triples view, triples normal, floats facing, mask lit) {
    triples direct = scale(multiply(terms->diffuse, splat3(light->diffuse)), facing);
    if (terms->any_shiny) {
        floats glint = dot(view, a.direction) - 2 * dot(view, normal) * facing;
        mask glinting = lit & (glint > terms->least_glint);
        if (any(glinting)) {
            direct = add_scaled(direct, multiply(terms->specular, splat3(light->specular)),
                                keep(glinting, power(glint, terms->shininess)));
        }
    }
    return scale(direct, a.strength);
}

// `buried` are the rays that leave a surface on the other side than its shading normal.
static void cast_shadows(whitted_state *state, const shading *shaded, size_t index, ray_set buried,
                         shadow_batch *path, const triples *direct, triples *shares) {
    const kr_trace_moment *moment = state->trace.moment;
    const interactions *from = shaded->met.at;
    interactions moved[PACKETS];
    FOR_EACH_PACKET(p, buried) {
        floats lost = largest_of(multiply(direct[p], shaded->arriving->weights[p]));
        buried &= ~set_of(lost < FAINTEST_NOTCH, p);
    }
    if (buried) {
        step_through_facets(&state->trace, shaded->found, &shaded->met, buried, path, moved);
        from = moved;
    }
    if (moment->lights[index].radius > 0 || moment->lights[index].spread > 0) {
        find_soft_transmission(state, shaded, from, index, path, direct, shares);
    } else {
        floats limits[PACKETS];
        FOR_EACH_PACKET(p, path->set) {
            limits[p] = shadow_limit(path->distances[p]);
        }
        find_transmission(&state->trace, path->packets, path->set, limits, shares);
    }
    if (moment->smoke.count > 0) {
        dim_by_smoke(moment, path, shares);
    }
}

INLINE void add_light(whitted_state *state, const shading *shaded, size_t index, triples *colours,
                      triples *ambients) {
    const kr_trace_light *light = &state->trace.moment->lights[index];
    shadow_batch path;
    triples direct[PACKETS];
    arrival arrivals[PACKETS];
    FOR_EACH_PACKET(p, shaded->met.set) { // on its own, so that the slow roots overlap
        arrivals[p] = find_arrival(light, shaded->met.at[p].point);
    }
    ray_set set = 0;
    ray_set buried = 0;
    bool any_smooth = shaded->met.may_be_smooth;
    FOR_EACH_PACKET(p, shaded->met.set) {
        const interactions *at = &shaded->met.at[p];
        arrival a = arrivals[p];
        ambients[p] = add_scaled(ambients[p], splat3(light->ambient), a.strength);
        floats facing = dot(at->normal, a.direction);
        mask lit = (facing > 0) & (a.strength != 0);
        set |= set_of(lit, p);
        direct[p] = keep3(lit, reflect_light(light, shaded->terms[p], a,
                                             shaded->arriving->packets[p].direction, at->normal,
                                             facing, lit));
        path.packets[p] = (rays){leave_surface(at, a.direction), a.direction};
        path.distances[p] = a.distance;
        if (any_smooth) {
            buried |= set_of(
                flip_by(dot(at->clearance, a.direction), dot(at->clearance, at->normal)) < 0, p);
        }
    }
    path.set = set & shaded->met.set;
    bool shadows = state->trace.moment->settings.shadows && path.set;
    triples shares[PACKETS];
    if (shadows) {
        cast_shadows(state, shaded, index, buried & path.set, &path, direct, shares);
    }
    FOR_EACH_PACKET(p, path.set) {
        colours[p] = add(colours[p], shadows ? multiply(direct[p], shares[p]) : direct[p]);
    }
}

void light_surfaces(whitted_state *state, const shading *shaded, triples *colours) {
    const kr_trace_moment *moment = state->trace.moment;
    triples ambients[PACKETS];
    FOR_EACH_PACKET(p, shaded->met.set) {
        colours[p] = shaded->terms[p]->emitted;
        ambients[p] = splat3(moment->ambient);
    }
    for (size_t i = 0; i < moment->light_count; i++) {
        add_light(state, shaded, i, colours, ambients);
    }
    if (moment->occlusion > 0) {
        dim_by_occlusion(state, shaded, ambients);
    }
    FOR_EACH_PACKET(p, shaded->met.set) {
        colours[p] = add(colours[p], multiply(shaded->terms[p]->ambient, ambients[p]));
    }
}
