// The two renderers behind one face: a frame is prepared, drawn in parts, and finished.
#ifndef KR_BATCH_RENDERER_H
#define KR_BATCH_RENDERER_H

#include "batch/layout.h"
#include "gl/raster.h"
#include "trace/tracer.h"

#include <stdatomic.h>

typedef struct {
    kr_project *project;
    const kr_layout *layout;
    kr_tracer *tracer; // one of these two is NULL
    kr_raster *raster;
    size_t part_count; // of each frame, over all its panels
    int part_width, part_height;
    bool bound_to_thread; // only the thread that opened it may draw
    atomic_bool ran_out_of_rays;
} kr_renderer;

typedef struct {
    kr_snapshot *moments;     // spread over the time that the shutter is open
    kr_trace_moment **traced; // as many; NULL in gl
    size_t moment_count;
    kr_picture picture; // without pixels if the panel is drawn straight into the frame
} kr_prepared_panel;

typedef struct {
    kr_prepared_panel *panels;
    size_t panel_count;
} kr_prepared_frame;

// Close it even on failure.
kr_status kr_renderer_open(kr_renderer *renderer, kr_project *project, const kr_layout *layout,
                           size_t threads);
void kr_renderer_close(kr_renderer *renderer);

void kr_renderer_prepare(const kr_renderer *renderer, double seconds, kr_prepared_frame *frame);
// Fails only if OpenGL does.
bool kr_renderer_draw(kr_renderer *renderer, const kr_prepared_frame *frame, size_t part,
                      kr_picture *picture);
// Adds the glow, and puts the panels together. Returns whether any shows more than its background.
bool kr_renderer_finish(const kr_renderer *renderer, const kr_prepared_frame *frame,
                        kr_picture *picture);
void kr_prepared_frame_release(kr_prepared_frame *frame);

#endif
