// A film that streams in real time, under cues that arrive on standard input.
#ifndef KR_BATCH_LIVE_H
#define KR_BATCH_LIVE_H

#include "batch/outputs.h"
#include "batch/renderer.h"

// Whether the options suit a film whose length nobody knows yet.
bool kr_live_check(kr_project *project);

// In place of kr_pipeline_run. It draws one frame at a time, so that a cue shows in the next.
kr_status kr_live_run(kr_renderer *renderer, const kr_outputs *outputs, size_t threads,
                      kr_observer observer);

#endif
