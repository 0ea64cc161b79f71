#include "scene/scene.h"

void kr_scene_release(kr_scene *scene) {
    for (size_t i = 0; i < scene->sources.count; i++) {
        kr_source_destroy(scene->sources.items[i]);
    }
    for (size_t i = 0; i < scene->names.count; i++) {
        free(scene->names.items[i]);
    }
    for (size_t i = 0; i < scene->texture_files.count; i++) {
        free(scene->texture_files.items[i].path);
    }
    for (size_t i = 0; i < scene->clips.count; i++) {
        kr_clip_release(&scene->clips.items[i]);
    }
    kr_assets_release(&scene->assets);
    free(scene->sources.items);
    free(scene->names.items);
    free(scene->setting.lights.items);
    free(scene->texture_files.items);
    free(scene->materials.items);
    free(scene->clips.items);
    free(scene->nodes.items);
    free(scene->solids.items);
    free(scene->bodies.items);
    free(scene->csg_roots.items);
    *scene = (kr_scene){0};
}

size_t kr_scene_joint_count(const kr_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        count += scene->nodes.items[i].kind == KR_NODE_JOINT;
    }
    return count;
}

double kr_scene_duration(const kr_scene *scene) {
    double duration = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        if (binding.track != KR_NO_TRACK) {
            duration = kr_max(duration, scene->clips.items[binding.clip].duration);
        }
    }
    return duration;
}

kr_bounds *kr_scene_node_bounds(const kr_scene *scene, const kr_affine *world) {
    kr_bounds *bounds = KR_NEW(kr_bounds, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        bounds[i] = kr_bounds_empty();
    }
    for (size_t i = 0; i < scene->solids.count; i++) {
        uint32_t node = scene->solids.items[i].node;
        kr_solid solid = kr_solid_transform(&world[node], scene->solids.items[i].solid);
        bounds[node] = kr_bounds_join(bounds[node], kr_solid_bounds(&solid));
    }
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const kr_scene_body *placed = &scene->bodies.items[i];
        kr_affine frame = kr_affine_compose(world[placed->node], placed->body.frame);
        kr_bounds own = kr_assets_bounds(&scene->assets, &placed->body);
        bounds[placed->node] =
            kr_bounds_join(bounds[placed->node], kr_bounds_transform(&frame, own));
    }
    return bounds;
}
