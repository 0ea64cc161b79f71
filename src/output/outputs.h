// All the files that a job writes its frames to.
#ifndef KR_OUTPUT_OUTPUTS_H
#define KR_OUTPUT_OUTPUTS_H

#include "output/sink.h"

typedef struct {
    KR_ARRAY(kr_output) all;
    const kr_run *run;
    const kr_output *resumed; // where --resume looks; NULL without it
} kr_outputs;

// plan.c

// Decides on the outputs, and touches no file. With no paths and no sheet, they are the default
// ones. Release them even on failure.
kr_status kr_outputs_plan(kr_outputs *outputs, const kr_run *run, kr_text_list paths,
                          const char *sheet_path);
// Whether each path is a single picture's, or each a video's.
bool kr_paths_are_stills(kr_text_list paths);
bool kr_paths_are_videos(kr_text_list paths);

// outputs.c. These call the sinks' functions of the same names.

kr_status kr_outputs_open(kr_outputs *outputs, const kr_film_format *film);
// `saved` has room for a pointer for each output. `skipped` has the frame already, or is NULL.
bool kr_outputs_save(const kr_outputs *outputs, const kr_delivery *delivery,
                     const kr_output *skipped, void **saved);
// These two leave `saved` all NULL.
bool kr_outputs_append(const kr_outputs *outputs, const kr_frame *frame, void **saved);
void kr_outputs_drop(const kr_outputs *outputs, void **saved);
// Then tells the monitor of each.
bool kr_outputs_finish(const kr_outputs *outputs);
void kr_outputs_release(kr_outputs *outputs);

#endif
