#include "shot/shot.h"

#include "base/limits.h"
#include "shot/staging.h"

void kr_shot_prepare_cameras(kr_shot *shot) {
    const kr_subjects *subjects = &shot->rig->scene->script.subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < subjects->count; i++) {
        KR_PUSH(shot->cameras,
                kr_moving_camera_create(shot->rig, &subjects->items[i], shot->defaults));
    }
}

void kr_shot_release(kr_shot *shot) {
    for (size_t i = 0; i < shot->cameras.count; i++) {
        kr_moving_camera_release(&shot->cameras.items[i]);
    }
    free(shot->cameras.items);
}

static kr_camera camera_at(const kr_shot *shot, double frame_seconds, double seconds) {
    if (shot->cameras.count == 0) {
        return shot->defaults.view;
    }
    const kr_script *script = &shot->rig->scene->script;
    uint32_t shown = 0;
    for (size_t i = 0; i < script->cuts.count && script->cuts.items[i].time <= frame_seconds + 1e-9;
         i++) {
        shown = script->cuts.items[i].camera;
    }
    shown = shot->only_camera == KR_NONE ? shown : (uint32_t)shot->only_camera;
    return kr_moving_camera_at(&shot->cameras.items[shown], shot->rig, seconds);
}

kr_camera kr_shot_camera(const kr_shot *shot, double seconds) {
    return camera_at(shot, seconds, seconds);
}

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
        if (snapshot->csg_trees.count == 0 || tree != scene->csg_roots.items[own->csg]) {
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

kr_snapshot kr_shot_evaluate(const kr_shot *shot, double seconds) {
    return kr_shot_evaluate_moment(shot, seconds, seconds);
}

kr_snapshot kr_shot_evaluate_moment(const kr_shot *shot, double frame_seconds, double seconds) {
    const kr_scene *scene = shot->rig->scene;
    kr_snapshot snapshot = {.assets = &scene->assets,
                            .camera = camera_at(shot, frame_seconds, seconds),
                            .sky = shot->sky,
                            .background = shot->background,
                            .ambient = scene->setting.ambient,
                            .bounds = kr_bounds_empty()};
    kr_affine *world = kr_rig_pose(shot->rig, seconds);
    bool *hidden = kr_rig_find_hidden(shot->rig, seconds);
    kr_stage_lights(&snapshot, shot->rig, world, hidden, seconds);
    kr_stage_materials(&snapshot, shot->rig, seconds);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        world[i] = hidden[i] ? (kr_affine){0} : world[i]; // nothing is drawn under that
    }
    free(hidden);
    place_solids(&snapshot, scene, world);
    place_bodies(&snapshot, scene, world);
    free(world);
    return snapshot;
}
