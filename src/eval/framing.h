// What is in view over the course of a film. `aspect` is width over height.
#ifndef KR_EVAL_FRAMING_H
#define KR_EVAL_FRAMING_H

#include "base/log.h"
#include "eval/evaluator.h"

typedef struct {
    kr_bounds scene;  // everything, at all times
    kr_bounds action; // what moves, at all times; everything if nothing does
    kr_bounds actor;  // the first actor, about its joint's origin; empty if there is none
} kr_extent;

kr_extent kr_framing_measure(const kr_rig *rig, double film_seconds);

// For a scene without a camera: in front of it, and a little above.
kr_camera kr_framing_default_view(void);

// Moves the view, without turning it, until it just holds the box.
kr_camera kr_framing_fit(kr_camera view, kr_bounds bounds, double aspect);
// The distance from which a ball just fits into the view.
double kr_framing_distance(const kr_camera *view, double radius, double aspect);

// Warns of each actor that is out of the frame at some time from `start` to `end`, unless the
// camera is a shot file's.
void kr_framing_review(const kr_evaluator *evaluator, double aspect, double start, double end,
                       kr_log *log);

#endif
