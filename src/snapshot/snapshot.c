#include "snapshot/snapshot.h"

void kr_assets_release(kr_assets *assets) {
    for (size_t i = 0; i < assets->meshes.count; i++) {
        kr_mesh_release(&assets->meshes.items[i]);
    }
    for (size_t i = 0; i < assets->clusters.count; i++) {
        free(assets->clusters.items[i].solids);
    }
    for (size_t i = 0; i < assets->textures.count; i++) {
        kr_picture_release(&assets->textures.items[i]);
    }
    free(assets->meshes.items);
    free(assets->clusters.items);
    free(assets->csg_nodes.items);
    free(assets->textures.items);
    *assets = (kr_assets){0};
}

void kr_snapshot_release(kr_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->own_meshes.count; i++) {
        kr_mesh_release(&snapshot->own_meshes.items[i]);
    }
    for (size_t i = 0; i < snapshot->deformed_meshes.count; i++) {
        free(snapshot->deformed_meshes.items[i].mesh.vertices);
        free(snapshot->deformed_meshes.items[i].mesh.tangents);
    }
    free(snapshot->deformed_meshes.items);
    free(snapshot->materials);
    free(snapshot->lights);
    free(snapshot->sprites.items);
    free(snapshot->solids.items);
    free(snapshot->bodies.items);
    free(snapshot->own_meshes.items);
    free(snapshot->csg_leaves.items);
    free(snapshot->csg_trees.items);
    *snapshot = (kr_snapshot){0};
}

kr_mesh *kr_snapshot_add_deformed_mesh(kr_snapshot *snapshot, uint32_t rest) {
    kr_mesh mesh = snapshot->assets->meshes.items[rest];
    mesh.vertices = kr_allocate_aligned(mesh.vertex_count, sizeof(kr_vertex));
    if (mesh.tangents) {
        mesh.tangents = kr_allocate_aligned(mesh.vertex_count, sizeof(float[4]));
    }
    KR_PUSH(snapshot->deformed_meshes, (kr_deformed_mesh){rest, mesh});
    return &KR_LAST(snapshot->deformed_meshes).mesh;
}

const kr_mesh *kr_snapshot_mesh(const kr_snapshot *snapshot, const kr_body *body) {
    switch (body->kind) {
    case KR_BODY_MESH:
        return &snapshot->assets->meshes.items[body->index];
    case KR_BODY_OWN_MESH:
        return &snapshot->own_meshes.items[body->index];
    case KR_BODY_DEFORMED_MESH:
        return &snapshot->deformed_meshes.items[body->index].mesh;
    default:
        return NULL;
    }
}

kr_bounds kr_assets_bounds(const kr_assets *assets, const kr_body *body) {
    return body->kind == KR_BODY_CLUSTER ? assets->clusters.items[body->index].bounds
                                         : assets->meshes.items[body->index].bounds;
}

kr_bounds kr_snapshot_body_bounds(const kr_snapshot *snapshot, const kr_body *body) {
    bool is_asset = body->kind == KR_BODY_MESH || body->kind == KR_BODY_CLUSTER;
    return is_asset ? kr_assets_bounds(snapshot->assets, body)
                    : kr_snapshot_mesh(snapshot, body)->bounds;
}

kr_camera kr_snapshot_camera_in_space(const kr_snapshot *snapshot) {
    kr_camera camera = snapshot->camera;
    camera.position = kr_vec3_splat(0);
    double unit = kr_snapshot_space(snapshot).linear.at[0][0];
    camera.size /= unit;
    camera.aperture /= unit;
    camera.focus /= unit;
    return camera;
}

kr_affine kr_snapshot_space(const kr_snapshot *snapshot) {
    return kr_bounds_working_space(snapshot->bounds, snapshot->camera.position);
}
