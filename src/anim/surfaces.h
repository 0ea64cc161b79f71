// The shapes that things bump into or stand on, gathered by the joint that they move with.
#ifndef KR_ANIM_SURFACES_H
#define KR_ANIM_SURFACES_H

#include "geom/collider.h"
#include "scene/select.h"

// A zeroed one has none.
typedef struct {
    KR_ARRAY(uint32_t) nodes;
    kr_collider *colliders; // as the nodes, each in its node's space
    size_t most_leaves;     // of any CSG tree
    bool overflows;         // KR_MAX_COLLIDING_SHAPES, so that some are left out
} kr_surfaces;

typedef enum {
    KR_SURFACES_EXACT,
    KR_SURFACES_FACETED // solids become facets, and are taken as uncut by CSG
} kr_surface_form;

// `names` are of joints, with all that hangs on them, and of materials; NULL is the whole scene.
kr_surfaces kr_surfaces_gather(const kr_scene *scene, const kr_joint_links *names,
                               kr_surface_form form);
void kr_surfaces_release(kr_surfaces *surfaces);

// For one thread's sweeps. The caller releases it.
kr_csg_scratch kr_surfaces_make_scratch(const kr_surfaces *surfaces, const kr_scene *scene);

#endif
