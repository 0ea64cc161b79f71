// Bounding volume hierarchies with eight children a node, laid out for vector tests.
#ifndef KR_GEOM_BVH_H
#define KR_GEOM_BVH_H

#include "geom/bounds.h"

#include <stddef.h>
#include <stdint.h>

enum {
    KR_BVH_WIDTH = 8,
    KR_BVH_MOST_LEVELS = 80,
    KR_BVH_STACK_SIZE = KR_BVH_MOST_LEVELS * (KR_BVH_WIDTH - 1) + 1
};

// The fourth numbers pad each corner to a vector.
typedef struct {
    float low[4], high[4];
} kr_bvh_box;

typedef struct {
    uint32_t first; // a node's index, or a leaf's first position in `order`
    uint32_t count; // 0 for a node
} kr_bvh_link;

// Unused children come last, and link to the root.
static inline bool kr_bvh_link_is_unused(kr_bvh_link link) {
    return link.first == 0 && link.count == 0;
}

typedef struct {
    float planes[2][3][KR_BVH_WIDTH]; // [low, high][axis][child]; unused children are inside out
    kr_bvh_link children[KR_BVH_WIDTH];
} kr_bvh_node;

typedef struct {
    kr_bvh_node *nodes; // the root is first
    size_t node_count;
    uint32_t *order; // indices of the boxes, leaf by leaf
} kr_bvh;

// Rounded outwards, with a margin for the rounding in ray tests.
kr_bvh_box kr_bvh_box_around(kr_bounds bounds);

// The result depends on the boxes alone. A leaf holds at most `leaf_size` of them.
kr_bvh kr_bvh_build(const kr_bvh_box *boxes, size_t count, size_t leaf_size);
void kr_bvh_release(kr_bvh *bvh);

// Calls `visit` with every box in the leaves that the whole line touches, in a fixed order.
void kr_bvh_visit_line(const kr_bvh *bvh, kr_ray line, void (*visit)(uint32_t box, void *context),
                       void *context);

#endif
