// Constructive solid geometry: trees of set operations with solids for leaves.
#ifndef KR_GEOM_CSG_H
#define KR_GEOM_CSG_H

#include "geom/bvh.h"
#include "geom/solid.h"

enum { KR_NO_CSG = -1 };

// One rule covers union, intersection and difference: a point is inside a node if it is inside
// `needed` of the children that are not subtracted, and inside none that is.
typedef struct {
    int32_t parent; // comes earlier in the array; KR_NO_CSG for a root
    int32_t needed;
    bool subtracted;
    bool is_cutting; // an intersection or a difference
} kr_csg_node;

// Whether the node, which may be KR_NO_CSG, or one above it is subtracted.
static inline bool kr_csg_is_subtracted(const kr_csg_node *nodes, int32_t node) {
    while (node != KR_NO_CSG && !nodes[node].subtracted) {
        node = nodes[node].parent;
    }
    return node != KR_NO_CSG;
}

typedef struct {
    kr_solid solid;
    int32_t parent;
} kr_csg_leaf;

// One tree, ready for ray queries.
typedef struct {
    const kr_csg_node *nodes; // borrowed
    kr_csg_leaf *leaves;
    kr_affine *inverses; // of the leaves' frames
    size_t leaf_count;
    kr_bvh bvh;
    kr_bounds bounds;
} kr_csg;

// Copies the leaves under `map`. They must share a root and have regular frames.
kr_csg kr_csg_prepare(const kr_csg_node *nodes, const kr_csg_leaf *leaves, size_t leaf_count,
                      const kr_affine *map);
void kr_csg_release(kr_csg *csg);

typedef struct {
    kr_crossing at;
    uint32_t leaf;
    bool enters_leaf;
    bool enters_whole; // differs from enters_leaf where the leaf's normal is to be flipped
} kr_csg_crossing;

// One thread's working memory, for any tree within the sizes it was made for.
typedef struct {
    kr_csg_crossing *crossings;
    int32_t (*children_inside)[2]; // by node: kept, subtracted. All zero between queries
} kr_csg_scratch;

kr_csg_scratch kr_csg_scratch_create(size_t node_count, size_t leaf_count);
void kr_csg_scratch_release(kr_csg_scratch *scratch);

// Leaves the whole line's crossings in scratch->crossings, in rising order; returns their count.
size_t kr_csg_cross(const kr_csg *csg, kr_ray line, kr_csg_scratch *scratch);

// For a tree of a few leaves. Sets bit i of the zeroed table if a point is inside the tree when it
// is inside just the leaves whose bits are in i.
void kr_csg_tabulate(const kr_csg *csg, kr_csg_scratch *scratch, uint32_t *table);

#endif
