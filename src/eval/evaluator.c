#include "eval/evaluator.h"

#include "eval/appearance.h"
#include "eval/particles.h"
#include "eval/shapes.h"

void kr_evaluator_prepare_cameras(kr_evaluator *shot) {
    const kr_subjects *subjects = &shot->rig->script->subjects[KR_SUBJECT_CAMERA];
    for (size_t i = 0; i < subjects->count; i++) {
        KR_PUSH(shot->cameras,
                kr_moving_camera_create(shot->rig, &subjects->items[i], shot->defaults));
    }
}

void kr_evaluator_release(kr_evaluator *shot) {
    for (size_t i = 0; i < shot->cameras.count; i++) {
        kr_moving_camera_release(&shot->cameras.items[i]);
    }
    free(shot->cameras.items);
}

static kr_camera camera_at(const kr_evaluator *shot, double frame_seconds, double seconds) {
    if (shot->cameras.count == 0) {
        return shot->defaults.view;
    }
    const kr_script *script = shot->rig->script;
    uint32_t shown = 0;
    for (size_t i = 0; i < script->cuts.count && script->cuts.items[i].time <= frame_seconds + 1e-9;
         i++) {
        shown = script->cuts.items[i].camera;
    }
    shown = shot->only_camera == KR_NONE ? shown : (uint32_t)shot->only_camera;
    return kr_moving_camera_at(&shot->cameras.items[shown], shot->rig, seconds);
}

kr_camera kr_evaluate_camera(const kr_evaluator *shot, double seconds) {
    return camera_at(shot, seconds, seconds);
}

kr_snapshot kr_evaluate(const kr_evaluator *shot, double seconds) {
    return kr_evaluate_moment(shot, seconds, seconds);
}

kr_snapshot kr_evaluate_moment(const kr_evaluator *shot, double frame_seconds, double seconds) {
    const kr_scene *scene = shot->rig->scene;
    kr_snapshot snapshot = {.assets = &scene->assets,
                            .camera = camera_at(shot, frame_seconds, seconds),
                            .sky = shot->sky,
                            .background = shot->background,
                            .ambient = scene->setting.ambient,
                            .bounds = kr_bounds_empty()};
    kr_affine *world = kr_rig_pose(shot->rig, seconds);
    bool *hidden = kr_rig_find_hidden(shot->rig, seconds);
    kr_evaluate_lights(&snapshot, shot->rig, world, hidden, seconds);
    kr_evaluate_materials(&snapshot, shot->rig, seconds);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        world[i] = hidden[i] ? (kr_affine){0} : world[i]; // nothing is drawn under that
    }
    for (size_t i = 0; shot->bake && i < shot->bake->count; i++) {
        kr_evaluate_system(&snapshot, &shot->bake->systems[i], world, seconds);
    }
    for (size_t i = shot->rig->scene->own_node_count; i < scene->nodes.count; i++) {
        world[i] = (kr_affine){0};
    }
    free(hidden);
    kr_evaluate_shapes(&snapshot, scene, world);
    free(world);
    return snapshot;
}
