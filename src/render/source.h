// Where a job's frames come from: a shot, a comparison, live play, a sequence, or stored frames.
#ifndef KR_RENDER_SOURCE_H
#define KR_RENDER_SOURCE_H

#include "output/sink.h"
#include "render/renderer.h"

// One frame while it is being made. Its pixels are kept for the next.
typedef struct {
    size_t position; // among the chosen frames
    KR_ARRAY(kr_drawing) drawings;
    size_t drawing_count; // of those, that this frame uses
    kr_frame composed;    // for a source to fill, if the frame is not just one drawing
    const kr_frame *result;
} kr_frame_work;

// Has the shot drawn at that time, as the frame's next drawing.
void kr_frame_work_add(kr_frame_work *work, const kr_renderer *renderer, kr_shot_time instant);
// Makes `composed` a frame of bytes of that size, whose pixels may be anything.
void kr_frame_work_make_canvas(kr_frame_work *work, const kr_film_format *film);

// Each function is given `context`, and reports an error if it fails. Any may be NULL.
typedef struct {
    void *context;
    kr_film_format format;
    char fingerprint[KR_DIGEST_DIGITS + 1]; // of all that decides the film's pixels
    // It ends when `get_ready` says so, and makes one frame at a time, so that input shows at once.
    bool is_live;

    // Before anything is written: builds renderers, and warns of what can be foreseen.
    kr_status (*open)(void *context);
    // A source that changes as it plays, by loading or simulating, does so in `get_ready`. That is
    // called for a frame of which `is_ready` says false, on the job's first thread, while no other
    // frame is between `prepare` and `compose`. `is_ready` must be quick.
    bool (*is_ready)(const void *context, size_t position);
    kr_status (*get_ready)(void *context, size_t position, bool *has_ended);

    // Threads may call these three for different frames at once.
    // Fills the stamp's `content`, in a source whose frames can move to other numbers.
    void (*identify)(const void *context, size_t position, kr_stamp *stamp);
    // Adds the frame's drawings.
    void (*prepare)(void *context, kr_frame_work *work);
    // Once they are drawn: sets `result`, which is the first drawing until then.
    kr_status (*compose)(void *context, kr_frame_work *work);

    // After the last frame, if none showed more than the backdrop.
    void (*warn_of_empty_view)(void *context);
} kr_frame_source;

#endif
