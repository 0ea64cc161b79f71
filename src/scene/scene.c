#include "scene/scene.h"

#include "base/suggest.h"

#include <search.h>
#include <string.h>
#include <strings.h>

void kr_scene_release(kr_scene *scene) {
    for (size_t i = 0; i < scene->sources.count; i++) {
        kr_source_destroy(scene->sources.items[i]);
    }
    kr_text_list_release(&scene->names);
    for (size_t i = 0; i < scene->rests.count; i++) {
        kr_rest_destroy(scene->rests.items[i]);
    }
    free(scene->rests.items);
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

size_t kr_scene_joint_count(const kr_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        count += scene->nodes.items[i].kind == KR_NODE_JOINT;
    }
    return count;
}

uint32_t kr_scene_find_joint(const kr_scene *scene, const char *name) {
    uint32_t found = 0;
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->kind == KR_NODE_JOINT && strcasecmp(node->name, name) == 0) {
            if (strcmp(node->name, name) == 0) {
                return i;
            }
            found = found ? found : i;
        }
    }
    return found;
}

uint32_t kr_scene_first_actor(const kr_scene *scene) {
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        if (kr_binding_moves(scene->nodes.items[i].binding)) {
            return i;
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
    size_t count = 0;
    uint32_t *joints = kr_scene_list_distinct_joints(scene, &count);
    const char **names = KR_NEW(const char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        names[i] = scene->nodes.items[joints[i]].name;
    }
    char *hint = kr_suggest(name, names, "");
    free(names);
    free(joints);
    return hint;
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
