// Everything that decides a film, evaluated at one time into a snapshot.
#ifndef KR_SHOT_SHOT_H
#define KR_SHOT_SHOT_H

#include "shot/camera.h"
#include "sim/bake.h"

// A copy with another rig of the same scene is a shot too; only the original is released.
typedef struct {
    const kr_rig *rig; // borrowed
    kr_bake *bake;     // of that rig; borrowed. NULL to draw no particles or springs
    kr_camera_defaults defaults;
    kr_vec3 background;
    kr_sky sky;
    int32_t only_camera; // among the script's, whatever its cuts; or KR_NONE
    KR_ARRAY(kr_moving_camera) cameras;
} kr_shot;

// Once the fields before `cameras` are set.
void kr_shot_prepare_cameras(kr_shot *shot);
void kr_shot_release(kr_shot *shot);

// Pure functions of the shot and the time; any thread may call them.
kr_camera kr_shot_camera(const kr_shot *shot, double seconds);
// The caller releases it.
kr_snapshot kr_shot_evaluate(const kr_shot *shot, double seconds);

// Likewise, for an instant within a frame's exposure. A cut never falls inside one.
kr_snapshot kr_shot_evaluate_moment(const kr_shot *shot, double frame_seconds, double seconds);

#endif
