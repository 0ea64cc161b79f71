#include "shot/shot.h"

#include "shot/particles.h"
#include "shot/placing.h"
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
    for (size_t i = 0; shot->bake && i < shot->bake->count; i++) {
        kr_stage_system(&snapshot, &shot->bake->systems[i], world, seconds);
    }
    for (size_t i = shot->rig->own_nodes; i < scene->nodes.count; i++) {
        world[i] = (kr_affine){0};
    }
    free(hidden);
    kr_place_shapes(&snapshot, scene, world);
    free(world);
    return snapshot;
}
