#include "advice/thinning.h"

enum {
    MOST_SHAPES = 1024,
    MOST_OWN_TRIANGLES =
        10000,        // a snapshot's own and deformed meshes are prepared anew for each trace
    SIZE_CLASSES = 64 // by halves of the square of the apparent size
};

// 0 for a shape that the camera is in or beside, and higher for those that look smaller.
static int classify(const kr_snapshot *snapshot, const kr_affine *frame) {
    kr_vec3 way = kr_vec3_subtract(frame->translation, snapshot->camera.position);
    double size = kr_mat3_norm(frame->linear); // every shape lies within -1..1 of its frame
    double smallness = kr_vec3_dot(way, way) / (size * size);
    return (int)kr_clamp(logb(smallness), 0, SIZE_CLASSES - 1);
}

static int classify_tree(const kr_snapshot *snapshot, kr_csg_range tree) {
    return classify(snapshot, &snapshot->csg_leaves.items[tree.first].solid.frame);
}

// The last class of which any shape is kept.
static int find_last_class(const kr_snapshot *snapshot) {
    size_t counts[SIZE_CLASSES] = {0};
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        counts[classify(snapshot, &snapshot->solids.items[i].frame)]++;
    }
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        counts[classify(snapshot, &snapshot->bodies.items[i].frame)]++;
    }
    for (size_t i = 0; i < snapshot->csg_trees.count; i++) {
        kr_csg_range tree = snapshot->csg_trees.items[i];
        counts[classify_tree(snapshot, tree)] += tree.count;
    }
    int last = 0;
    for (size_t total = counts[0]; last + 1 < SIZE_CLASSES && total < MOST_SHAPES;) {
        total += counts[++last];
    }
    return last;
}

typedef struct {
    int last_class;
    size_t room; // for shapes of the last class
} selection;

static bool selects(selection *chosen, int size_class, size_t shape_count) {
    if (size_class != chosen->last_class || shape_count > chosen->room) {
        return size_class < chosen->last_class;
    }
    chosen->room -= shape_count;
    return true;
}

static bool has_large_own_meshes(const kr_snapshot *snapshot) {
    size_t count = 0;
    for (size_t i = 0; i < snapshot->own_meshes.count; i++) {
        count += snapshot->own_meshes.items[i].triangle_count;
    }
    for (size_t i = 0; i < snapshot->deformed_meshes.count; i++) {
        count += snapshot->deformed_meshes.items[i].mesh.triangle_count;
    }
    return count > MOST_OWN_TRIANGLES;
}

static void select_shapes(const kr_snapshot *snapshot, bool keeps_own, kr_snapshot *thinned) {
    selection chosen = {find_last_class(snapshot), MOST_SHAPES};
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        const kr_body *body = &snapshot->bodies.items[i];
        bool has_mesh = keeps_own || body->kind == KR_BODY_MESH || body->kind == KR_BODY_CLUSTER;
        if (has_mesh && selects(&chosen, classify(snapshot, &body->frame), 1)) {
            KR_PUSH(thinned->bodies, *body);
        }
    }
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        if (selects(&chosen, classify(snapshot, &snapshot->solids.items[i].frame), 1)) {
            KR_PUSH(thinned->solids, snapshot->solids.items[i]);
        }
    }
    for (size_t i = 0; i < snapshot->csg_trees.count; i++) {
        kr_csg_range tree = snapshot->csg_trees.items[i];
        if (selects(&chosen, classify_tree(snapshot, tree), tree.count)) {
            KR_PUSH(thinned->csg_trees, tree);
        }
    }
}

kr_snapshot kr_thin_snapshot(const kr_snapshot *snapshot) {
    static const kr_snapshot empty = {0};
    kr_snapshot thinned = *snapshot;
    thinned.sprites = empty.sprites;
    thinned.solids = empty.solids;
    thinned.bodies = empty.bodies;
    thinned.csg_trees = empty.csg_trees;
    bool keeps_own = !has_large_own_meshes(snapshot);
    if (!keeps_own) {
        thinned.deformed_meshes = empty.deformed_meshes;
        thinned.own_meshes = empty.own_meshes;
    }
    select_shapes(snapshot, keeps_own, &thinned);
    return thinned;
}

void kr_thinned_snapshot_release(kr_snapshot *thinned) {
    free(thinned->solids.items);
    free(thinned->bodies.items);
    free(thinned->csg_trees.items);
}
