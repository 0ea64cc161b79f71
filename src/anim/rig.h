// A scene's motion, prepared for one factor and spline. Any thread may pose it.
#ifndef KR_ANIM_RIG_H
#define KR_ANIM_RIG_H

#include "anim/rig_data.h"

// Call kr_rig_place_actors before posing it.
kr_rig kr_rig_create(const kr_scene *scene, const kr_script *script, kr_motion_settings settings);
// Before the scene's release.
void kr_rig_release(kr_rig *rig);

// After the scene's script has changed.
void kr_rig_reread_script(kr_rig *rig);

// A copy for posing the moments of one frame's shutter. A model's clip that jumps back at its end
// stays in the lap that holds the frame's own time, so the jump is not blurred. Do not release it.
static inline kr_rig kr_rig_for_frame(const kr_rig *rig, double frame_seconds) {
    kr_rig copy = *rig;
    copy.frame_seconds = frame_seconds;
    return copy;
}

// The rest is in pose.c.

// A joint's key: its matrix within its node's offset, before any constraint.
kr_affine kr_rig_sample(const kr_rig *rig, uint32_t node, double seconds);
// Likewise, of its looping clip alone.
kr_affine kr_rig_sample_clip(const kr_rig *rig, uint32_t node, kr_wrap wrap, double seconds);

// The world matrix of each of the scene's nodes. The caller frees them.
kr_affine *kr_rig_pose(const kr_rig *rig, double seconds);
kr_affine kr_rig_pose_node(const kr_rig *rig, uint32_t node, double seconds);
// Of just these nodes.
void kr_rig_pose_nodes(const kr_rig *rig, const uint32_t *nodes, size_t count, double seconds,
                       kr_affine *world);
// The frame in which a node's key acts, before any constraint.
kr_affine kr_rig_pose_socket(const kr_rig *rig, uint32_t node, double seconds);

bool kr_rig_shows(const kr_rig *rig, uint32_t node, double seconds);
// By node: whether it or a joint above it is hidden. The caller frees it.
bool *kr_rig_find_hidden(const kr_rig *rig, double seconds);

#endif
