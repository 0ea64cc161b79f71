#include "scene/module.h"

static void release_references(kr_references *references) {
    for (size_t i = 0; i < references->count; i++) {
        free(references->items[i].name);
    }
    free(references->items);
}

void kr_module_release(kr_module *module) {
    for (size_t i = 0; i < module->nodes.count; i++) {
        free(module->nodes.items[i].name);
    }
    kr_text_list_release(&module->material_names);
    release_references(&module->includes);
    release_references(&module->key_files);
    release_references(&module->textures);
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
