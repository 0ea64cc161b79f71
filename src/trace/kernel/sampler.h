// What the files that choose a tile's samples share: tile.c, refine.c, edges.c and blur.c.
#ifndef KR_TRACE_KERNEL_SAMPLER_H
#define KR_TRACE_KERNEL_SAMPLER_H

#include "base/limits.h"
#include "image/sample_pattern.h"
#include "trace/kernel/whitted.h"

// Pixels as bytes of red, green, blue and alpha, from the lowest, with rows padded to whole
// blocks.
typedef struct {
    kr_rectangle area; // in the picture
    size_t stride;
    int32_t *pixels;
} canvas;

typedef struct {
    whitted_state state;
    const kr_trace_moment *const *moments;
    int moment_count;
    bool staggers;           // neighbouring pixels go through the moments from different starts
    kr_sample_point *points; // by the sample's number
} sampler;

typedef float rgba __attribute__((vector_size(16)));

// A pixel that is getting more samples.
typedef struct {
    rgba sum, squares;
    float darkest, brightest;
    int x, y;
} refined_pixel;

typedef KR_ARRAY(refined_pixel) refined_pixels;

// Pixels are refined in columns this wide, which keeps a bundle's rays close together. It is the
// same for every instruction set, and so are the bundles.
enum { COLUMN_WIDTH = 8 };

INLINE int32_t *canvas_at(const canvas *c, int x, int y) {
    return c->pixels + (size_t)(y - c->area.y) * c->stride + (size_t)(x - c->area.x);
}

INLINE int level_of(int32_t pixel, int channel) {
    return pixel >> 8 * channel & 0xFF;
}

// The means of `count` samples.
INLINE ints pack_pixels(triples sums, floats alphas, int count) {
    float to_levels = 255 / (float)count;
    triples levels = add_scaled(grey(splat(0.5F)), sums, splat(to_levels));
    words alpha = (words)to_ints(alphas * to_levels + 0.5F);
    return to_ints(levels.x) | to_ints(levels.y) << 8 | to_ints(levels.z) << 16 |
           (ints)(alpha << 24);
}

INLINE ints load_pixels(const int32_t *pixels) {
    ints loaded;
    memcpy(&loaded, pixels, sizeof loaded);
    return loaded;
}

// A bit for each of COLUMN_WIDTH pixels in a row: whether it is more than `least` levels from the
// mean of two opposite neighbours, which on an even slope it never is.
INLINE unsigned find_contrast(const int32_t *pixels, size_t stride, uint8_t least) {
    typedef uint8_t levels __attribute__((vector_size(4 * LANES)));
    unsigned bits = 0;
    for (int first = 0; first < COLUMN_WIDTH; first += LANES, pixels += LANES) {
        levels own = (levels)load_pixels(pixels);
        ints differing = splat_int(0);
        for (int down = 0; down < 2; down++) {
            words before = (words)load_pixels(pixels - (down ? stride : 1));
            words after = (words)load_pixels(pixels + (down ? stride : 1));
            levels mean = (levels)((before & after) + ((before ^ after) >> 1 & 0x7F7F7F7F));
            levels brighter = (levels)(own > mean);
            levels apart = (brighter & (own - mean)) | (~brighter & (mean - own));
            differing |= (ints)(apart > least);
        }
        bits |= lane_bits(differing != 0) << first;
    }
    return bits;
}

// The lowest `count` bits, of at most eight, in the reverse order.
INLINE int reverse_bits(uint32_t bits, int count) {
    _Static_assert(KR_MAX_MOMENTS <= 256, "a moment's index must fit");
    bits = (bits & 0x0F) << 4 | (bits >> 4 & 0x0F);
    bits = (bits & 0x33) << 2 | (bits >> 2 & 0x33);
    bits = (bits & 0x55) << 1 | (bits >> 1 & 0x55);
    return (int)(bits >> (8 - count));
}

// In levels, between the samples that a pixel has had.
INLINE float contrast_of(const refined_pixel *pixel) {
    return (pixel->brightest - pixel->darkest) * 255;
}

// `count` samples will make a pixel, and share out its light rays and its area.
INLINE void share_out(sampler *s, int count) {
    const kr_draw_settings *settings = &s->moments[0]->settings;
    s->state.light_rays = (settings->light_samples + count - 1) / count;
    s->state.footprint = settings->samples == 1 ? 0 : 1 / sqrtf((float)count);
}

#define sample_evenly KERNEL(sample_evenly)
#define start_refining KERNEL(start_refining)
#define add_samples KERNEL(add_samples)
#define refine_edges KERNEL(refine_edges)
#define sample_blur KERNEL(sample_blur)

// tile.c: fills the canvas. Each moment gets as many of the samples.
void sample_evenly(sampler *s, const canvas *c, int count);

// refine.c. The canvas's own sample counts towards the contrast, but not towards the sum.
refined_pixel start_refining(const canvas *c, int x, int y);
// Takes the samples numbered from `first` up to `end`, and leaves the means on the canvas.
void add_samples(sampler *s, const canvas *c, refined_pixels pixels, int first, int end);

// edges.c. The canvas has a sample a pixel, and reaches one pixel beyond the tile all round.
void refine_edges(sampler *s, const canvas *c, kr_rectangle tile);
// blur.c: fills the tile. The canvas reaches KR_TRACE_BLUR_BORDER pixels beyond it.
void sample_blur(sampler *s, const canvas *c, kr_rectangle tile);

#endif
