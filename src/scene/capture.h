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

// Makes the keys, which hold whole translations, moves away from the offsets. First it mends
// offsets that position channels replace, and stands each root on the floor.
void kr_capture_settle(kr_capture *capture);
// Turns a settled capture as a whole.
void kr_capture_turn(kr_capture *capture, kr_mat3 turn);

// Fills `world`, which has a matrix for each bone.
void kr_capture_pose(const kr_capture *capture, size_t key, kr_affine *world);

// Rewrites the keys of the scene's clip, so that the joints which it names move as the bones do,
// whatever their size and their pose at rest. `bones` gives the bone of each of its tracks; if it
// is NULL they are the capture's own, and may even share its keys.
void kr_capture_retarget(const kr_capture *capture, const uint32_t *bones, kr_scene *scene,
                         uint32_t clip);

#endif
