#include "scene/prototype.h"

static void release_references(kr_references *references) {
    for (size_t i = 0; i < references->count; i++) {
        free(references->items[i].name);
    }
    free(references->items);
}

kr_prototype kr_prototype_start(const kr_source *source) {
    kr_prototype prototype = {.source = source};
    KR_PUSH(prototype.nodes, (kr_prototype_node){.kind = KR_NODE_ROOT,
                                                 .anchor = {0, KR_NO_CSG, kr_affine_identity()},
                                                 .binding = KR_UNBOUND});
    return prototype;
}

static void release_model_parts(kr_prototype *prototype) {
    for (size_t i = 0; i < prototype->meshes.count; i++) {
        kr_surface_release(&prototype->meshes.items[i].surface);
        kr_deformer_release(&prototype->meshes.items[i].deformer);
        free(prototype->meshes.items[i].second_uvs);
        free(prototype->meshes.items[i].colours);
        free(prototype->meshes.items[i].tangents);
    }
    for (size_t i = 0; i < prototype->skins.count; i++) {
        free(prototype->skins.items[i].items);
    }
    for (size_t i = 0; i < prototype->clips.count; i++) {
        kr_clip_release(&prototype->clips.items[i]);
    }
    for (size_t i = 0; i < prototype->cameras.count; i++) {
        free(prototype->cameras.items[i].name);
    }
    for (size_t i = 0; i < prototype->lights.count; i++) {
        free(prototype->lights.items[i].name);
    }
    free(prototype->meshes.items);
    free(prototype->mesh_uses.items);
    free(prototype->skins.items);
    free(prototype->clips.items);
    free(prototype->cameras.items);
    free(prototype->lights.items);
}

void kr_rest_destroy(kr_rest *rest) {
    if (rest) {
        free(rest->morph);
    }
    free(rest);
}

void kr_prototype_release(kr_prototype *prototype) {
    release_model_parts(prototype);
    for (size_t i = 0; i < prototype->nodes.count; i++) {
        free(prototype->nodes.items[i].name);
        kr_rest_destroy(prototype->nodes.items[i].rest);
    }
    kr_text_list_release(&prototype->material_names);
    kr_text_list_release(&prototype->fonts);
    kr_usage_release(&prototype->usage);
    release_references(&prototype->includes);
    release_references(&prototype->key_files);
    release_references(&prototype->textures);
    for (size_t i = 0; i < prototype->own_textures.count; i++) {
        kr_texture_file_release(&prototype->own_textures.items[i]);
    }
    free(prototype->own_textures.items);
    free(prototype->setting.lights.items);
    free(prototype->materials.items);
    free(prototype->nodes.items);
    free(prototype->solids.items);
    free(prototype->vertices.items);
    free(prototype->triangles.items);
    free(prototype->runs.items);
    free(prototype->csg_nodes.items);
    *prototype = (kr_prototype){0};
}

void kr_prototype_add_surface(kr_prototype *prototype, const kr_surface *surface, kr_anchor anchor,
                              kr_place place, uint32_t material) {
    uint32_t first = (uint32_t)prototype->vertices.count;
    KR_PUSH(prototype->runs,
            (kr_triangle_run){anchor, place, prototype->triangles.count, surface->triangles.count});
    for (size_t i = 0; i < surface->vertices.count; i++) {
        KR_PUSH(prototype->vertices, surface->vertices.items[i]);
    }
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const uint32_t *own = surface->triangles.items[i].corners;
        KR_PUSH(prototype->triangles,
                (kr_triangle){{first + own[0], first + own[1], first + own[2]},
                              material + surface->triangles.items[i].material});
    }
}

size_t kr_prototype_triangle_count(const kr_prototype *prototype) {
    size_t count = prototype->triangles.count;
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        count +=
            prototype->meshes.items[prototype->mesh_uses.items[i].mesh].surface.triangles.count;
    }
    return count;
}

const kr_skin *kr_prototype_skin_of(const kr_prototype *prototype, const kr_mesh_use *use) {
    if (use->skin == KR_NONE || prototype->meshes.items[use->mesh].deformer.influence_count == 0) {
        return NULL;
    }
    const kr_skin *skin = &prototype->skins.items[use->skin];
    return skin->count > 0 ? skin : NULL;
}

uint32_t kr_prototype_add_joint(kr_prototype *prototype, uint32_t parent, char *name,
                                kr_affine local) {
    kr_rest *rest = KR_NEW(kr_rest, 1);
    rest->local = local;
    rest->inverse =
        kr_mat3_is_singular(local.linear) ? kr_affine_identity() : kr_affine_inverse(local);
    KR_PUSH(prototype->nodes, (kr_prototype_node){.kind = KR_NODE_JOINT,
                                                  .anchor = {parent, KR_NO_CSG, local},
                                                  .place = {prototype->source, KR_WHOLE_FILE},
                                                  .may_rest = true,
                                                  .binding = KR_UNBOUND,
                                                  .rest = rest});
    KR_LAST(prototype->nodes).name = name;
    return (uint32_t)prototype->nodes.count - 1;
}

uint32_t kr_prototype_add_morph(kr_prototype *prototype, uint32_t parent, char *name,
                                const char *target, double weight) {
    kr_affine local = kr_affine_scaling(1, kr_vec3_make(weight, 0, 0));
    uint32_t node = kr_prototype_add_joint(prototype, parent, name, local);
    prototype->nodes.items[node].rest->morph = kr_text_format("%s", target);
    return node;
}
