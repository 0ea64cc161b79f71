// Puts a scene's shapes into a snapshot.
#ifndef KR_SHOT_PLACING_H
#define KR_SHOT_PLACING_H

#include "scene/scene.h"

// `world` is by node; nothing is drawn under a singular matrix.
void kr_place_shapes(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world);

#endif
