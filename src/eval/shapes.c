#include "eval/shapes.h"

#include "base/limits.h"

#include <string.h>

// A joint can blend to a singular matrix; what hangs on it is not drawn at that instant.
static bool is_drawable(const kr_affine *map) {
    return !kr_mat3_is_singular(map->linear) && kr_affine_is_within(map, KR_MAX_MAGNITUDE);
}

static bool is_nothing(const kr_affine *map) {
    return !(kr_mat3_norm(map->linear) > 0);
}

static void add_solids(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    int32_t tree = KR_NO_CSG;
    for (size_t i = 0; i < scene->solids.count; i++) {
        const kr_prototype_solid *own = &scene->solids.items[i];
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

// Returns false if there is nothing to draw.
static bool deform_body(kr_snapshot *snapshot, const kr_scene_body *own, const kr_affine *world,
                        kr_body *body) {
    const kr_mesh *rest = &snapshot->assets->meshes.items[own->body.index];
    kr_mesh *posed = kr_snapshot_add_deformed_mesh(snapshot, own->body.index);
    body->kind = KR_BODY_DEFORMED_MESH;
    body->index = (uint32_t)snapshot->deformed_meshes.count - 1;
    if (kr_deform(own->deformation, &world[own->model_root], rest, posed, &body->frame) &&
        is_drawable(&body->frame)) {
        return true;
    }
    free(posed->vertices);
    free(posed->tangents);
    snapshot->deformed_meshes.count--;
    return false;
}

// Likewise.
static bool pose_body(kr_snapshot *snapshot, const kr_scene *scene, const kr_scene_body *own,
                      const kr_affine *world, kr_body *body) {
    if (own->deformation && !kr_deformation_is_idle(own->deformation, &world[own->model_root])) {
        bool is_hidden = is_nothing(&world[own->model_root + own->deformation->node]);
        return !is_hidden && deform_body(snapshot, own, world, body);
    }
    *body = own->body;
    body->frame = kr_affine_compose(world[own->node], body->frame);
    if (scene->nodes.items[own->node].flattened && body->kind == KR_BODY_MESH &&
        !is_nothing(&body->frame)) {
        KR_PUSH(snapshot->own_meshes,
                kr_mesh_flatten(&scene->assets.meshes.items[body->index], &body->frame));
        body->kind = KR_BODY_OWN_MESH;
        body->index = (uint32_t)snapshot->own_meshes.count - 1;
    }
    return is_drawable(&body->frame);
}

static void add_body(kr_snapshot *snapshot, kr_body body) {
    kr_bounds own = kr_snapshot_body_bounds(snapshot, &body);
    snapshot->bounds = kr_bounds_join(snapshot->bounds, kr_bounds_transform(&body.frame, own));
    KR_PUSH(snapshot->bodies, body);
}

static void add_bodies(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    for (size_t i = 0; i < scene->bodies.count; i++) {
        kr_body body;
        if (pose_body(snapshot, scene, &scene->bodies.items[i], world, &body)) {
            add_body(snapshot, body);
        }
    }
}

void kr_evaluate_shapes(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world) {
    add_solids(snapshot, scene, world);
    add_bodies(snapshot, scene, world);
}

kr_copyable_part kr_copyable_part_create(kr_snapshot *snapshot, const kr_scene *scene,
                                         uint32_t first, const kr_affine *world) {
    uint32_t end = scene->nodes.items[first].end;
    kr_copyable_part part = {*scene, first, world, KR_NEW(kr_affine, end), {0}};
    memset(&part.rigid.solids, 0, sizeof part.rigid.solids);
    memset(&part.rigid.bodies, 0, sizeof part.rigid.bodies);
    for (size_t i = 0; i < scene->solids.count; i++) {
        if (scene->solids.items[i].node >= first && scene->solids.items[i].node < end) {
            KR_PUSH(part.rigid.solids, scene->solids.items[i]);
        }
    }
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const kr_scene_body *own = &scene->bodies.items[i];
        kr_body body;
        if (own->node < first || own->node >= end) {
            continue;
        }
        if (!own->deformation) {
            KR_PUSH(part.rigid.bodies, *own);
        } else if (pose_body(snapshot, scene, own, world, &body)) {
            KR_PUSH(part.deformed, body);
        }
    }
    return part;
}

void kr_copyable_part_add(kr_snapshot *snapshot, const kr_copyable_part *part, kr_affine map) {
    for (uint32_t node = part->first; node < part->rigid.nodes.items[part->first].end; node++) {
        part->carried[node] = kr_affine_compose(map, part->world[node]);
    }
    kr_evaluate_shapes(snapshot, &part->rigid, part->carried);
    for (size_t i = 0; i < part->deformed.count; i++) {
        kr_body body = part->deformed.items[i];
        body.frame = kr_affine_compose(map, body.frame);
        if (is_drawable(&body.frame)) {
            add_body(snapshot, body);
        }
    }
}

void kr_copyable_part_release(kr_copyable_part *part) {
    free(part->rigid.solids.items);
    free(part->rigid.bodies.items);
    free(part->carried);
    free(part->deformed.items);
}
