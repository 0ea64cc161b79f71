// What the files of the `ray` renderer share: Phong's light, with mirrors and glass.
// Whitted, "An Improved Illumination Model for Shaded Display" (1980).
#ifndef KR_TRACE_KERNEL_WHITTED_H
#define KR_TRACE_KERNEL_WHITTED_H

#include "trace/kernel/kernel.h"

// Samples of the picture, and what each keeps while it is shaded.
typedef struct {
    floats x, y;  // in pixels from the top left corner
    words number; // among its pixel's
    ints rays_left;
} samples;

// One thread's state while it draws a tile.
typedef struct {
    samples taken[PACKETS];
    trace_state trace;
    int light_rays;  // from each sample to a soft light
    float footprint; // the width in pixels over which a sample averages textures
    bool ran_out_of_rays;
} whitted_state;

// Each lane's material.
typedef struct {
    triples emitted, ambient, diffuse, specular, transparent;
    floats shininess, least_glint, refraction;
    bool any_shiny, any_glass, any_texture, any_detail;
} phong_terms;

// Rays on their way from the camera, with unit directions.
typedef struct {
    rays packets[PACKETS];
    triples weights[PACKETS]; // of their colours in the samples'
    floats travelled[PACKETS];
    ray_set set;
    int depth;  // bounces left
    int layers; // blended surfaces that they may still pass through
} ray_batch;

// A batch of rays, and what they meet.
typedef struct {
    interaction_batch met;
    const ray_batch *arriving;
    const floats *distances;
    const hits *found;
    const phong_terms *terms[PACKETS];
} shading;

#define sample_textures KERNEL(sample_textures)
#define sample_sky KERNEL(sample_sky)
#define add_detail KERNEL(add_detail)
#define face_the_rays KERNEL(face_the_rays)
#define find_soft_transmission KERNEL(find_soft_transmission)
#define dim_by_occlusion KERNEL(dim_by_occlusion)
#define light_surfaces KERNEL(light_surfaces)
#define shade_samples KERNEL(shade_samples)

// The width of the rays' beams where they meet the surface.
INLINE floats beam_width(const whitted_state *state, const shading *shaded, size_t p) {
    const kr_trace_moment *moment = state->trace.moment;
    floats travelled = shaded->arriving->travelled[p] + shaded->distances[p];
    return state->footprint * moment->pixel * (moment->orthographic ? splat(1) : travelled);
}

// texture.c: the courses' textures; white where there is none.
triples sample_textures(const kr_trace_moment *moment, const triples *view, floats width,
                        const hits *found, const interactions *at, mask active);
triples sample_sky(const kr_trace_moment *moment, const triples *direction, mask active);

// detail.c. Changes one packet's terms and normals where they vary, and returns its alphas.
floats add_detail(const whitted_state *state, shading *shaded, size_t p, phong_terms *terms);
// Turns the normals of two-sided surfaces that are seen from behind.
void face_the_rays(const kr_trace_moment *moment, shading *shaded, size_t p);

// soft_light.c: shares of light that are averaged over many rays. Shadow rays leave `from`.
// `direct` is the light that a shadow would take away.
void find_soft_transmission(whitted_state *state, const shading *shaded, const interactions *from,
                            size_t light, const shadow_batch *path, const triples *direct,
                            triples *shares);
void dim_by_occlusion(whitted_state *state, const shading *shaded, triples *ambients);

// lighting.c: the local colours, before the courses' textures.
void light_surfaces(whitted_state *state, const shading *shaded, triples *colours);

// shade.c: the colours of the state's samples. Alphas are 0 unless the settings ask for them.
void shade_samples(whitted_state *state, ray_set set, triples *colours, floats *alphas);

#endif
