#include "scene/model_meshes.h"

#include <string.h>

typedef struct {
    bool is_made;
    kr_body body;
    const kr_deformable *deformable; // NULL if it is rigid
} mesh_asset;

// The items at `indices`, or NULL if there are no items.
static void *gather(const void *items, size_t size, const uint32_t *indices, size_t count) {
    if (!items) {
        return NULL;
    }
    char *gathered = kr_reallocate(NULL, count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(gathered + i * size, (const char *)items + indices[i] * size, size);
    }
    return gathered;
}

// Numbers the vertices in the order of their first use, and drops those that no triangle has.
static void copy_triangles(const kr_surface *surface, kr_mesh *mesh, uint32_t *old_indices,
                           uint32_t *new_indices) {
    memset(new_indices, 0xFF, surface->vertices.count * sizeof *new_indices);
    mesh->triangle_count = surface->triangles.count;
    mesh->triangles =
        kr_duplicate(surface->triangles.items, mesh->triangle_count, sizeof(kr_triangle));
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t *corner = &mesh->triangles[i / 3].corners[i % 3];
        if (new_indices[*corner] == UINT32_MAX) {
            old_indices[mesh->vertex_count] = *corner;
            new_indices[*corner] = (uint32_t)mesh->vertex_count++;
        }
        *corner = new_indices[*corner];
    }
}

// Returns the map from the mesh's space to the file's.
static kr_affine copy_vertices(const kr_prototype_mesh *own, kr_mesh *mesh,
                               const uint32_t *indices) {
    size_t count = mesh->vertex_count;
    kr_vec3 *positions = KR_NEW(kr_vec3, count);
    mesh->vertices = KR_NEW(kr_vertex, count);
    for (size_t i = 0; i < count; i++) {
        const kr_surface_vertex *vertex = &own->surface.vertices.items[indices[i]];
        positions[i] = vertex->position;
        kr_vec3_to_floats(kr_vec3_unit(kr_vec3_from_floats(vertex->normal)),
                          mesh->vertices[i].normal);
        memcpy(mesh->vertices[i].uv, vertex->uv, sizeof vertex->uv);
    }
    mesh->second_uvs = gather(own->second_uvs, sizeof *own->second_uvs, indices, count);
    mesh->colours = gather(own->colours, sizeof *own->colours, indices, count);
    mesh->tangents = gather(own->tangents, sizeof *own->tangents, indices, count);
    kr_affine to_file = kr_mesh_set_positions(mesh, positions);
    free(positions);
    return to_file;
}

static mesh_asset make_asset(const kr_prototype_mesh *own, kr_scene *scene) {
    uint32_t *old_indices = KR_NEW(uint32_t, own->surface.vertices.count);
    uint32_t *new_indices = KR_NEW(uint32_t, own->surface.vertices.count);
    kr_mesh mesh = {0};
    copy_triangles(&own->surface, &mesh, old_indices, new_indices);
    kr_affine to_file = copy_vertices(own, &mesh, old_indices);
    mesh_asset asset = {true, {KR_BODY_MESH, (uint32_t)scene->assets.meshes.count, to_file}, NULL};
    KR_PUSH(scene->assets.meshes, mesh);
    if (own->deformer.influence_count > 0 || own->deformer.targets.count > 0) {
        KR_PUSH(scene->deformables, kr_deformable_create(&own->deformer, &scene->assets,
                                                         &asset.body, old_indices, new_indices));
        asset.deformable = KR_LAST(scene->deformables);
    }
    free(new_indices);
    free(old_indices);
    return asset;
}

// A parent comes before its children.
static uint32_t find_common_ancestor(const kr_prototype *prototype,
                                     const kr_deformation *deformation) {
    const kr_deformable *deformable = deformation->deformable;
    uint32_t first = UINT32_MAX;
    uint32_t last = 0;
    for (size_t i = 0; i < deformable->used_joints.count; i++) {
        uint32_t node = deformation->joints[deformable->used_joints.items[i]].node;
        first = node < first ? node : first;
        last = node > last ? node : last;
    }
    while (last > first) { // in depth-first order, what holds both ends holds all between them
        last = prototype->nodes.items[last].anchor.node;
    }
    return last;
}

// Code that takes every body as rigid then finds a skinned one on its skeleton, as it is at rest.
static void hang_on_skeleton(const kr_prototype *prototype, const kr_affine *rest,
                             kr_scene_body *body) {
    const kr_deformation *deformation = body->deformation;
    const kr_skin_joint *joint = &deformation->joints[deformation->deformable->main_joint];
    body->node = find_common_ancestor(prototype, deformation);
    kr_affine to_model =
        kr_affine_compose(kr_affine_compose(rest[joint->node], joint->inverse_bind),
                          deformation->deformable->to_file);
    if (!kr_mat3_is_singular(rest[body->node].linear)) {
        body->body.frame = kr_affine_compose(kr_affine_inverse(rest[body->node]), to_model);
    }
}

static kr_scene_body make_body(const kr_prototype *prototype, const kr_mesh_use *use,
                               const mesh_asset *asset, const kr_affine *rest, kr_scene *scene) {
    kr_scene_body body = {.body = asset->body, .node = use->anchor.node};
    body.body.frame = kr_affine_compose(use->anchor.offset, body.body.frame);
    const kr_skin *skin = kr_prototype_skin_of(prototype, use);
    if (!asset->deformable || (!skin && use->first_morph == 0)) {
        return body;
    }
    kr_deformation deformation = {asset->deformable,      use->anchor.node,
                                  use->anchor.offset,     skin ? skin->items : NULL,
                                  skin ? skin->count : 0, use->first_morph};
    KR_PUSH(scene->deformations, kr_duplicate(&deformation, 1, sizeof deformation));
    body.deformation = KR_LAST(scene->deformations);
    if (skin) {
        hang_on_skeleton(prototype, rest, &body);
    }
    return body;
}

void kr_model_meshes_gather(kr_prototype *prototype, kr_scene *scene, kr_rigid_parts *parts) {
    if (prototype->mesh_uses.count == 0) {
        return;
    }
    mesh_asset *assets = KR_NEW(mesh_asset, prototype->meshes.count);
    kr_affine *rest = kr_prototype_rest_pose(prototype);
    for (size_t i = 0; i < prototype->mesh_uses.count; i++) {
        const kr_mesh_use *use = &prototype->mesh_uses.items[i];
        const kr_prototype_mesh *own = &prototype->meshes.items[use->mesh];
        if (own->surface.triangles.count == 0) {
            continue;
        }
        if (!assets[use->mesh].is_made) {
            assets[use->mesh] = make_asset(own, scene);
        }
        KR_PUSH(parts->bodies, make_body(prototype, use, &assets[use->mesh], rest, scene));
        parts->shape_counts[use->anchor.node] += own->surface.triangles.count;
    }
    for (size_t i = 0; i < prototype->skins.count; i++) {
        KR_PUSH(scene->skins, prototype->skins.items[i]);
    }
    prototype->skins.count = 0;
    free(rest);
    free(assets);
}
