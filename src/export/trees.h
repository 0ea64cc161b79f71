// Writes the scene's CSG trees: as set operations where the courses can draw those, or as
// triangles.
#ifndef KR_EXPORT_TREES_H
#define KR_EXPORT_TREES_H

#include "export/csg_mesh.h"
#include "export/document.h"
#include "export/joints.h"

// The leaves of one tree, among the scene's solids.
typedef struct {
    size_t first, count;
    uint32_t node;      // the innermost that all of them hang on
    bool needs_nothing; // it is only a union of opaque solids, which look the same apart
    bool moves_within;
} kr_export_tree;

typedef struct {
    const kr_scene *scene;
    const kr_export_joints *joints;
    KR_ARRAY(kr_export_tree) trees;
    kr_csg_mesher mesher;
    // By CSG node, then by solid: the children of each node, as lists that end with KR_NONE.
    int32_t *first_children, *next_siblings;
    bool froze_a_tree, mixes_with_joints;
} kr_export_trees;

kr_export_trees kr_export_trees_create(const kr_scene *scene, const kr_material *materials,
                                       const kr_export_joints *joints);
void kr_export_trees_release(kr_export_trees *trees);

// In the space of its node. False if meshing passes its limit.
bool kr_export_write_tree(kr_export_trees *trees, const kr_export_tree *tree,
                          kr_document *document);

// Opens the node's fixed matrix, and its joint if it is one.
void kr_export_open_node(kr_document *document, const kr_scene *scene,
                         const kr_export_joints *joints, uint32_t node);

#endif
