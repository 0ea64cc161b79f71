// Motion capture: a skeleton and its clip, which can be fitted to a scene's own joints.
#ifndef KR_SCENE_CAPTURE_H
#define KR_SCENE_CAPTURE_H

#include "scene/scene.h"

typedef struct {
    int32_t parent; // comes earlier; KR_NONE for a root
    kr_vec3 offset; // from the parent, at rest. A root's is its height when standing
    kr_vec3 tip;    // where a last bone ends, or zero
} kr_bone;

typedef struct {
    kr_bone *bones; // one for each track
    kr_clip clip;   // rotations, and moves away from the offsets
} kr_capture;

void kr_capture_release(kr_capture *capture);

// Fills `world`, which has a matrix for each bone.
void kr_capture_pose(const kr_capture *capture, size_t key, kr_affine *world);

// Rewrites the keys of the scene's clip, so that the joints which it names move as the bones do,
// whatever their size and their pose at rest. `bones` gives the bone of each of its tracks.
void kr_capture_retarget(const kr_capture *capture, const uint32_t *bones, kr_scene *scene,
                         uint32_t clip);

#endif
