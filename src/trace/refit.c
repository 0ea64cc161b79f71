// Fits an asset's BVH to a deformed copy of its mesh. The tree keeps its shape and only its boxes
// change, which takes one pass over the triangles.
// Wald, Boulos and Shirley, "Ray Tracing Deformable Scenes Using Dynamic Bounding Volume
// Hierarchies" (2007).
#include "trace/kernel/lanes.h"
#include "trace/prepared.h"

#include <assert.h>

_Static_assert(LANES == 4, "a vector holds a point, or one axis of four");

// As kr_bvh_box_around gives, and more for rounding in floats.
#define MARGIN 0x1p-20F

typedef struct {
    floats low, high;
} box;

static box empty_box(void) {
    return (box){splat(INFINITY), splat(-INFINITY)};
}

// Fills the leaf, and returns its bounds. `order` has an item for each slot, used or not.
static box refit_leaf(kr_trace_triangles *leaf, const kr_mesh *mesh, const uint32_t *order,
                      uint32_t count) {
    box bounds = empty_box();
    for (uint32_t first = 0; first < KR_BVH_WIDTH; first += LANES) {
        const float *rows[3][LANES];
#pragma GCC unroll 4
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const kr_triangle *triangle =
                &mesh->triangles[order[first + lane < count ? first + lane : 0]];
            leaf->materials[first + lane] = triangle->material;
#pragma GCC unroll 3
            for (int k = 0; k < 3; k++) {
                rows[k][lane] = (const float *)&mesh->vertices[triangle->corners[k]];
                floats point = load_floats(rows[k][lane]);
                bounds = (box){minimum(point, bounds.low), maximum(point, bounds.high)};
            }
        }
        mask unused = lane_numbers() + (int32_t)first >= (int32_t)count;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            floats columns[4];
            load_columns(rows[k], 0, columns);
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                floats values = spoil(unused, columns[axis]);
                memcpy(&leaf->corners[k][axis][first], &values, sizeof values);
            }
        }
    }
    floats margin = MARGIN * maximum(magnitude(bounds.low), magnitude(bounds.high));
    return (box){bounds.low - margin, bounds.high + margin};
}

// Returns the node's bounds.
static box refit_node(kr_trace_group *group, uint32_t index) {
    const kr_bvh_node *rest = &group->rest->bvh.nodes[index];
    kr_bvh_node *node = &group->bvh.nodes[index];
    box all = empty_box();
    for (int i = 0; i < KR_BVH_WIDTH; i++) {
        kr_bvh_link link = node->children[i] = rest->children[i];
        box own = empty_box();
        if (link.count > 0) {
            own = refit_leaf(&group->leaves[link.first / KR_BVH_WIDTH], group->mesh,
                             group->bvh.order + link.first, link.count);
        } else if (!kr_bvh_link_is_unused(link)) {
            own = refit_node(group, link.first);
        }
        for (int axis = 0; axis < 3; axis++) {
            node->planes[0][axis][i] = own.low[axis];
            node->planes[1][axis][i] = own.high[axis];
        }
        all = (box){minimum(own.low, all.low), maximum(own.high, all.high)};
    }
    return all;
}

kr_trace_group kr_trace_group_refit(const kr_trace_group *rest, const kr_mesh *mesh) {
    assert(mesh->triangles == rest->mesh->triangles);
    kr_trace_group group = *rest;
    group.mesh = mesh;
    group.rest = rest;
    group.bvh.nodes = kr_allocate_aligned(group.bvh.node_count, sizeof(kr_bvh_node));
    group.leaves = kr_allocate_aligned(group.leaf_count, sizeof(kr_trace_triangles));
    refit_node(&group, 0);
    return group;
}
