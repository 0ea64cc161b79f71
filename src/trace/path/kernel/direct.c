// Light that comes straight to a surface. Each source offers a sample: every lamp if they are few,
// and else one from their tree; one from the glowing shapes; and one from the panorama. Shadow rays
// cost more than samples, so only some are traced, by chances that follow the light at stake.
#include "trace/path/kernel/kernel.h"

enum { MOST_SOURCES = KR_PATH_FEW_LAMPS + 2 };

// A sample gets its shadow ray for certain if it has one part in this many of the light at stake:
// where the picture shows the surface, and deeper in a path.
#define SEEN_PARTS 8.0F
#define BOUNCED_PARTS 1.0F
// Less light than this share of white counts as this much, so that little is spent on it.
#define SEEN_FLOOR 2e-3F
#define BOUNCED_FLOOR 1e-2F

typedef enum {
    FROM_LAMP,
    FROM_LAMP_TREE,
    FROM_RECTANGLE,
    FROM_EMITTERS,
    FROM_PANORAMA
} source_kind;

// One source's samples for a bundle.
typedef struct {
    source_kind kind;
    int32_t lamp;
    bool shares_curve;
    shadow_batch shadows;
    triples light[PACKETS];  // that the paths gain if nothing is in the way
    triples levels[PACKETS]; // if it shares the curve, which `light` then still lacks
    triples glints[PACKETS]; // likewise: the levels of its highlights on Phong's materials
    floats stake[PACKETS];   // its brightness; 0 if there is none
} source;

// The rest is large, and is filled in later.
INLINE void set_source(source *s, source_kind kind, int32_t lamp, bool is_sharing) {
    s->kind = kind;
    s->lamp = lamp;
    s->shares_curve = is_sharing;
    s->shadows.set = 0;
}

// Sums over the lamps that share the curve, for one packet.
typedef struct {
    triples offered;        // their levels, whether or not they are hidden
    triples arrived, light; // their levels and their light, past the shadows
    triples glints;         // the levels of their highlights, likewise
} lamp_sums;

static size_t list_sources(const kr_path_moment *moment, source *sources) {
    size_t count = 0;
    if (moment->lamp_tree.count > 0) {
        set_source(&sources[count++], FROM_LAMP_TREE, 0, false);
    }
    for (; moment->lamp_tree.count == 0 && count < moment->lamp_count; count++) {
        const kr_path_lamp *lamp = &moment->lamps[count];
        set_source(&sources[count], can_be_hit(moment, lamp) ? FROM_RECTANGLE : FROM_LAMP,
                   (int32_t)count, shares_curve(moment, lamp));
    }
    if (moment->emitter_tree.count > 0) {
        set_source(&sources[count++], FROM_EMITTERS, 0, false);
    }
    if (moment->sky.samples_panorama) {
        set_source(&sources[count++], FROM_PANORAMA, 0, false);
    }
    return count;
}

// No bounce can hit it.
INLINE bool is_out_of_reach(const source *s) {
    return s->kind == FROM_LAMP || s->kind == FROM_LAMP_TREE;
}

// For the bundle's surfaces in `set`.
static void sample_source(const path_state *state, const source *s, ray_set set,
                          const fractions *random, light_sample *samples) {
    const kr_path_moment *moment = state->moment;
    const path_bundle *bundle = &state->bundle;
    light_query queries[PACKETS];
    FOR_EACH_PACKET(p, s->kind == FROM_PANORAMA ? 0 : set) {
        const bsdf *b = &bundle->bsdfs[p];
        queries[p] = (light_query){leave_surface(&bundle->met.at[p], b->true_normal), facing_of(b),
                                   random[p], splat_int(s->lamp), splat(1)};
    }
    if (s->kind == FROM_LAMP_TREE || s->kind == FROM_EMITTERS) {
        choose_lights(is_out_of_reach(s) ? &moment->lamp_tree : &moment->emitter_tree, set,
                      queries);
    }
    FOR_EACH_PACKET(p, s->kind == FROM_EMITTERS ? set : 0) {
        for (int lane = 0; lane < LANES; lane++) {
            const kr_path_emitter *chosen = &moment->emitters[queries[p].light[lane]];
            __builtin_prefetch(chosen);
            __builtin_prefetch(&chosen->material);
        }
    }
    FOR_EACH_PACKET(p, set) {
        if (is_out_of_reach(s) || s->kind == FROM_RECTANGLE) {
            sample_lamps(moment, &queries[p], &samples[p]);
        } else if (s->kind == FROM_EMITTERS) {
            sample_emitters(moment, &queries[p], lanes_of(set, p), &samples[p]);
        } else {
            sample_panorama(&moment->sky, random[p], &samples[p]);
        }
    }
}

// The level that a lamp gives a surface. Its cosine is eased, so that light still wraps softly
// round a shape once the curve has squared it.
INLINE triples level_of(const bsdf *b, const light_sample *sample) {
    floats cosine = dot(b->specular.normal, sample->shading_direction);
    floats eased = maximum(minimum(4 * cosine, 0.08F + 0.92F * cosine), splat(0));
    return scale(sample->light, eased * INVERSE_PI);
}

// A highlight's level h adds to the diffuse level d, and so gives the light h (2 d + h). `level` is
// what lights the surface.
INLINE triples light_of_glint(const bsdf *b, triples glint, triples level) {
    return multiply(glint, add_scaled(glint, multiply(root_of(b->diffuse), level), splat(2)));
}

static void offer_samples(const path_state *state, ray_set set, const fractions *random, source *s,
                          lamp_sums *sums) {
    const path_bundle *bundle = &state->bundle;
    light_sample samples[PACKETS];
    sample_source(state, s, set, random, samples);
    FOR_EACH_PACKET(p, set) {
        const paths *own = &bundle->paths[p];
        const light_sample *sample = &samples[p];
        scattering scattered;
        const bsdf *b = &bundle->bsdfs[p];
        if (is_out_of_reach(s)) {
            evaluate_for_lamp(b, sample, has(own->flags, IS_DIFFUSED), &scattered);
            s->glints[p] = find_glint(b, sample, has(own->flags, IS_DIFFUSED));
        } else {
            evaluate_bsdf(b, &sample->direction, &scattered);
        }
        if (is_out_of_reach(s) && !s->shares_curve && any(largest_of(s->glints[p]) > 0)) {
            triples glint =
                light_of_glint(b, scale(s->glints[p], sample->highlight), grey(splat(1)));
            scattered.value = add_scaled(scattered.value, glint, splat(INVERSE_PI));
        }
        s->light[p] = scale(multiply(multiply(own->throughput, scattered.value), sample->light),
                            mis_weight(sample->pdf, scattered.pdf));
        if (s->shares_curve) {
            s->levels[p] = level_of(b, sample);
            s->glints[p] = multiply(s->glints[p], sample->specular);
            sums[p].offered = add(sums[p].offered, s->levels[p]);
        }
        s->shadows.packets[p] =
            (rays){leave_surface(&bundle->met.at[p], sample->direction), sample->direction};
        s->shadows.distances[p] = minimum(sample->distance, splat(FARTHEST));
    }
}

INLINE void set_stakes(const path_state *state, size_t p, mask lanes, triples level,
                       source *sources, size_t count) {
    triples gain = lamp_gain(&state->moment->lamp_curve, level);
    for (size_t i = 0; i < count; i++) {
        source *s = &sources[i];
        floats stake = s->shares_curve ? mean_of(add(multiply(s->light[p], gain), s->glints[p]))
                                       : mean_of(s->light[p]);
        s->stake[p] = keep(lanes & (stake > 0) & (stake < 1e30F), stake);
    }
}

// One fraction serves all the sources, laid end to end, so that as many are traced as is expected.
static void choose_samples(const path_state *state, size_t p, floats fraction, source *sources,
                           size_t count) {
    floats total = splat(0);
    for (size_t i = 0; i < count; i++) {
        total += sources[i].stake[p];
    }
    mask is_bounced = has(state->bundle.paths[p].flags, IS_DIFFUSED);
    floats least = pick(is_bounced, splat(BOUNCED_FLOOR), splat(SEEN_FLOOR)) * state->moment->white;
    floats rate = pick(is_bounced, splat(BOUNCED_PARTS), splat(SEEN_PARTS)) / maximum(total, least);
    for (size_t i = 0; i < count; i++) {
        source *s = &sources[i];
        floats chance = minimum(s->stake[p] * rate, splat(1));
        mask chosen = fraction < chance;
        fraction += keep(chosen, splat(1)) - chance;
        s->light[p] = scale(s->light[p], 1 / chance);
        s->shadows.set |= set_of(chosen & (chance > 0), p);
    }
}

INLINE void add_sampled_light(const path_state *state, paths *own, mask lanes, triples light) {
    add_light(state, own, lanes, light,
              ((own->flags & BOUNCE_COUNT) + 1) & has(own->flags, IS_DIFFUSED));
}

// Only where the picture shows the surface is a notch worth another ray.
static void unbury_shadows(path_state *state, shadow_batch *shadows) {
    const path_bundle *bundle = &state->bundle;
    ray_set buried = 0;
    FOR_EACH_PACKET(p, shadows->set) {
        buried |= set_of(is_buried(&bundle->bsdfs[p], shadows->packets[p].direction) &
                             ~has(bundle->paths[p].flags, IS_DIFFUSED),
                         p);
    }
    if (buried &= shadows->set) {
        interactions moved[PACKETS];
        step_through_facets(&state->trace, bundle->found, &bundle->met, buried, shadows, moved);
    }
}

static void cast_shadows(path_state *state, source *s, lamp_sums *sums) {
    const kr_path_moment *moment = state->moment;
    const shadow_batch *shadows = &s->shadows;
    triples shares[PACKETS];
    bool has_shadows =
        state->exposure->settings.shadows || s->kind == FROM_EMITTERS || s->kind == FROM_PANORAMA;
    if (has_shadows && is_out_of_reach(s) && state->bundle.met.may_be_smooth) {
        unbury_shadows(state, &s->shadows);
    }
    if (has_shadows) {
        state->trace.moment = is_out_of_reach(s) ? moment->geometry : &moment->sealed;
        find_transmission(&state->trace, shadows->packets, shadows->set, shadows->distances,
                          shares);
        state->trace.moment = moment->geometry;
    }
    if (has_shadows && is_out_of_reach(s) && moment->geometry->smoke.count > 0) {
        dim_by_smoke(moment->geometry, shadows, shares);
    }
    FOR_EACH_PACKET(p, shadows->set) {
        mask lanes = lanes_of(shadows->set, p);
        triples share = has_shadows ? shares[p] : grey(splat(1));
        triples light = multiply(s->light[p], share);
        if (s->shares_curve) {
            sums[p].arrived = add(sums[p].arrived, keep3(lanes, multiply(s->levels[p], share)));
            sums[p].glints = add(sums[p].glints, keep3(lanes, multiply(s->glints[p], share)));
            sums[p].light = add(sums[p].light, keep3(lanes, light));
        } else {
            add_sampled_light(state, &state->bundle.paths[p], lanes, light);
        }
        state->found_sky |= s->kind == FROM_PANORAMA && any(lanes & (largest_of(share) > 0));
    }
}

// Where the picture shows a surface, nearly every lamp gets its shadow ray. There the curve follows
// the level that arrives, so that a shadow is as deep as Phong's formula makes it.
static void add_summed_lamps(path_state *state, ray_set set, const lamp_sums *sums) {
    FOR_EACH_PACKET(p, set) {
        paths *own = &state->bundle.paths[p];
        triples level = pick3(has(own->flags, IS_DIFFUSED), sums[p].offered, sums[p].arrived);
        const kr_lamp_curve *curve = &state->moment->lamp_curve;
        triples light = multiply(sums[p].light, lamp_gain(curve, level));
        if (any(largest_of(sums[p].glints) > 0)) {
            triples glint = light_of_glint(&state->bundle.bsdfs[p], sums[p].glints,
                                           add(level, splat3(curve->ambient)));
            light = add(light, multiply(own->throughput, glint));
        }
        add_sampled_light(state, own, lanes_of(set, p), light);
    }
}

void add_direct_light(path_state *state, ray_set set, const floats *choices) {
    source sources[MOST_SOURCES];
    size_t count = list_sources(state->moment, sources);
    if (count == 0) {
        return;
    }
    fractions random[PACKETS];
    lamp_sums sums[PACKETS];
    FOR_EACH_PACKET(p, set) {
        sums[p] = (lamp_sums){.offered = grey(splat(0))};
        random[p] = draw(&state->bundle.paths[p].points, state->step, FOR_LIGHT);
    }
    for (size_t i = 0; i < count; i++) {
        offer_samples(state, set, random, &sources[i], sums);
    }
    FOR_EACH_PACKET(p, set) {
        set_stakes(state, p, lanes_of(set, p), sums[p].offered, sources, count);
        choose_samples(state, p, choices[p], sources, count);
    }
    ray_set summed = 0;
    for (size_t i = 0; i < count; i++) {
        if (sources[i].shadows.set) {
            cast_shadows(state, &sources[i], sums);
        }
        summed |= sources[i].shares_curve ? sources[i].shadows.set : 0;
    }
    add_summed_lamps(state, summed, sums);
}
