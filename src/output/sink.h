// One output of a job, and the functions that write its kind: pictures, a contact sheet or a video.
#ifndef KR_OUTPUT_SINK_H
#define KR_OUTPUT_SINK_H

#include "output/formats.h"
#include "output/pattern.h"
#include "output/run.h"
#include "output/stamp.h"

// What the outputs are told of the film before its first frame.
typedef struct {
    int width, height;
    bool has_alpha;
    unsigned backdrop;           // 0xRRGGBB; see kr_picture_part_from_backdrop
    const kr_sound_list *sounds; // besides the option "audio"; may be NULL
} kr_film_format;

typedef struct kr_sink kr_sink;

typedef struct {
    char *path; // as given
    kr_pattern pattern;
    const kr_output_format *format;
    const kr_sink *sink;
    const kr_run *run;
    void *state; // the sink's
} kr_output;

// A finished frame on its way to the outputs.
typedef struct {
    const kr_frame *frame;
    size_t position; // among the chosen frames
    kr_stamp stamp;
    kr_png_encoder *png; // the calling thread's
} kr_delivery;

// All but `open` may be NULL.
struct kr_sink {
    // Refuses, before any frame is rendered, what could not be written.
    kr_status (*open)(kr_output *output, const kr_film_format *film);
    // Threads may save different frames at once, in any order. `*saved` is for `append`.
    bool (*save)(const kr_output *output, const kr_delivery *delivery, void **saved);
    // Takes each frame in order, from one thread at a time, and takes over `saved`.
    bool (*append)(const kr_output *output, const kr_frame *frame, void *saved);
    // Frees what was saved and will never be appended.
    void (*drop)(void *saved);
    // Makes the output whole, or reports why it is not.
    bool (*finish)(const kr_output *output);
    // An unfinished output leaves nothing half written.
    void (*close)(kr_output *output);
};

extern const kr_sink kr_picture_sink, kr_sheet_sink, kr_video_sink;

// The file of the chosen frame at that position. The caller frees it.
static inline char *kr_output_path_at(const kr_output *output, size_t position) {
    return kr_pattern_path(&output->pattern, kr_timeline_frame(output->run->timeline, position));
}

// Whether its first file could be written.
kr_status kr_output_try_writing(const kr_output *output);

#endif
