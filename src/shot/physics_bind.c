#include "shot/physics_bind.h"

#include "shot/joint_link.h"

// The script's scenes are the last that hang on the root.
static uint32_t find_script_scene(const kr_scene *scene, const kr_script *script, int32_t file) {
    size_t later = script->scene_files.count - (size_t)file;
    uint32_t node = (uint32_t)scene->nodes.count;
    while (later > 0) {
        later -= scene->nodes.items[--node].parent == 0;
    }
    return node;
}

static void bind_look(const kr_scene *scene, const kr_script *script, kr_look *look, kr_log *log) {
    if (look->kind == KR_LOOK_SCENE) {
        look->scene_node = find_script_scene(scene, script, look->scene_file);
    }
    if (look->material_name.name) {
        int32_t material = kr_scene_find_material(scene, look->material_name.name);
        look->material_index = (uint32_t)material;
        if (material == KR_NONE) {
            kr_log_error(log, "unknown-name", look->material_name.place,
                         "the scene has no material '%s'", look->material_name.name);
        }
    }
}

void kr_script_bind_physics(kr_scene *scene, kr_script *script, kr_log *log) {
    bool shows_scenes = script->scene_files.count > 0;
    scene->own_node_count =
        shows_scenes ? find_script_scene(scene, script, 0) : (uint32_t)scene->nodes.count;
    const kr_physics *physics = &script->physics;
    for (size_t s = 0; s < physics->systems.count; s++) {
        kr_system *system = &physics->systems.items[s];
        kr_scene_link_joint(scene, &system->mount, log);
        kr_scene_link_joint(scene, &system->lattice.end_mount, log);
        for (size_t i = 0; i < system->attractors.count; i++) {
            kr_scene_link_joint(scene, &system->attractors.items[i].mount, log);
        }
        kr_scene_check_surfaces(scene, &system->obstacles, log);
        bind_look(scene, script, &system->look, log);
    }
}
