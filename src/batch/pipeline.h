// Shares the work of a film among threads: preparing, drawing, saving and encoding all overlap.
// Frames pass through a small ring of slots in order, so memory does not grow with the film.
#ifndef KR_BATCH_PIPELINE_H
#define KR_BATCH_PIPELINE_H

#include "batch/outputs.h"
#include "batch/renderer.h"

// `*saw_something` tells whether any frame held more than the background.
kr_status kr_pipeline_run(kr_renderer *renderer, const kr_outputs *outputs, size_t threads,
                          kr_observer observer, bool *saw_something);

#endif
