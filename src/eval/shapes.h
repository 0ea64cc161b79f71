// Puts a scene's shapes into a snapshot.
#ifndef KR_EVAL_SHAPES_H
#define KR_EVAL_SHAPES_H

#include "scene/scene.h"

// `world` is by node; nothing is drawn under a singular matrix.
void kr_evaluate_shapes(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world);

#endif
