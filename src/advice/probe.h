// A probe is one snapshot, traced very small. A copy of one may change its settings, lights and
// materials, to show what a cure would do; only the original is released.
#ifndef KR_ADVICE_PROBE_H
#define KR_ADVICE_PROBE_H

#include "trace/tracer.h"

typedef struct {
    const kr_tracer *tracer;
    kr_snapshot snapshot; // borrows all but its lists of shapes
    kr_draw_settings settings;
} kr_probe;

kr_probe kr_probe_create(const kr_tracer *tracer, const kr_snapshot *snapshot,
                         const kr_draw_settings *draw);
void kr_probe_release(kr_probe *probe);

// With alpha. The caller releases it.
kr_picture kr_probe_trace(const kr_probe *probe);
// Likewise, with only the ambient part of each light.
kr_picture kr_probe_trace_unlit(const kr_probe *probe);

static inline size_t kr_probe_pixel_count(const kr_probe *probe) {
    return (size_t)probe->settings.width * (size_t)probe->settings.height;
}

// The mean of a pixel's three levels, 0..255.
static inline int kr_probe_brightness(const kr_picture *picture, size_t index) {
    const uint8_t *pixel = picture->pixels + 3 * index;
    return (pixel[0] + pixel[1] + pixel[2]) / 3;
}

// The share of `whole` that `part` takes; both have a flag for each pixel. The whole counts as at
// least `least_cover` of the view. The central square is measured too, and the greater share is
// given, so that widening the picture hides nothing.
double kr_probe_share(const kr_probe *probe, const bool *part, const bool *whole,
                      double least_cover);

// Whether each pixel shows a shape. The caller frees the flags.
bool *kr_probe_find_covered(const kr_picture *picture);

#endif
