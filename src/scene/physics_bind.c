// Ties the emitters and springs to the scene's joints and materials.
#include "scene/script_bind.h"
#include "scene/select.h"

// The script's scenes are the last that hang on the root.
static uint32_t find_script_scene(const kr_scene *scene, int32_t file) {
    size_t later = scene->script.scene_files.count - (size_t)file;
    uint32_t node = (uint32_t)scene->nodes.count;
    while (later > 0) {
        later -= scene->nodes.items[--node].parent == 0;
    }
    return node;
}

static void bind_look(const kr_scene *scene, kr_look *look, kr_log *log) {
    if (look->kind == KR_LOOK_SCENE) {
        look->scene_node = find_script_scene(scene, look->scene_file);
    }
    if (look->material.name) {
        int32_t material = kr_scene_find_material(scene, look->material.name);
        look->material.node = (uint32_t)material;
        if (material == KR_NONE) {
            kr_log_error(log, look->material.place, "the scene has no material '%s'",
                         look->material.name);
        }
    }
}

void kr_scene_bind_physics(kr_scene *scene, kr_log *log) {
    const kr_physics *physics = &scene->script.physics;
    for (size_t s = 0; s < physics->systems.count; s++) {
        kr_system *system = &physics->systems.items[s];
        kr_scene_link_joint(scene, &system->mount, log);
        kr_scene_link_joint(scene, &system->lattice.end_mount, log);
        for (size_t i = 0; i < system->attractors.count; i++) {
            kr_scene_link_joint(scene, &system->attractors.items[i].mount, log);
        }
        kr_scene_check_surfaces(scene, &system->obstacles, log);
        bind_look(scene, &system->look, log);
    }
}

uint32_t kr_scene_own_node_count(const kr_scene *scene) {
    bool has_others = scene->script.scene_files.count > 0;
    return has_others ? find_script_scene(scene, 0) : (uint32_t)scene->nodes.count;
}
