// A CSG tree as triangles, for the dialects and programs that have no set operations.
#ifndef KR_EXPORT_CSG_MESH_H
#define KR_EXPORT_CSG_MESH_H

#include "geom/csg.h"
#include "geom/surface.h"

// Tests of a corner against a plane, or of a box against a box: about five seconds.
#define KR_MAX_CSG_MESHING_WORK 6e9

// Serves all the trees of a scene.
typedef struct {
    const kr_csg_node *nodes;
    kr_csg_scratch scratch;
    double work;
} kr_csg_mesher;

// Adds the tree's skin to an empty surface. False if the work passes its limit.
bool kr_csg_mesh(kr_csg_mesher *mesher, const kr_csg_leaf *leaves, size_t leaf_count,
                 kr_surface *surface);

#endif
