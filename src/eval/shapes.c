#include "eval/shapes.h"

#include "base/limits.h"

// A joint can blend to a singular matrix; what hangs on it is not drawn at that instant.
static bool is_drawable(const kr_affine *frame) {
    return !kr_mat3_is_singular(frame->linear) && kr_affine_is_within(frame, KR_MAX_MAGNITUDE);
}

static void place_solids(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    int32_t tree = KR_NO_CSG;
    for (size_t i = 0; i < scene->solids.count; i++) {
        const kr_module_solid *own = &scene->solids.items[i];
        kr_solid solid = kr_solid_transform(&world[own->node], own->solid);
        if (!is_drawable(&solid.frame)) {
            continue;
        }
        snapshot->bounds = kr_bounds_join(snapshot->bounds, kr_solid_bounds(&solid));
        if (own->csg == KR_NO_CSG) {
            KR_PUSH(snapshot->solids, solid);
            continue;
        }
        if (tree != scene->csg_roots.items[own->csg]) {
            tree = scene->csg_roots.items[own->csg];
            KR_PUSH(snapshot->csg_trees, (kr_csg_range){snapshot->csg_leaves.count, 0});
        }
        KR_LAST(snapshot->csg_trees).count++;
        KR_PUSH(snapshot->csg_leaves, (kr_csg_leaf){solid, own->csg});
    }
}

static void place_bodies(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    for (size_t i = 0; i < scene->bodies.count; i++) {
        uint32_t node = scene->bodies.items[i].node;
        kr_body body = scene->bodies.items[i].body;
        body.frame = kr_affine_compose(world[node], body.frame);
        if (scene->nodes.items[node].flattened && body.kind == KR_BODY_MESH &&
            kr_mat3_norm(body.frame.linear) > 0) {
            KR_PUSH(snapshot->own_meshes,
                    kr_mesh_flatten(&scene->assets.meshes.items[body.index], &body.frame));
            body.kind = KR_BODY_OWN_MESH;
            body.index = (uint32_t)snapshot->own_meshes.count - 1;
        }
        if (is_drawable(&body.frame)) {
            kr_bounds own = kr_snapshot_body_bounds(snapshot, &body);
            snapshot->bounds =
                kr_bounds_join(snapshot->bounds, kr_bounds_transform(&body.frame, own));
            KR_PUSH(snapshot->bodies, body);
        }
    }
}

void kr_evaluate_shapes(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    place_solids(snapshot, scene, world);
    place_bodies(snapshot, scene, world);
}
