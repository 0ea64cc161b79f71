#include "geom/csg.h"

#include "base/memory.h"

// Crossings closer than this share of the tree's size are one event, so that a face cut by a
// coincident face leaves no skin.
#define COINCIDENT 1e-9

enum { SHORT_SORT = 24 };

kr_csg kr_csg_prepare(const kr_csg_node *nodes, const kr_csg_leaf *leaves, size_t leaf_count,
                      const kr_affine *map) {
    kr_csg csg = {.nodes = nodes,
                  .leaves = KR_NEW(kr_csg_leaf, leaf_count),
                  .inverses = KR_NEW(kr_affine, leaf_count),
                  .leaf_count = leaf_count,
                  .bounds = kr_bounds_empty()};
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, leaf_count);
    for (size_t i = 0; i < leaf_count; i++) {
        csg.leaves[i] = (kr_csg_leaf){kr_solid_transform(map, leaves[i].solid), leaves[i].parent};
        csg.inverses[i] = kr_affine_inverse(csg.leaves[i].solid.frame);
        kr_bounds bounds = kr_solid_bounds(&csg.leaves[i].solid);
        boxes[i] = kr_bvh_box_around(bounds);
        csg.bounds = kr_bounds_join(csg.bounds, bounds);
    }
    csg.bvh = kr_bvh_build(boxes, leaf_count, 1);
    free(boxes);
    return csg;
}

void kr_csg_release(kr_csg *csg) {
    free(csg->leaves);
    free(csg->inverses);
    kr_bvh_release(&csg->bvh);
}

kr_csg_scratch kr_csg_scratch_create(size_t node_count, size_t leaf_count) {
    return (kr_csg_scratch){KR_NEW(kr_csg_crossing, leaf_count * KR_MOST_CROSSINGS),
                            kr_allocate(node_count, 2 * sizeof(int32_t))};
}

void kr_csg_scratch_release(kr_csg_scratch *scratch) {
    free(scratch->crossings);
    free(scratch->children_inside);
}

typedef struct {
    const kr_csg *csg;
    kr_ray line;
    kr_csg_crossing *crossings;
    size_t count;
} gathering;

static void gather_leaf(uint32_t leaf, void *context) {
    gathering *g = context;
    kr_crossing crossings[KR_MOST_CROSSINGS];
    kr_ray local = kr_ray_transform(&g->csg->inverses[leaf], g->line);
    int count = kr_solid_cross(&g->csg->leaves[leaf].solid, local, crossings);
    for (int i = 0; i < count; i++) {
        g->crossings[g->count++] = (kr_csg_crossing){crossings[i], leaf, i % 2 == 0, false};
    }
}

static int compare_crossings(const void *left, const void *right) {
    const kr_csg_crossing *a = left;
    const kr_csg_crossing *b = right;
    if (a->at.distance != b->at.distance) {
        return a->at.distance < b->at.distance ? -1 : 1;
    }
    if (a->leaf != b->leaf) {
        return a->leaf < b->leaf ? -1 : 1;
    }
    return b->enters_leaf - a->enters_leaf;
}

static void sort_crossings(kr_csg_crossing *crossings, size_t count) {
    if (count > SHORT_SORT) {
        qsort(crossings, count, sizeof *crossings, compare_crossings);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        kr_csg_crossing moved = crossings[i];
        size_t slot = i;
        for (; slot > 0 && compare_crossings(&moved, &crossings[slot - 1]) < 0; slot--) {
            crossings[slot] = crossings[slot - 1];
        }
        crossings[slot] = moved;
    }
}

// Passes a leaf's change up the tree. Returns whether it reached the root.
static bool changes_root(const kr_csg *csg, kr_csg_crossing crossing, kr_csg_scratch *scratch) {
    bool entering = crossing.enters_leaf;
    bool subtracted = false;
    for (int32_t index = csg->leaves[crossing.leaf].parent; index != KR_NO_CSG;) {
        const kr_csg_node *node = &csg->nodes[index];
        int32_t *inside = scratch->children_inside[index];
        bool before = inside[0] >= node->needed && inside[1] == 0;
        inside[subtracted] += entering ? 1 : -1;
        entering = inside[0] >= node->needed && inside[1] == 0;
        if (entering == before) {
            return false;
        }
        subtracted = node->subtracted;
        index = node->parent;
    }
    return true;
}

size_t kr_csg_cross(const kr_csg *csg, kr_ray line, kr_csg_scratch *scratch) {
    gathering all = {csg, line, scratch->crossings, 0};
    kr_bvh_visit_line(&csg->bvh, line, gather_leaf, &all);
    sort_crossings(all.crossings, all.count);
    double tolerance = COINCIDENT * kr_bounds_radius(csg->bounds) / kr_vec3_length(line.direction);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++) {
        kr_csg_crossing crossing = all.crossings[i];
        if (!changes_root(csg, crossing, scratch)) {
            continue;
        }
        if (kept > 0 && crossing.at.distance - all.crossings[kept - 1].at.distance <= tolerance) {
            kept--; // it undoes the last one
        } else {
            crossing.enters_whole = kept % 2 == 0;
            all.crossings[kept++] = crossing;
        }
    }
    return kept;
}

void kr_csg_tabulate(const kr_csg *csg, kr_csg_scratch *scratch, uint32_t *table) {
    uint32_t count = 1U << csg->leaf_count;
    uint32_t holding = 0;
    uint32_t inside = 0;
    for (uint32_t step = 1; step <= count; step++) { // a Gray code, which ends where it began
        uint32_t leaf = (uint32_t)__builtin_ctz(step) - (step == count);
        holding ^= 1U << leaf;
        inside ^= changes_root(
            csg, (kr_csg_crossing){.leaf = leaf, .enters_leaf = holding >> leaf & 1}, scratch);
        table[holding / 32] |= inside << holding % 32;
    }
}
