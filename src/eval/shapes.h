// Puts a scene's shapes into a snapshot.
#ifndef KR_EVAL_SHAPES_H
#define KR_EVAL_SHAPES_H

#include "scene/scene.h"

// `world` is by node; nothing is drawn under a singular matrix.
void kr_evaluate_shapes(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world);

// The shapes on one node and below it, to be drawn many times over, as particles do.
typedef struct {
    kr_scene rigid; // a shallow copy of the scene, with just those of the shapes that are rigid
    uint32_t first;
    const kr_affine *world;     // borrowed
    kr_affine *carried;         // room for one copy's world matrices
    KR_ARRAY(kr_body) deformed; // once, for all the copies
} kr_copyable_part;

kr_copyable_part kr_copyable_part_create(kr_snapshot *snapshot, const kr_scene *scene,
                                         uint32_t first, const kr_affine *world);
// Adds a copy under that map.
void kr_copyable_part_add(kr_snapshot *snapshot, const kr_copyable_part *part, kr_affine map);
void kr_copyable_part_release(kr_copyable_part *part);

#endif
