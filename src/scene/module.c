#include "scene/module.h"

static void release_references(kr_references *references) {
    for (size_t i = 0; i < references->count; i++) {
        free(references->items[i].name);
    }
    free(references->items);
}

kr_module kr_module_start(const kr_source *source) {
    kr_module module = {.source = source};
    KR_PUSH(module.nodes, (kr_module_node){.kind = KR_NODE_ROOT,
                                           .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                           .binding = KR_UNBOUND});
    return module;
}

static void release_model_parts(kr_module *module) {
    for (size_t i = 0; i < module->meshes.count; i++) {
        kr_surface_release(&module->meshes.items[i].surface);
        kr_deformer_release(&module->meshes.items[i].deformer);
        free(module->meshes.items[i].second_uvs);
        free(module->meshes.items[i].colours);
        free(module->meshes.items[i].tangents);
    }
    for (size_t i = 0; i < module->skins.count; i++) {
        free(module->skins.items[i].items);
    }
    for (size_t i = 0; i < module->clips.count; i++) {
        kr_clip_release(&module->clips.items[i]);
    }
    for (size_t i = 0; i < module->cameras.count; i++) {
        free(module->cameras.items[i].name);
    }
    for (size_t i = 0; i < module->lights.count; i++) {
        free(module->lights.items[i].name);
    }
    free(module->meshes.items);
    free(module->mesh_uses.items);
    free(module->skins.items);
    free(module->clips.items);
    free(module->cameras.items);
    free(module->lights.items);
}

void kr_rest_destroy(kr_rest *rest) {
    if (rest) {
        free(rest->morph);
    }
    free(rest);
}

void kr_module_release(kr_module *module) {
    release_model_parts(module);
    for (size_t i = 0; i < module->nodes.count; i++) {
        free(module->nodes.items[i].name);
        kr_rest_destroy(module->nodes.items[i].rest);
    }
    kr_text_list_release(&module->material_names);
    kr_text_list_release(&module->fonts);
    kr_usage_release(&module->usage);
    release_references(&module->includes);
    release_references(&module->key_files);
    release_references(&module->textures);
    for (size_t i = 0; i < module->own_textures.count; i++) {
        kr_texture_file_release(&module->own_textures.items[i]);
    }
    free(module->own_textures.items);
    free(module->setting.lights.items);
    free(module->materials.items);
    free(module->nodes.items);
    free(module->solids.items);
    free(module->vertices.items);
    free(module->triangles.items);
    free(module->runs.items);
    free(module->csg_nodes.items);
    *module = (kr_module){0};
}

void kr_module_add_surface(kr_module *module, const kr_surface *surface, kr_anchor anchor,
                           kr_place place, uint32_t material) {
    uint32_t first = (uint32_t)module->vertices.count;
    KR_PUSH(module->runs,
            (kr_triangle_run){anchor, place, module->triangles.count, surface->triangles.count});
    for (size_t i = 0; i < surface->vertices.count; i++) {
        KR_PUSH(module->vertices, surface->vertices.items[i]);
    }
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const uint32_t *own = surface->triangles.items[i].corners;
        KR_PUSH(module->triangles, (kr_triangle){{first + own[0], first + own[1], first + own[2]},
                                                 material + surface->triangles.items[i].material});
    }
}

size_t kr_module_triangle_count(const kr_module *module) {
    size_t count = module->triangles.count;
    for (size_t i = 0; i < module->mesh_uses.count; i++) {
        count += module->meshes.items[module->mesh_uses.items[i].mesh].surface.triangles.count;
    }
    return count;
}

const kr_skin *kr_module_skin_of(const kr_module *module, const kr_mesh_use *use) {
    if (use->skin == KR_NONE || module->meshes.items[use->mesh].deformer.influence_count == 0) {
        return NULL;
    }
    const kr_skin *skin = &module->skins.items[use->skin];
    return skin->count > 0 ? skin : NULL;
}

uint32_t kr_module_add_joint(kr_module *module, uint32_t parent, char *name, kr_affine local) {
    kr_rest *rest = KR_NEW(kr_rest, 1);
    rest->local = local;
    rest->inverse =
        kr_mat3_is_singular(local.linear) ? kr_affine_identity() : kr_affine_inverse(local);
    KR_PUSH(module->nodes, (kr_module_node){.kind = KR_NODE_JOINT,
                                            .anchor = {parent, KR_NO_CSG, local},
                                            .place = {module->source, KR_WHOLE_FILE},
                                            .may_rest = true,
                                            .binding = KR_UNBOUND,
                                            .rest = rest});
    KR_LAST(module->nodes).name = name;
    return (uint32_t)module->nodes.count - 1;
}

uint32_t kr_module_add_morph(kr_module *module, uint32_t parent, char *name, const char *target,
                             double weight) {
    kr_affine local = kr_affine_scaling(1, kr_vec3_make(weight, 0, 0));
    uint32_t node = kr_module_add_joint(module, parent, name, local);
    module->nodes.items[node].rest->morph = kr_text_format("%s", target);
    return node;
}
