// The files that a render writes.
#ifndef KR_BATCH_OUTPUTS_H
#define KR_BATCH_OUTPUTS_H

#include "batch/pattern.h"
#include "batch/stamp.h"
#include "media/sheet.h"
#include "media/still.h"
#include "media/video.h"

typedef enum { KR_OUTPUT_PICTURES, KR_OUTPUT_SHEET, KR_OUTPUT_VIDEO } kr_output_kind;

typedef struct {
    char *label; // the path as given
    kr_output_kind kind;
    int format; // a kr_still_format, or a kr_video_format
    kr_pattern pattern;
    kr_sheet sheet;
    kr_video *video;
} kr_output;

typedef struct {
    KR_ARRAY(kr_output) all;
    kr_project *project;
    kr_stamp stamp;
    const kr_output *resumed; // where --resume looks; NULL without it
} kr_outputs;

// What --resume found of a frame.
typedef enum { KR_FRAME_ABSENT, KR_FRAME_CURRENT, KR_FRAME_OF_OTHER_LENGTH } kr_frame_state;

// output_plan.c
bool kr_output_path_is_video(const char *path);
// Whether each path is a single picture's.
bool kr_outputs_are_stills(const kr_text_list *paths);
// Decides on the outputs, and touches no file. Release them even on failure.
kr_status kr_outputs_plan(kr_outputs *outputs, kr_project *project);
void kr_outputs_release(kr_outputs *outputs);

// Refuses, before any frame is rendered, what could not be written.
kr_status kr_outputs_open(kr_outputs *outputs);

// In these two, `position` counts the chosen frames, and threads may work on different ones at
// once. Replaces the picture with the frame from an earlier run, if that is whole and current.
kr_frame_state kr_outputs_recall(const kr_outputs *outputs, size_t position, kr_picture *picture);
bool kr_outputs_save(const kr_outputs *outputs, size_t position, const kr_picture *picture,
                     kr_frame_state state, kr_png_encoder *png);

// Adds the next frame to the videos.
bool kr_outputs_append(const kr_outputs *outputs, const kr_picture *picture);
bool kr_outputs_finish(const kr_outputs *outputs, kr_observer observer);
// A failure to write is the input's, if a video's sound proved damaged. Other statuses pass.
kr_status kr_outputs_blame(const kr_outputs *outputs, kr_status status);

#endif
