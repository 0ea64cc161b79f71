// A script's camera over time.
#ifndef KR_EVAL_CAMERA_H
#define KR_EVAL_CAMERA_H

#include "anim/rig.h"
#include "curve/path.h"

// What a camera takes for all that its subject leaves unsaid.
typedef struct {
    kr_camera view; // the scene's
    kr_vec3 centre; // of what there is to see
    double film_seconds;
    const kr_mounted_camera *model_camera; // gives `view` its pose and lens at each time; or NULL
} kr_camera_defaults;

typedef struct {
    const kr_subject *subject; // borrowed
    kr_camera_defaults defaults;
    kr_path path;
    KR_ARRAY(kr_vec3) ups; // from the path's start to its end, evenly spaced in time
} kr_moving_camera;

kr_moving_camera kr_moving_camera_create(const kr_rig *rig, const kr_subject *subject,
                                         kr_camera_defaults defaults);
void kr_moving_camera_release(kr_moving_camera *camera);

kr_camera kr_moving_camera_at(const kr_moving_camera *camera, const kr_rig *rig, double seconds);

#endif
