#include "eval/evaluator.h"

#include "eval/appearance.h"
#include "eval/particles.h"
#include "eval/shapes.h"

void kr_evaluator_release(kr_evaluator *evaluator) {
    for (size_t i = 0; i < evaluator->cameras.count; i++) {
        kr_moving_camera_release(&evaluator->cameras.items[i]);
    }
    free(evaluator->cameras.items);
}

// The last cut at or before that time decides.
static uint32_t find_shown_camera(const kr_script *script, double seconds) {
    size_t low = 0;
    size_t high = script->cuts.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (script->cuts.items[middle].time <= seconds + 1e-9) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low > 0 ? script->cuts.items[low - 1].camera : 0;
}

static kr_camera camera_at(const kr_evaluator *evaluator, double frame_seconds, double seconds) {
    if (evaluator->cameras.count == 0) {
        return evaluator->defaults.view;
    }
    uint32_t shown = evaluator->only_camera == KR_NONE
                         ? find_shown_camera(evaluator->rig->script, frame_seconds)
                         : (uint32_t)evaluator->only_camera;
    kr_rig rig = kr_rig_for_frame(evaluator->rig, frame_seconds);
    return kr_moving_camera_at(&evaluator->cameras.items[shown], &rig, seconds);
}

kr_camera kr_evaluate_camera(const kr_evaluator *evaluator, double seconds) {
    return camera_at(evaluator, seconds, seconds);
}

kr_snapshot kr_evaluate(const kr_evaluator *evaluator, double seconds) {
    return kr_evaluate_moment(evaluator, seconds, seconds);
}

static void carry_lights(kr_snapshot *snapshot, const kr_scene *scene, const kr_affine *world,
                         const bool *hidden) {
    for (size_t i = 0; i < scene->light_mounts.count; i++) {
        kr_light_mount mount = scene->light_mounts.items[i];
        kr_light *light = &snapshot->lights[mount.light];
        const kr_affine *carrier = &world[mount.node];
        bool is_sound = kr_affine_is_within(carrier, KR_MAX_MAGNITUDE);
        if (is_sound) {
            light->position = kr_affine_apply(carrier, light->position);
        }
        if (is_sound && !kr_mat3_is_singular(carrier->linear)) {
            light->direction = kr_vec3_unit(kr_mat3_apply(&carrier->linear, light->direction));
        }
        if (hidden[mount.node]) {
            light->ambient = light->diffuse = light->specular = kr_vec3_splat(0);
        }
    }
}

// Nothing is drawn on a node that has shrunk to a point, and a skin shrinks to that point with it.
static void hide(const kr_scene *scene, const bool *hidden, kr_affine *world) {
    for (size_t i = 1; i < scene->nodes.count; i++) {
        if (hidden[i]) {
            uint32_t parent = scene->nodes.items[i].parent;
            world[i] = (kr_affine){.translation = world[hidden[parent] ? parent : i].translation};
        }
    }
}

kr_snapshot kr_evaluate_moment(const kr_evaluator *evaluator, double frame_seconds,
                               double seconds) {
    kr_rig rig = kr_rig_for_frame(evaluator->rig, frame_seconds);
    const kr_scene *scene = rig.scene;
    kr_snapshot snapshot = {.assets = &scene->assets,
                            .camera = camera_at(evaluator, frame_seconds, seconds),
                            .sky = evaluator->sky,
                            .background = evaluator->background,
                            .ambient = scene->setting.ambient,
                            .has_studio_lights = scene->setting.is_studio,
                            .bounds = kr_bounds_empty()};
    kr_affine *world = kr_rig_pose(&rig, seconds);
    bool *hidden = kr_rig_find_hidden(&rig, seconds);
    kr_evaluate_lights(&snapshot, &rig, world, hidden, seconds);
    carry_lights(&snapshot, scene, world, hidden);
    kr_evaluate_materials(&snapshot, &rig, seconds);
    hide(scene, hidden, world);
    for (size_t i = 0; evaluator->bake && i < evaluator->bake->count; i++) {
        kr_evaluate_system(&snapshot, &evaluator->bake->systems[i], world, seconds);
    }
    for (size_t i = scene->own_node_count; i < scene->nodes.count; i++) {
        world[i] = (kr_affine){0};
    }
    free(hidden);
    kr_evaluate_shapes(&snapshot, scene, world);
    free(world);
    return snapshot;
}
