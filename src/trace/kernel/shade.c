// Follows rays from the camera through mirrors, glass and blended surfaces.
#include "base/limits.h"
#include "trace/kernel/camera.h"
#include "trace/kernel/scatter.h"

// A ray passes through at most this many blended surfaces; the last is drawn opaque.
enum { MOST_LAYERS = 64 };

// A model's glass often has more walls than --depth allows for, and would turn black. So rays go
// on through it, without mirror rays, for this many bounces more.
enum { SPARE_GLASS_BOUNCES = 8 };

// What rays bring back. `alphas` is NULL unless the backdrop behind them is to be taken out.
typedef struct {
    triples *colours;
    floats *alphas;
} results;

static void shade_batch(whitted_state *state, const ray_batch *arriving, results out);

INLINE void set_terms(phong_terms *terms, const kr_trace_material *material, mask lanes,
                      bool first) {
#define SET(field)                                                                                 \
    terms->field =                                                                                 \
        first ? splat3(material->field) : pick3(lanes, splat3(material->field), terms->field)
    SET(emitted);
    SET(ambient);
    SET(diffuse);
    SET(specular);
    SET(transparent);
#undef SET
#define SET(field)                                                                                 \
    terms->field =                                                                                 \
        first ? splat(material->field) : pick(lanes, splat(material->field), terms->field)
    SET(shininess);
    SET(least_glint);
    SET(refraction);
#undef SET
    terms->any_shiny = material->is_shiny || (!first && terms->any_shiny);
    terms->any_glass = material->is_glass || (!first && terms->any_glass);
    terms->any_texture = material->texture || (!first && terms->any_texture);
    terms->any_detail = material->has_detail || (!first && terms->any_detail);
}

// Returns the material that all the lanes have, or -1.
INLINE int32_t gather_terms(const kr_trace_moment *moment, ints materials, mask left,
                            phong_terms *terms) {
    int32_t shared = materials[first_lane(left)];
    set_terms(terms, &moment->materials[shared], left, true);
    for (left &= materials != shared; any(left); shared = -1) {
        int32_t next = materials[first_lane(left)];
        set_terms(terms, &moment->materials[next], materials == next, false);
        left &= materials != next;
    }
    return shared;
}

// Neighbouring packets of one material share their terms.
INLINE void find_plain_terms(const kr_trace_moment *moment, shading *shaded, phong_terms *store) {
    int32_t shared = -1;
    FOR_EACH_PACKET(p, shaded->met.set) {
        mask lanes = lanes_of(shaded->met.set, p);
        ints materials = shaded->met.at[p].material;
        if (any(lanes & (materials != shared))) {
            shared = gather_terms(moment, materials, lanes, store++);
        }
        shaded->terms[p] = store - 1;
    }
}

// Returns the rays whose opacity is below 1.
static ray_set find_detailed_terms(const whitted_state *state, shading *shaded, phong_terms *store,
                                   floats *opacities) {
    const kr_trace_moment *moment = state->trace.moment;
    ray_set blended = 0;
    FOR_EACH_PACKET(p, shaded->met.set) {
        gather_terms(moment, shaded->met.at[p].material, lanes_of(shaded->met.set, p), &store[p]);
        shaded->terms[p] = &store[p];
        if (store[p].any_detail || moment->has_vertex_colours) {
            opacities[p] = add_detail(state, shaded, p, &store[p]);
            blended |= set_of(opacities[p] < 1, p);
        }
        face_the_rays(moment, shaded, p);
    }
    return blended;
}

// Returns the lanes that have a mirror ray.
INLINE mask find_mirror_ray(triples view, triples normal, triples *direction) {
    floats facing = dot(view, normal);
    *direction = add_scaled(view, normal, -2 * facing);
    return facing < 0;
}

// Returns the lanes that have a refracted ray. In the others the reflection is total.
INLINE mask find_refracted_ray(triples view, triples normal, floats index, triples *direction) {
    floats facing = dot(view, normal);
    floats ratio = pick(facing < 0, 1 / index, index);
    floats cosine_squared = 1 - ratio * ratio * (1 - facing * facing);
    floats along_normal = flip_by(square_root(cosine_squared), facing) - ratio * facing;
    *direction = add_scaled(scale(view, ratio), normal, along_normal);
    return cosine_squared >= 0;
}

// Returns the lanes that have a ray through glass. The courses' glass loses light that is totally
// reflected, as their assignment says; physical glass keeps it.
INLINE mask find_glass_ray(const kr_trace_moment *moment, const shading *shaded, size_t p,
                           triples *direction) {
    const interactions *at = &shaded->met.at[p];
    triples view = shaded->arriving->packets[p].direction;
    mask lanes = find_refracted_ray(view, at->normal, shaded->terms[p]->refraction, direction);
    FOR_EACH_LANE(lane, ~lanes & lanes_of(shaded->met.set, p)) {
        if (moment->materials[at->material[lane]].source->is_physical) {
            triples mirrored;
            find_mirror_ray(view, at->normal, &mirrored);
            set_lane(direction, lane, get_lane(&mirrored, lane));
            lanes[lane] = -1;
        }
    }
    if (shaded->arriving->depth <= 0) {
        FOR_EACH_LANE(lane, lanes & lanes_of(shaded->met.set, p)) {
            lanes[lane] =
                moment->materials[at->material[lane]].source->sides == KR_SIDES_COURSE ? 0 : -1;
        }
    }
    return lanes;
}

// Returns those of the lanes whose samples may have one more ray, and counts it.
INLINE mask spend_ray(whitted_state *state, size_t p, mask lanes) {
    ints *rays_left = &state->taken[p].rays_left;
    state->ran_out_of_rays |= any(lanes & (*rays_left == 0));
    lanes &= *rays_left > 0;
    *rays_left += lanes; // a mask's lanes are -1
    return lanes;
}

INLINE bool has_sky(const kr_trace_moment *moment) {
    return moment->has_zenith || moment->panorama;
}

// Adds what the mirror rays bring back, or the rays through glass.
INLINE void add_bounce(whitted_state *state, const shading *shaded, bool through, results out) {
    const kr_trace_moment *moment = state->trace.moment;
    const ray_batch *arriving = shaded->arriving;
    ray_batch next;
    ray_set set = 0;
    float cutoff = (float)moment->settings.cutoff;
    FOR_EACH_PACKET(p, shaded->met.set) {
        const phong_terms *terms = shaded->terms[p];
        const interactions *at = &shaded->met.at[p];
        if (!(through ? terms->any_glass : terms->any_shiny)) {
            continue;
        }
        triples direction;
        mask lanes = lanes_of(shaded->met.set, p);
        lanes &= through ? find_glass_ray(moment, shaded, p, &direction)
                         : find_mirror_ray(arriving->packets[p].direction, at->normal, &direction);
        next.weights[p] =
            multiply(arriving->weights[p], through ? terms->transparent : terms->specular);
        lanes &= largest_of(next.weights[p]) > cutoff;
        lanes &= smallest_of(out.colours[p]) < 1; // white gets no whiter
        set |= set_of(spend_ray(state, p, lanes), p);
        next.packets[p] = (rays){leave_surface(at, direction), direction};
        next.travelled[p] = arriving->travelled[p] + shaded->distances[p];
    }
    if (!set) {
        return;
    }
    next.set = set;
    next.depth = arriving->depth - 1;
    next.layers = arriving->layers;
    triples brought[PACKETS];
    floats alphas[PACKETS];
    bool shows_backdrop = out.alphas && moment->has_glass && !has_sky(moment);
    shade_batch(state, &next, (results){brought, shows_backdrop ? alphas : NULL});
    FOR_EACH_PACKET(p, set) {
        const phong_terms *terms = shaded->terms[p];
        triples tint = through ? terms->transparent : terms->specular;
        out.colours[p] = add(out.colours[p], keep3(lanes_of(set, p), multiply(tint, brought[p])));
        if (shows_backdrop) { // in glass only: a mirror is no hole in the picture
            mask glass = lanes_of(set, p) & (largest_of(terms->transparent) > 0);
            out.alphas[p] -= keep(glass, smallest_of(tint) * (1 - alphas[p]));
        }
    }
}

// Mixes in what lies straight behind the surfaces.
static void blend_with_behind(whitted_state *state, const shading *shaded, ray_set blended,
                              const floats *opacities, results out) {
    const ray_batch *arriving = shaded->arriving;
    ray_batch next = {.depth = arriving->depth, .layers = arriving->layers - 1};
    FOR_EACH_PACKET(p, blended) {
        triples direction = arriving->packets[p].direction;
        next.weights[p] = scale(arriving->weights[p], 1 - opacities[p]);
        mask lanes = lanes_of(blended, p) & (largest_of(next.weights[p]) > 0x1p-9F);
        next.set |= set_of(spend_ray(state, p, lanes), p);
        next.packets[p] = (rays){leave_surface(&shaded->met.at[p], direction), direction};
        next.travelled[p] = arriving->travelled[p] + shaded->distances[p];
    }
    if (!next.set) {
        return;
    }
    triples behind[PACKETS];
    floats alphas[PACKETS];
    shade_batch(state, &next, (results){behind, out.alphas ? alphas : NULL});
    FOR_EACH_PACKET(p, next.set) {
        mask lanes = lanes_of(next.set, p);
        floats clear = 1 - opacities[p];
        triples mixed =
            add_scaled(scale(clamp_colour(out.colours[p]), opacities[p]), behind[p], clear);
        out.colours[p] = pick3(lanes, mixed, out.colours[p]);
        if (out.alphas) {
            floats alpha = clamp_unit(out.alphas[p]) * opacities[p] + alphas[p] * clear;
            out.alphas[p] = pick(lanes, alpha, out.alphas[p]);
        }
    }
}

static void add_fog(const kr_trace_moment *moment, const shading *shaded, results out) {
    triples fog = splat3(moment->fog_colour);
    FOR_EACH_PACKET(p, shaded->met.set) {
        floats kept = power_of_two(shaded->distances[p] * -moment->fog_density);
        out.colours[p] = add_scaled(fog, subtract(clamp_colour(out.colours[p]), fog), kept);
        if (out.alphas) {
            out.alphas[p] = 1 - kept * (1 - out.alphas[p]);
        }
    }
}

static void shade_surfaces(whitted_state *state, shading *shaded, results out) {
    const kr_trace_moment *moment = state->trace.moment;
    const ray_batch *arriving = shaded->arriving;
    describe_surfaces(moment, arriving->packets, shaded->distances, shaded->found, &shaded->met);
    phong_terms store[PACKETS];
    floats opacities[PACKETS];
    ray_set blended = 0;
    if (moment->has_detail) {
        blended = find_detailed_terms(state, shaded, store, opacities);
    } else {
        find_plain_terms(moment, shaded, store);
    }
    light_surfaces(state, shaded, out.colours);
    FOR_EACH_PACKET(p, shaded->met.set) {
        if (shaded->terms[p]->any_texture) {
            triples texels = sample_textures(moment, &arriving->packets[p].direction,
                                             beam_width(state, shaded, p), &shaded->found[p],
                                             &shaded->met.at[p], lanes_of(shaded->met.set, p));
            out.colours[p] = multiply(out.colours[p], texels);
        }
    }
    if (arriving->depth > 0) {
        add_bounce(state, shaded, false, out);
    }
    if (arriving->depth > -SPARE_GLASS_BOUNCES && moment->has_glass) {
        add_bounce(state, shaded, true, out);
    }
    if (blended && arriving->layers > 0) {
        blend_with_behind(state, shaded, blended, opacities, out);
    }
    if (moment->fog_density > 0) {
        add_fog(moment, shaded, out);
    }
}

static void add_sprites(const kr_trace_moment *moment, const ray_batch *arriving,
                        const floats *distances, results out) {
    veils found[PACKETS];
    gather_sprites(moment, arriving->packets, arriving->set, distances, found);
    FOR_EACH_PACKET(p, arriving->set) {
        const veils *veil = &found[p];
        triples added = add(veil->sparks, veil->smoke);
        out.colours[p] = clamp_colour(add_scaled(added, out.colours[p], veil->kept));
        if (out.alphas) {
            floats clear = veil->kept * (1 - clamp_unit(largest_of(veil->sparks)));
            out.alphas[p] = 1 - (1 - out.alphas[p]) * clear;
        }
    }
}

static void shade_batch(whitted_state *state, const ray_batch *arriving, results out) {
    const kr_trace_moment *moment = state->trace.moment;
    floats distances[PACKETS];
    hits found[PACKETS];
    ray_set met = find_nearest(&state->trace, arriving->packets, arriving->set, distances, found);
    for (size_t p = 0; out.alphas && p < PACKETS; p++) {
        out.alphas[p] = splat(1);
    }
    if (met) {
        shading shaded;
        shaded.met.set = met;
        shaded.arriving = arriving;
        shaded.distances = distances;
        shaded.found = found;
        shade_surfaces(state, &shaded, out);
    }
    bool shows_sky = has_sky(moment) && !out.alphas;
    FOR_EACH_PACKET(p, arriving->set) {
        mask hit = lanes_of(met, p);
        triples behind = shows_sky && any(~hit)
                             ? sample_sky(moment, &arriving->packets[p].direction, ~hit)
                             : splat3(moment->background);
        out.colours[p] = clamp_colour(any(hit) ? pick3(hit, out.colours[p], behind) : behind);
        if (out.alphas) {
            out.alphas[p] = keep(hit, clamp_unit(out.alphas[p]));
        }
    }
    if (moment->smoke.count + moment->sparks.count > 0) {
        add_sprites(moment, arriving, distances, out);
    }
}

INLINE rays aim_samples(const kr_trace_moment *moment, const samples *taken) {
    if (!moment->has_lens) {
        return aim_rays(moment, taken->x, taken->y, NULL);
    }
    shifts own = shifts_of(taken, 0);
    triples on_lens = point_on_disc(splat3(moment->lens_right), splat3(moment->lens_down),
                                    to_fraction(own.reach + taken->number * PLASTIC_SQUARED_STEP),
                                    own.turn + taken->number * PLASTIC_STEP);
    return aim_rays(moment, taken->x, taken->y, &on_lens);
}

void shade_samples(whitted_state *state, ray_set set, triples *colours, floats *alphas) {
    const kr_trace_moment *moment = state->trace.moment;
    ray_batch first;
    first.set = set;
    first.depth = moment->settings.depth;
    first.layers = MOST_LAYERS;
    FOR_EACH_PACKET(p, set) {
        first.packets[p] = aim_samples(moment, &state->taken[p]);
        first.weights[p] = grey(splat(1));
        first.travelled[p] = splat(0);
        state->taken[p].rays_left = splat_int(KR_MAX_RAYS_PER_SAMPLE);
        alphas[p] = splat(0);
    }
    shade_batch(state, &first, (results){colours, moment->settings.alpha ? alphas : NULL});
}
