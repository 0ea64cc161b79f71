// The path tracer. A pixel depends on the snapshots, the settings and its own position alone: not
// on tiles, threads or the instruction set.
#ifndef KR_TRACE_PATH_TRACER_H
#define KR_TRACE_PATH_TRACER_H

#include "trace/tracer.h"

enum {
    // Tiles must start at multiples of this, since squares of this size stop sampling together.
    KR_PATH_BLOCK = 4,
    // A frame's moments share this many glowing shapes. The rest still give their light, but only
    // to
    // paths that hit them.
    KR_PATH_MOST_EMITTERS = 1 << 20
};

// What all the frames of a job share. It borrows the assets, and the panoramas of their snapshots.
typedef struct kr_path_tracer kr_path_tracer;

kr_path_tracer *kr_path_tracer_create(const kr_assets *assets);
void kr_path_tracer_destroy(kr_path_tracer *tracer);
// Its BVHs, for others to borrow.
const kr_tracer *kr_path_tracer_geometry(const kr_path_tracer *tracer);

// One frame, ready to trace. It borrows the tracer and the snapshots.
typedef struct kr_path_exposure kr_path_exposure;

// The snapshots are spread over the time that the shutter is open. Any thread may call it.
kr_path_exposure *kr_path_exposure_create(kr_path_tracer *tracer, const kr_snapshot *snapshots,
                                          size_t count, const kr_draw_settings *settings);
void kr_path_exposure_destroy(kr_path_exposure *exposure);

// The side of a square tile that takes a small part of a second.
int kr_path_tile_size(const kr_draw_settings *settings);

// Fills the tile in the frame's light, and in the guides and passes that it has. Threads may draw
// different tiles at once.
void kr_path_draw_tile(const kr_path_exposure *exposure, kr_rectangle tile, kr_frame *frame);

#endif
