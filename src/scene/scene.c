#include "scene/scene.h"

#include "base/suggest.h"

#include <search.h>
#include <string.h>
#include <strings.h>

// For rough bounds: in the whole scene, and in each skin.
enum { MOST_MEASURED_VERTICES = 200000, FEWEST_MEASURED_VERTICES = 500 };

static void release_model_parts(kr_scene *scene) {
    for (size_t i = 0; i < scene->rests.count; i++) {
        kr_rest_destroy(scene->rests.items[i]);
    }
    for (size_t i = 0; i < scene->deformations.count; i++) {
        free(scene->deformations.items[i]);
    }
    for (size_t i = 0; i < scene->deformables.count; i++) {
        kr_deformable_destroy(scene->deformables.items[i]);
    }
    for (size_t i = 0; i < scene->skins.count; i++) {
        free(scene->skins.items[i].items);
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        free(scene->cameras.items[i].name);
    }
    free(scene->rests.items);
    free(scene->deformations.items);
    free(scene->deformables.items);
    free(scene->skins.items);
    free(scene->cameras.items);
    free(scene->light_mounts.items);
}

void kr_scene_release(kr_scene *scene) {
    release_model_parts(scene);
    kr_joint_index_release(&scene->joint_index);
    kr_name_index_release(&scene->material_index);
    for (size_t i = 0; i < scene->files.count; i++) {
        free(scene->files.items[i].includes.items);
        kr_usage_release(&scene->files.items[i].usage);
    }
    free(scene->files.items);
    kr_text_list_release(&scene->fonts);
    for (size_t i = 0; i < scene->sources.count; i++) {
        kr_source_destroy(scene->sources.items[i]);
    }
    kr_text_list_release(&scene->names);
    for (size_t i = 0; i < scene->texture_files.count; i++) {
        kr_texture_file_release(&scene->texture_files.items[i]);
    }
    for (size_t i = 0; i < scene->clips.count; i++) {
        kr_clip_release(&scene->clips.items[i]);
    }
    kr_text_list_release(&scene->material_names);
    kr_assets_release(&scene->assets);
    free(scene->sources.items);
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

uint32_t kr_scene_find_bone(const kr_scene *scene, const kr_scene_body *skinned, size_t triangle,
                            kr_affine *to_joint) {
    const kr_deformable *deformable = skinned->deformation->deformable;
    const kr_triangle *own = &scene->assets.meshes.items[skinned->body.index].triangles[triangle];
    kr_influence heaviest = {0, 0};
    for (int k = 0; k < 3; k++) {
        kr_influence influence = deformable->influences[deformable->starts[own->corners[k]]];
        heaviest = influence.weight > heaviest.weight ? influence : heaviest;
    }
    const kr_skin_joint *joint = &skinned->deformation->joints[heaviest.joint];
    *to_joint = kr_affine_compose(joint->inverse_bind, deformable->to_file);
    return skinned->model_root + joint->node;
}

size_t kr_scene_joint_count(const kr_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        count += scene->nodes.items[i].kind == KR_NODE_JOINT;
    }
    return count;
}

uint32_t kr_scene_find_joint(const kr_scene *scene, const char *name) {
    kr_node_span found = kr_joint_index_find(&scene->joint_index, name, 0, UINT32_MAX);
    return found.count > 0 ? found.items[0] : 0;
}

uint32_t kr_scene_first_actor(const kr_scene *scene) {
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        if (kr_binding_moves(scene->nodes.items[i].binding)) {
            return kr_scene_moved_node(scene, i);
        }
    }
    return 0;
}

static int compare_joints(const void *left, const void *right) {
    const kr_node *a = left;
    const kr_node *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : memcmp(&a->binding, &b->binding, sizeof a->binding);
}

uint32_t *kr_scene_list_distinct_joints(const kr_scene *scene, size_t *count) {
    KR_ARRAY(uint32_t) joints = {0};
    void *seen = NULL;
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->kind == KR_NODE_JOINT &&
            *(kr_node **)kr_require_memory(tsearch(node, &seen, compare_joints)) == node) {
            KR_PUSH(joints, i);
        }
    }
    tdestroy(seen, kr_keep);
    *count = joints.count;
    return joints.items;
}

char *kr_scene_suggest_joint(const kr_scene *scene, const char *name) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < scene->joint_index.spellings.count; i++) {
        KR_PUSH(names, scene->joint_index.spellings.items[i].name);
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(name, names.items, "");
    free(names.items);
    return hint;
}

const char **kr_scene_list_morphs(const kr_scene *scene) {
    KR_ARRAY(const char *) names = {0};
    kr_name_index seen = {0};
    for (size_t i = 0; i < scene->rests.count; i++) {
        const char *name = scene->rests.items[i]->morph;
        if (name && kr_name_index_matches(&seen, name).count == 0) {
            kr_name_index_add(&seen, name, 0);
            KR_PUSH(names, name);
        }
    }
    kr_name_index_release(&seen);
    KR_PUSH(names, NULL);
    return names.items;
}

const kr_mounted_camera *kr_scene_find_camera(const kr_scene *scene, const char *name) {
    for (int ignore_case = 0; ignore_case < 2; ignore_case++) {
        for (size_t i = 0; i < scene->cameras.count; i++) {
            if ((ignore_case ? strcasecmp : strcmp)(scene->cameras.items[i].name, name) == 0) {
                return &scene->cameras.items[i];
            }
        }
    }
    uint32_t node = kr_scene_find_joint(scene, name);
    for (size_t i = 0; node != 0 && i < scene->cameras.count; i++) {
        if (scene->cameras.items[i].node == node) {
            return &scene->cameras.items[i];
        }
    }
    return NULL;
}

static void add_body_bounds(const kr_scene *scene, const kr_scene_body *own, const kr_affine *world,
                            size_t step, kr_bounds *bounds) {
    if (own->deformation && !kr_deformation_is_idle(own->deformation, &world[own->model_root])) {
        const kr_mesh *rest = &scene->assets.meshes.items[own->body.index];
        size_t longest_step = 1 + rest->vertex_count / FEWEST_MEASURED_VERTICES;
        kr_deformation_add_bounds(own->deformation, &world[own->model_root], rest,
                                  step < longest_step ? step : longest_step,
                                  &bounds[own->model_root]);
        return;
    }
    kr_affine to_world = kr_affine_compose(world[own->node], own->body.frame);
    kr_bounds around = kr_bounds_transform(&to_world, kr_assets_bounds(&scene->assets, &own->body));
    bounds[own->node] = kr_bounds_join(bounds[own->node], around);
}

static kr_bounds *measure_nodes(const kr_scene *scene, const kr_affine *world, size_t step) {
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
        add_body_bounds(scene, &scene->bodies.items[i], world, step, bounds);
    }
    return bounds;
}

kr_bounds *kr_scene_node_bounds(const kr_scene *scene, const kr_affine *world) {
    return measure_nodes(scene, world, 1);
}

kr_bounds *kr_scene_rough_node_bounds(const kr_scene *scene, const kr_affine *world) {
    size_t vertices = 0;
    for (size_t i = 0; i < scene->bodies.count; i++) {
        const kr_scene_body *own = &scene->bodies.items[i];
        if (own->deformation && own->deformation->joints) {
            vertices += scene->assets.meshes.items[own->body.index].vertex_count;
        }
    }
    return measure_nodes(scene, world, 1 + vertices / MOST_MEASURED_VERTICES);
}
