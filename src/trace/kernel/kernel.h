// What the kernel's files share. They are built once for each instruction set. Arrays that are
// passed about hold a bundle's PACKETS.
#ifndef KR_TRACE_KERNEL_KERNEL_H
#define KR_TRACE_KERNEL_KERNEL_H

#include "trace/kernel/bundle.h"
#include "trace/prepared.h"

enum { NO_ITEM = INT32_MAX };

// Beyond all geometry, which lies within -1..1 in the working space.
#define FARTHEST 4.0F

// Added to a face where a CSG tree shows the leaf's inside.
enum { FLIPPED_FACE = 8 };

// Samples of the picture, and what each keeps while it is shaded.
typedef struct {
    floats x, y;  // in pixels from the top left corner
    words number; // among its pixel's
    ints rays_left;
    floats alpha; // once it is shaded; 0 unless the settings ask for it
} samples;

// One thread's state while it draws a tile.
typedef struct {
    samples taken[PACKETS];
    const kr_trace_moment *frame;
    int light_rays;  // from each sample to a soft light
    float footprint; // the width in pixels over which a sample averages textures
    kr_csg_scratch csg;
    bool ran_out_of_rays;
} tracing;

typedef struct {
    ints item;      // of the top level, or NO_ITEM
    ints primitive; // a body's triangle (in tree order) or solid, or a CSG tree's leaf
    ints face;      // of a solid
    floats u, v;    // the weights of a triangle's second and third corners
} hits;

typedef struct {
    triples point;
    triples normal;    // for shading; never turned towards the ray
    triples clearance; // the step along the true normal that rounding cannot undo
    ints material;
} surfaces;

// Each lane's material.
typedef struct {
    triples emitted, ambient, diffuse, specular, transparent;
    floats shininess, least_glint, refraction;
    bool any_shiny, any_glass, any_texture;
} paints;

// Rays on their way from the camera, with unit directions.
typedef struct {
    rays packets[PACKETS];
    triples weights[PACKETS]; // of their colours in the samples'
    floats travelled[PACKETS];
    ray_set set;
    int depth; // bounces left
} wave;

// Where a wave's rays meet surfaces.
typedef struct {
    surfaces at[PACKETS];
    const paints *paint[PACKETS];
    ray_set set;
} landing;

#define find_nearest KERNEL(find_nearest)
#define find_transmission KERNEL(find_transmission)
#define find_openness KERNEL(find_openness)
#define describe_surfaces KERNEL(describe_surfaces)
#define sample_textures KERNEL(sample_textures)
#define find_soft_transmission KERNEL(find_soft_transmission)
#define dim_by_occlusion KERNEL(dim_by_occlusion)
#define light_surfaces KERNEL(light_surfaces)
#define sample_sky KERNEL(sample_sky)
#define add_sprites KERNEL(add_sprites)
#define dim_by_smoke KERNEL(dim_by_smoke)
#define shade_samples KERNEL(shade_samples)

// search.c. Returns the rays that meet something; the others' distance is FARTHEST.
ray_set find_nearest(tracing *state, const rays *packets, ray_set set, floats *distances,
                     hits *found);
// The share of light that gets through, up to the distances, which are at most FARTHEST.
void find_transmission(tracing *state, const rays *packets, ray_set set, const floats *distances,
                       triples *shares);
// Likewise, but what a surface hides fades to nothing at the frame's distance of occlusion.
void find_openness(tracing *state, const rays *packets, ray_set set, triples *shares);

// surface.c: fills in the landing's surfaces, for the rays in its set.
void describe_surfaces(const kr_trace_moment *frame, const rays *packets, const floats *distances,
                       const hits *found, landing *landed);

// Where a ray starts that leaves the surface along `direction`.
INLINE triples leave_surface(const surfaces *at, triples direction) {
    floats side = flip_by(splat(1), dot(at->clearance, direction));
    return add_scaled(at->point, at->clearance, side);
}

// texture.c. White where there is no texture. `width` is that of the rays' beams as they arrive.
triples sample_textures(const kr_trace_moment *frame, const triples *view, floats width,
                        const hits *found, const surfaces *at, mask active);
triples sample_sky(const kr_trace_moment *frame, const triples *direction, mask active);

// How a light reaches the points of a landing.
typedef struct {
    rays packets[PACKETS]; // towards its middle
    floats distances[PACKETS];
    ray_set set;
} approach;

// A lamp set into a ceiling is not hidden by it.
INLINE floats shadow_limit(floats distance) {
    return minimum(distance * (1 - 0x1p-13F), splat(FARTHEST));
}

// soft_light.c: shares of light that are averaged over many rays.
void find_soft_transmission(tracing *state, const wave *arriving, const landing *landed,
                            size_t light, const approach *path, triples *shares);
void dim_by_occlusion(tracing *state, const wave *arriving, const landing *landed,
                      triples *ambients);

// lighting.c: the local colours, before textures.
void light_surfaces(tracing *state, const wave *arriving, const landing *landed, triples *colours);

// sprites.c. They add to the alpha of `covered`, unless that is NULL.
void add_sprites(const kr_trace_moment *frame, const wave *seeing, const floats *distances,
                 triples *colours, samples *covered);
void dim_by_smoke(const kr_trace_moment *frame, const approach *path, triples *shares);

// shade.c: the colours of the state's samples.
void shade_samples(tracing *state, ray_set set, triples *colours);

#endif
