// Gathers the shapes that move together in a module into assets, once for all its instances.
#ifndef KR_SCENE_RIGID_H
#define KR_SCENE_RIGID_H

#include "scene/scene.h"

typedef struct {
    KR_ARRAY(kr_scene_body) bodies; // their nodes are the module's
    KR_ARRAY(uint32_t) loose;       // the module's solids that are in no cluster
    size_t *shape_counts;           // by the module's node
} kr_rigid_parts;

// The module's materials must be numbered as in the scene. `uses` is its number of instances.
kr_rigid_parts kr_rigid_gather(const kr_module *module, double uses, kr_assets *assets);
void kr_rigid_release(kr_rigid_parts *parts);

#endif
