// Everything that decides a film, evaluated at one time into a snapshot.
#ifndef KR_SHOT_SHOT_H
#define KR_SHOT_SHOT_H

#include "anim/rig.h"

typedef struct {
    const kr_rig *rig; // borrowed
    kr_camera camera;
    kr_vec3 background;
} kr_shot;

// A pure function of the shot and the time; any thread may call it. The caller releases it.
kr_snapshot kr_shot_evaluate(const kr_shot *shot, double seconds);

#endif
