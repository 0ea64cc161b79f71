// The frame loop. It shares a film's work among threads: preparing, drawing, saving and encoding
// all overlap. Frames pass through a small ring of slots in order, so memory does not grow with
// the film.
#ifndef KR_RENDER_PIPELINE_H
#define KR_RENDER_PIPELINE_H

#include "output/outputs.h"
#include "render/source.h"

// The source and the outputs are open. `*saw_something` tells whether any frame held more than
// the backdrop.
kr_status kr_pipeline_run(const kr_frame_source *source, const kr_outputs *outputs,
                          bool *saw_something);

#endif
