// The ray tracer. A tile depends on the snapshot, the settings and its own place alone: not on the
// threads or the instruction set.
#ifndef KR_TRACE_TRACER_H
#define KR_TRACE_TRACER_H

#include "snapshot/settings.h"
#include "snapshot/snapshot.h"

// The assets' BVHs, built once. It borrows the assets.
typedef struct kr_tracer kr_tracer;

kr_tracer *kr_tracer_create(const kr_assets *assets);
void kr_tracer_destroy(kr_tracer *tracer);

// One snapshot, ready to trace. It borrows the tracer and the snapshot.
typedef struct kr_trace_moment kr_trace_moment;

kr_trace_moment *kr_trace_moment_create(const kr_tracer *tracer, const kr_snapshot *snapshot,
                                        const kr_draw_settings *settings);
void kr_trace_moment_destroy(kr_trace_moment *moment);

// Adaptive sampling also looks at this many pixels all round a tile; more under blur.
enum { KR_TRACE_BORDER = 1, KR_TRACE_BLUR_BORDER = 2 };

// Threads may draw different tiles at once. Returns false if a sample ran out of rays
// (KR_MAX_RAYS_PER_SAMPLE), so that its deepest bounces are missing.
bool kr_trace_tile(const kr_trace_moment *moment, kr_rectangle tile, kr_picture *picture);
// Likewise for the mean of several instants, which share out each pixel's samples.
bool kr_trace_exposure(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture);
// Fills that tile of each pass that the frame has, from what the pixels' centres see.
void kr_trace_passes(const kr_trace_moment *moment, kr_rectangle tile, const kr_frame *frame);

#endif
