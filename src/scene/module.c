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

void kr_module_release(kr_module *module) {
    for (size_t i = 0; i < module->nodes.count; i++) {
        free(module->nodes.items[i].name);
    }
    kr_text_list_release(&module->material_names);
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
