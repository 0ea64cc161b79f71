// The OpenGL renderer. Several may be open at once. Any thread may call one, but only one at a
// time.
#ifndef KR_GL_RASTER_H
#define KR_GL_RASTER_H

#include "base/log.h"
#include "snapshot/settings.h"
#include "snapshot/snapshot.h"

typedef struct kr_raster kr_raster;

// Borrows the assets and the log. `threads` is for a software driver. NULL on failure.
kr_status kr_raster_create(const kr_assets *assets, const kr_draw_settings *settings,
                           size_t threads, kr_log *log, kr_raster **raster);
void kr_raster_destroy(kr_raster *raster);

// One frame: the mean of several passes, at one instant or more. Start with the rest zeroed.
typedef struct {
    const kr_snapshot *moments; // borrowed
    size_t moment_count;
    int passes_drawn;
    uint32_t *sums;
} kr_raster_frame;

void kr_raster_frame_release(kr_raster_frame *frame);

// No frame has more, if it has the moments that the settings ask for.
int kr_raster_most_passes(const kr_raster *raster);

// Draws the frame's next pass, if it has one left; the last fills the picture. What OpenGL cannot
// show gets one note, at the first snapshot that has it.
bool kr_raster_draw_pass(kr_raster *raster, kr_raster_frame *frame, kr_picture *picture);

#endif
