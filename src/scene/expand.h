// Turns prototypes into a scene, by expanding every instance.
#ifndef KR_SCENE_EXPAND_H
#define KR_SCENE_EXPAND_H

#include "base/log.h"
#include "scene/scene.h"

// Meshes, clusters, single solids and CSG operations, with instances expanded. KR_MAX_PARTS limits
// the instances and joints that they hang on.
enum { KR_MAX_PIECES = 4000000 };

// With instances expanded, since each has vertices and a BVH of its own at every moment.
enum { KR_MAX_DEFORMED_TRIANGLES = 25000000 };

// A prototype comes after all that it includes, so the top-level one is last. Their references and
// bindings must be resolved. Takes over what it keeps; the caller still releases the prototypes.
bool kr_scene_expand(kr_scene *scene, kr_prototype *prototypes, size_t prototype_count,
                     kr_log *log);

#endif
