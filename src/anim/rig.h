// A scene's clips, encoded for one factor and spline. Any thread may pose it.
#ifndef KR_ANIM_RIG_H
#define KR_ANIM_RIG_H

#include "anim/factor.h"
#include "anim/player.h"
#include "scene/scene.h"

typedef struct {
    kr_curve curve;
    double *times;
    kr_factored_key *keys; // [track * key count + key]
} kr_rig_clip;

typedef struct {
    const kr_scene *scene; // borrowed
    kr_motion_settings settings;
    kr_rig_clip *clips; // as the scene's
    kr_player player;
} kr_rig;

kr_rig kr_rig_create(const kr_scene *scene, kr_motion_settings settings);
// Before the scene's release.
void kr_rig_release(kr_rig *rig);

// After the scene's script has changed.
void kr_rig_reread_script(kr_rig *rig);

// A joint's local matrix.
kr_affine kr_rig_sample(const kr_rig *rig, kr_binding binding, double seconds);

// The world matrix of each of the scene's nodes. The caller frees them.
kr_affine *kr_rig_pose(const kr_rig *rig, double seconds);
kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds);

// By node: whether it or a joint above it is hidden. The caller frees it.
bool *kr_rig_find_hidden(const kr_rig *rig, double seconds);

#endif
