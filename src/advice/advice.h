// Warnings about pictures that are right by the formats, yet surely not what was wanted. Each
// names its cure.
#ifndef KR_ADVICE_ADVICE_H
#define KR_ADVICE_ADVICE_H

#include "base/log.h"
#include "eval/evaluator.h"
#include "trace/tracer.h"

// The renderers differ in what can go wrong: only `ray` mirrors, and `path` lights both sides.
typedef enum { KR_ADVICE_RAY, KR_ADVICE_GL, KR_ADVICE_PATH } kr_advice_renderer;

typedef struct {
    const kr_evaluator *evaluator; // of a scene whose textures are decoded
    const kr_draw_settings *draw;  // as the frames will be drawn
    kr_advice_renderer renderer;
    double start, end; // seconds of the first and the last frame
    kr_place place;    // where the warnings point: the scene's file
    kr_log *log;
} kr_advice_request;

// For `check`: the view over the whole film, and the two below.
void kr_advice_review(const kr_advice_request *request);

// Traces the first frame very small, and judges it. `tracer` is of the scene's assets, or NULL if
// the renderer has none: then a scene with large meshes is passed over, to keep the job quick.
void kr_advice_judge_picture(const kr_advice_request *request, const kr_tracer *tracer);
// Warns of a scene in which nothing gives light.
void kr_advice_judge_lights(const kr_advice_request *request);

// For a render whose frames all came out in one colour.
void kr_advice_warn_of_empty_view(kr_place place, kr_log *log);

#endif
