// Gathers the shapes that move together in a prototype into assets, once for all its instances.
#ifndef KR_SCENE_RIGID_H
#define KR_SCENE_RIGID_H

#include "scene/scene.h"

typedef struct {
    KR_ARRAY(kr_scene_body) bodies; // their nodes are the prototype's
    KR_ARRAY(uint32_t) loose;       // the prototype's solids that are in no cluster
    size_t *shape_counts;           // by the prototype's node
} kr_rigid_parts;

// The prototype's materials must be numbered as in the scene. `uses` is its number of instances.
kr_rigid_parts kr_rigid_gather(const kr_prototype *prototype, double uses, kr_assets *assets);
void kr_rigid_release(kr_rigid_parts *parts);

#endif
