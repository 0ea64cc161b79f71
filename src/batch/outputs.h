// The files that a render writes.
#ifndef KR_BATCH_OUTPUTS_H
#define KR_BATCH_OUTPUTS_H

#include "batch/pattern.h"
#include "batch/project.h"
#include "media/still.h"
#include "media/video.h"

typedef struct {
    char *label; // the path as given
    bool is_video;
    kr_video *video;
    kr_still_format format;
    kr_pattern pattern;
} kr_output;

typedef struct {
    KR_ARRAY(kr_output) all;
    kr_project *project;
} kr_outputs;

// Whether each path is a single picture's.
bool kr_outputs_are_stills(const kr_text_list *paths);

// Decides on the outputs, and touches no file. Release them even on failure.
kr_status kr_outputs_plan(kr_outputs *outputs, kr_project *project);
// Refuses, before any frame is rendered, what could not be written.
kr_status kr_outputs_open(kr_outputs *outputs);

// Writes a frame's picture files. Threads may save different frames at once.
bool kr_outputs_save(const kr_outputs *outputs, size_t frame, const kr_picture *picture,
                     kr_png_encoder *png);
// Adds the next frame to the videos.
bool kr_outputs_append(const kr_outputs *outputs, const kr_picture *picture);
bool kr_outputs_finish(const kr_outputs *outputs, kr_observer observer);

void kr_outputs_release(kr_outputs *outputs);

#endif
