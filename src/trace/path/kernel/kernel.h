// What the path tracer's kernel files share. They are built once for each instruction set.
//
// A batch of paths advances one bounce at a time. Each stage takes the paths that need it, a bundle
// at a time, so vectors stay full as paths end. A lane never depends on its neighbours: a stage may
// skip work that no lane needs, but only if that work would have changed nothing.
#ifndef KR_TRACE_PATH_KERNEL_KERNEL_H
#define KR_TRACE_PATH_KERNEL_KERNEL_H

#include "trace/kernel/kernel.h"
#include "trace/path/kernel/microfacet.h"
#include "trace/path/kernel/rows.h"
#include "trace/path/prepared.h"

enum { BATCH = 1024 };

// The pdf of a direction that no light sample could have found.
#define UNMATCHED_PDF 1e30F

// A path's flags, above the count of its bounces.
enum {
    BOUNCE_COUNT = 0xFFFF,
    SEES_THROUGH = 1 << 16, // it has never been reflected
    IS_DIFFUSED = 1 << 17,  // it has been scattered widely, so it shows no picture
    GETS_AMBIENT = 1 << 18, // its last bounce was diffuse
    NEEDS_GUIDE = 1 << 19,  // it has met only mirrors and clear glass
    NEEDS_PASSES = 1 << 20  // it has met nothing
};

// One path, between stages. The members are as in `paths`.
typedef struct {
    float origin[3], pdf;
    float direction[3], gap;
    float distance;
    int32_t item, primitive, face;
    float u, v, unused[2];
    float throughput[3], least_roughness;
    float light[3], clear;
    float normal[3], travelled;
    uint32_t reversed_index, seed;
    int32_t flags, medium;
} path_record;

// Likewise for `path_levels`. It stands apart, since physical scenes never touch it.
typedef struct {
    float shown[3], chance;
    float contact[3], unused;
} level_record;

// What a path saw of a surface, for the denoiser or the passes.
typedef struct {
    float albedo[3], depth;
    float normal[3];
    union {
        float id;     // for the passes
        float weight; // of a guide, among its pixel's
    };
} sighting;

// What a packet of paths needs for adding levels as Phong's formula does.
typedef struct {
    triples shown;   // the level of the Phong surfaces that it has passed, by mirrors and glass
    floats chance;   // of the choices that led it here
    triples contact; // of its light, what the last surface loses if its ambient light is hidden
} path_levels;

// A packet of paths.
typedef struct {
    triples throughput;
    triples light; // gathered so far
    floats clear;  // the share of the backdrop that it shows
    // Of its last bounce, for weighing a light that it hits against that bounce's light sample:
    floats pdf;
    floats gap;     // from there to the ray's origin, which is past any windows and holes
    triples normal; // zero where light may come from both sides
    floats travelled, least_roughness;
    sobol_points points;
    ints flags;
    ints medium;  // the material that it is inside, if that absorbs light; else -1
    ints records; // its index in the batch; BATCH in an idle lane
    path_levels levels;
} paths;

// A packet's materials where its rays meet them. The members are as in kr_path_material.
typedef struct {
    triples colour, emission, reflectance, tint, highlight;
    floats metalness, roughness, grazing_reflectance, transmission, ior, alpha;
    floats clearcoat, clearcoat_roughness, shininess, gain;
    ints flags;
    // Unit vectors, on the side that is seen. The smooth one is interpolated, but has no map.
    triples normal, coat_normal, smooth_normal, true_normal;
    mask is_front;
} surfaces;

// A rough reflection.
typedef struct {
    triples normal;
    floats alpha, view_cosine, view_root;
    triples head_on, grazing; // its colours, with the lobe's weight and the light lost to masking
    floats chance;            // of being sampled
} reflection;

// How a packet's surfaces scatter light: as a sum of four lobes.
typedef struct {
    triples view, true_normal;
    triples diffuse;
    floats diffuse_chance;
    mask is_visibly_diffuse; // a quarter or more of what it scatters
    reflection specular, coat;
    floats glass_weight, glass_chance, glass_alpha, eta;
    mask is_thin, is_straight; // the second where light goes through with no blur either
    const surfaces *at;
    bool any_specular, any_coat, any_glass;
} bsdf;

// A packet's points that want light, and the light of a source that each is to sample.
typedef struct {
    triples from;
    triples normal; // zero where light may come from both sides
    fractions random;
    ints light;
    floats chance; // that it was chosen
} light_query;

// Light that arrives from one direction.
typedef struct {
    triples direction;
    floats distance;
    triples light;             // its radiance over its pdf
    floats pdf;                // UNMATCHED_PDF if no bounce can hit it
    floats highlight;          // of a lamp, as in kr_path_lamp
    triples specular;          // likewise, as it arrives
    triples shading_direction; // of a lamp: for the bsdf, in place of the shadow ray's
} light_sample;

// What a bsdf makes of a direction.
typedef struct {
    triples value; // times the cosine
    floats pdf;
} scattering;

typedef struct {
    triples direction, weight;
    floats roughness; // of the lobe; 1 if it is diffuse
    floats chance;    // that the lobe was chosen
    floats lobe_pdf;  // nearly, if the lobe is narrow; for a ray that was turned back
    mask is_diffuse, is_glass, goes_through, was_turned_back;
} bounce;

// The paths that one stage works on at a time.
typedef struct {
    ray_set set;
    rays packets[PACKETS];
    floats distances[PACKETS];
    hits found[PACKETS];
    paths paths[PACKETS];
    interaction_batch met;
    surfaces surfaces[PACKETS];
    bsdf bsdfs[PACKETS];
} path_bundle;

// One thread's state while it draws a tile. Each array has a spare record for idle lanes.
typedef struct {
    path_record records[BATCH + 1];
    level_record levels[BATCH + 1];
    sighting guides[BATCH + 1], passes[BATCH + 1];
    path_bundle bundle;
    trace_state trace;
    const kr_path_exposure *exposure;
    const kr_path_moment *moment;
    int step;        // how many surfaces the paths have met
    float footprint; // the width in pixels over which a path averages textures
    bool found_sky;  // by a bounce or a shadow ray
} path_state;

// What a step draws random numbers for. Those of the camera are at step -1.
typedef enum { FOR_BOUNCE, FOR_LIGHT, FOR_CHOICES, USE_COUNT } sample_use;

INLINE fractions draw(const sobol_points *points, int step, sample_use use) {
    return draw_fractions(points, (uint32_t)(step + 1) * USE_COUNT + use);
}

INLINE mask has(ints flags, int32_t wanted) {
    return (flags & wanted) != 0;
}

INLINE floats mean_of(triples colour) {
    return (colour.x + colour.y + colour.z) * (1.0F / 3);
}

INLINE triples blend(triples a, triples b, floats share) {
    return add_scaled(a, subtract(b, a), share);
}

// Veach's power heuristic: the weight of a sample that another way of sampling could have found.
INLINE floats mis_weight(floats pdf, floats other_pdf) {
    floats ratio = minimum(other_pdf / maximum(pdf, splat(1e-30F)), splat(1e15F));
    return 1 / (1 + ratio * ratio);
}

// From sRGB to linear light.
INLINE floats decode_level(floats shown) {
    floats curved = power((maximum(shown, splat(0)) + 0.055F) * (1 / 1.055F), splat(2.4F));
    return pick(shown > 0.04045F, curved, maximum(shown, splat(0)) * (1 / 12.92F));
}

INLINE triples decode_colour(triples shown) {
    return (triples){decode_level(shown.x), decode_level(shown.y), decode_level(shown.z)};
}

// About the level of this light.
INLINE triples root_of(triples light) {
    light = maximum3(light, grey(splat(0)));
    return (triples){square_root(light.x), square_root(light.y), square_root(light.z)};
}

// Light that has bounced more than once is held to this many times white, which trades a little of
// the brightest caustics for a picture without specks.
#define BRIGHTEST_BOUNCE 10.0F

// `light` is already times the throughput. It has been scattered `bounces` times in all.
INLINE void add_light(const path_state *state, paths *p, mask lanes, triples light, ints bounces) {
    float most = BRIGHTEST_BOUNCE * state->moment->white;
    floats brightness = mean_of(light);
    mask glares = lanes & (bounces > 1) & (brightness > most);
    if (any(glares)) {
        light = pick3(glares, scale(light, most / brightness), light);
    }
    p->light = add(p->light, keep3(lanes & (brightness < 1e30F), light)); // NaN is left out too
}

#define trace_batch KERNEL(trace_batch)
#define find_surfaces KERNEL(find_surfaces)
#define find_emission KERNEL(find_emission)
#define prepare_bsdf KERNEL(prepare_bsdf)
#define evaluate_bsdf KERNEL(evaluate_bsdf)
#define evaluate_for_lamp KERNEL(evaluate_for_lamp)
#define find_glint KERNEL(find_glint)
#define sample_bsdf KERNEL(sample_bsdf)
#define add_direct_light KERNEL(add_direct_light)
#define add_sky KERNEL(add_sky)
#define add_surface_level KERNEL(add_surface_level)
#define add_sky_level KERNEL(add_sky_level)
#define occlude_ambient KERNEL(occlude_ambient)
#define sample_panorama KERNEL(sample_panorama)
#define sample_lamps KERNEL(sample_lamps)
#define add_rectangles KERNEL(add_rectangles)
#define sample_emitters KERNEL(sample_emitters)
#define find_emitter_pdf KERNEL(find_emitter_pdf)
#define choose_lights KERNEL(choose_lights)
#define find_light_chance KERNEL(find_light_chance)

// integrator.c: follows the first `count` records to their ends.
void trace_batch(path_state *state, size_t count);

// surface.c: the surfaces of one of the bundle's packets.
void find_surfaces(path_state *state, size_t p);
// What the maps leave of a sampled point's emission.
triples find_emission(const kr_path_moment *moment, const hits *found, const triples *point,
                      ints materials, mask lanes);

// bsdf.c. Reflections are made at least as rough as `least_roughness`.
void prepare_bsdf(bsdf *b, const kr_ggx_table *ggx, const surfaces *at, const triples *view,
                  floats least_roughness, mask lanes);
// For a direction that a bounce could also have taken.
void evaluate_bsdf(const bsdf *b, const triples *direction, scattering *result);
// For a lamp that no bounce can hit. Its light comes straight through glass, which must not bend it
// there a second time.
void evaluate_for_lamp(const bsdf *b, const light_sample *lamp, mask is_diffused,
                       scattering *result);
// The level of Phong's highlight from a lamp of level 1, which that leaves out.
triples find_glint(const bsdf *b, const light_sample *lamp, mask is_diffused);
// `choice` decides whether glass reflects.
void sample_bsdf(const bsdf *b, fractions random, floats choice, bounce *result);

// direct.c: the light that shadow rays find from the bundle's surfaces in `set`. One fraction of
// each path's, in `choices`, decides which of them are traced.
void add_direct_light(path_state *state, ray_set set, const floats *choices);

// sky.c: what the bundle's rays see, which have met nothing.
void add_sky(path_state *state);
void sample_panorama(const kr_path_sky *sky, fractions random, light_sample *sample);

// levels.c, for a moment that adds levels. `direct` is the light that the packet's surfaces have
// just given its paths, and `light` is the sky's.
void add_surface_level(path_state *state, size_t p, mask lanes, const triples *direct);
void add_sky_level(const path_state *state, paths *own, mask lanes, const triples *light);
// For lanes that come from a diffuse bounce. Returns the share of ambient light that is hidden.
floats occlude_ambient(path_state *state, size_t p, mask lanes);

// lamps.c. A lamp that shares the curve is left at its level.
void sample_lamps(const kr_path_moment *moment, const light_query *query, light_sample *sample);
// The rectangular lamps that the bundle's rays cross.
void add_rectangles(path_state *state);

// emitters.c
void sample_emitters(const kr_path_moment *moment, const light_query *query, mask lanes,
                     light_sample *sample);
// With which the packet's last bounces would have sampled what their rays hit.
floats find_emitter_pdf(const path_state *state, size_t p, mask lanes);

// light_tree.c. It sets the light and the chance of each packet in the set, and renews its `u`.
void choose_lights(const kr_light_tree *tree, ray_set set, light_query *queries);
floats find_light_chance(const kr_light_tree *tree, const triples *from, const triples *normal,
                         ints leaves);

// One of a few rectangles. Like a glowing shape, it shows in mirrors and its light bends in glass.
INLINE bool can_be_hit(const kr_path_moment *moment, const kr_path_lamp *lamp) {
    return moment->lamp_tree.count == 0 && lamp->area > 0;
}

// One of a few round lamps of Phong's, whose levels are added up at each point before the curve is
// applied. Other lamps take an estimate of what the rest add.
INLINE bool shares_curve(const kr_path_moment *moment, const kr_path_lamp *lamp) {
    return moment->lamp_tree.count == 0 && lamp->is_phong && lamp->area == 0;
}

// See kr_lamp_curve. Phong's formula clips, so levels far above 1 were not meant to glare.
INLINE triples lamp_gain(const kr_lamp_curve *curve, triples level) {
    const float most = 1.6F;
    triples unlit = splat3(curve->ambient);
    triples lit = add(unlit, minimum3(level, grey(splat(most))));
    triples both = add(lit, unlit);
    triples cubic = subtract(multiply(both, both), multiply(lit, unlit));
    return multiply(blend(both, cubic, splat(0.25F)), splat3(curve->trim));
}

// Where the bsdf's light may come from: above this normal, or if it is zero, anywhere.
INLINE triples facing_of(const bsdf *b) {
    return keep3(b->glass_weight == 0, b->true_normal);
}

// Where an opaque facet of a smooth mesh faces away from a lamp that its normals face.
INLINE mask is_buried(const bsdf *b, triples direction) {
    return (b->glass_weight == 0) & (dot(b->true_normal, direction) < 0) &
           (dot(b->at->smooth_normal, direction) > 0);
}

// The denoiser's guide, for the lanes that still need one.
INLINE void record_guide(path_state *state, paths *p, mask lanes, triples albedo, triples normal,
                         floats depth) {
    lanes &= has(p->flags, NEEDS_GUIDE);
    if (!any(lanes)) {
        return;
    }
    rows own =
        find_rows(state->guides, sizeof(sighting), pick_int(lanes, p->records, splat_int(BATCH)));
    albedo = add_scaled(multiply(albedo, p->throughput), p->light, splat(1 / state->moment->white));
    write_columns(&own, offsetof(sighting, albedo), clamp_colour(albedo), depth);
    // A path that a mirror's faint colour has scattered would only add its noise to the others'.
    write_columns(&own, offsetof(sighting, normal), normal,
                  pick(has(p->flags, IS_DIFFUSED), splat(1e-4F), splat(1)));
    p->flags &= ~(lanes & NEEDS_GUIDE);
}

#endif
