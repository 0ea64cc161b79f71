// Everything that decides a film, evaluated at one time into a snapshot.
#ifndef KR_EVAL_EVALUATOR_H
#define KR_EVAL_EVALUATOR_H

#include "eval/camera.h"
#include "sim/bake.h"

// A copy with another rig of the same scene serves too; only the original is released.
typedef struct {
    const kr_rig *rig; // borrowed
    kr_bake *bake;     // of that rig; borrowed. NULL to draw no particles or springs
    kr_camera_defaults defaults;
    kr_vec3 background;
    kr_sky sky;
    int32_t only_camera; // among the script's, whatever its cuts; or KR_NONE
    KR_ARRAY(kr_moving_camera) cameras;
} kr_evaluator;

void kr_evaluator_release(kr_evaluator *evaluator);

// Pure functions of the evaluator and the time; any thread may call them.
kr_camera kr_evaluate_camera(const kr_evaluator *evaluator, double seconds);
// The caller releases it.
kr_snapshot kr_evaluate(const kr_evaluator *evaluator, double seconds);

// Likewise, for an instant within a frame's exposure. A cut never falls inside one.
kr_snapshot kr_evaluate_moment(const kr_evaluator *evaluator, double frame_seconds, double seconds);

#endif
