// What tile.c and refine.c share.
#ifndef KR_TRACE_KERNEL_SAMPLER_H
#define KR_TRACE_KERNEL_SAMPLER_H

#include "image/sample_pattern.h"
#include "trace/kernel/whitted.h"

// Under blur, a pixel whose samples differ by more than this many levels gets this many times more.
enum { SAMPLE_CONTRAST = 24, BLURRED_FACTOR = 4 };

// Pixels as bytes of red, green, blue and alpha, from the lowest, with rows padded to whole
// blocks.
typedef struct {
    kr_rectangle area; // in the picture
    size_t stride;
    int32_t *pixels;
    int32_t *restless; // likewise, under adaptive blur: whether a pixel's samples differ
} canvas;

// Sample k of a pixel is taken at moment k % moment_count.
typedef struct {
    whitted_state state;
    const kr_trace_moment *const *moments;
    int moment_count;
    kr_sample_point *points;
} sampler;

INLINE int32_t *canvas_at(const canvas *c, int x, int y) {
    return c->pixels + (size_t)(y - c->area.y) * c->stride + (size_t)(x - c->area.x);
}

INLINE int level_of(int32_t pixel, int channel) {
    return pixel >> 8 * channel & 0xFF;
}

// As the eye weighs it, but so that an edge between two hues counts too.
INLINE floats brightness_of(triples colour, floats alpha) {
    return 0.35F * colour.x + 0.5F * colour.y + 0.15F * colour.z + alpha;
}

// `count` samples will make a pixel, and share out its light rays and its area.
INLINE void share_out(sampler *s, int count) {
    const kr_draw_settings *settings = &s->moments[0]->settings;
    s->state.light_rays = (settings->light_samples + count - 1) / count;
    s->state.footprint = settings->samples == 1 ? 0 : 1 / sqrtf((float)count);
}

#define refine_edges KERNEL(refine_edges)
#define refine_blur KERNEL(refine_blur)

// The canvas reaches one pixel beyond the tile all round, and has one sample a pixel, or `taken`.
void refine_edges(sampler *s, const canvas *c, kr_rectangle tile);
void refine_blur(sampler *s, const canvas *c, kr_rectangle tile, int taken);

#endif
