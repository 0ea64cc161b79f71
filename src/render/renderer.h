// Draws one shot's frames: a backend, and the display step after it.
#ifndef KR_RENDER_RENDERER_H
#define KR_RENDER_RENDERER_H

#include "display/display.h"
#include "load/fingerprint.h"

typedef struct {
    const kr_backend *backend;
    void *state; // the backend's
    kr_draw_settings draw;
    kr_display *display;
    size_t part_count; // of each frame
} kr_renderer;

typedef struct {
    const kr_shot *shot;
    kr_draw_settings draw; // the shot's, or those with another size
    size_t threads;
    kr_log *log;
} kr_renderer_request;

// Destroy it even on failure.
kr_status kr_renderer_create(kr_renderer_request request, kr_renderer **result);
// Takes NULL.
void kr_renderer_destroy(kr_renderer *renderer);

// All that decides the shot's pixels on this machine, but for the time. Fails if the shot asks for
// a denoiser that is not installed.
kr_status kr_renderer_fingerprint(const kr_shot *shot, kr_log *log, kr_fingerprint *fingerprint);

// The Whitted tracer's BVHs of its shot, for a probe; NULL if it has built none.
const kr_tracer *kr_renderer_tracer(const kr_renderer *renderer);

typedef struct {
    const kr_evaluator *evaluator;
    double seconds;
    double speed; // of the shot's time against the film's, which the shutter follows
} kr_shot_time;

// One picture of a shot, while it is being drawn. A zeroed one is empty. It keeps its pixels from
// one use to the next, to save allocating them.
typedef struct {
    const kr_renderer *renderer;
    kr_moments moments;
    void *prepared; // the backend's
    kr_frame frame;
} kr_drawing;

void kr_drawing_prepare(kr_drawing *drawing, const kr_renderer *renderer, kr_shot_time instant);
// Threads may draw different parts at once. These two report an error if they fail.
bool kr_drawing_draw(kr_drawing *drawing, size_t part);
// Once all parts are drawn. Afterwards only its frame is left.
bool kr_drawing_finish(kr_drawing *drawing);
void kr_drawing_release(kr_drawing *drawing);

#endif
