#include "geom/mesh.h"

#include "base/memory.h"

#include <string.h>

void kr_mesh_release(kr_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->triangles);
    free(mesh->second_uvs);
    free(mesh->colours);
    free(mesh->tangents);
    *mesh = (kr_mesh){0};
}

kr_affine kr_mesh_set_positions(kr_mesh *mesh, const kr_vec3 *positions) {
    // The mean lies where the detail is, even if a vast floor is part of the mesh.
    kr_vec3 sum = kr_vec3_make(0, 0, 0);
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        sum = kr_vec3_add(sum, positions[i]);
        bounds = kr_bounds_add(bounds, positions[i]);
    }
    kr_vec3 mean = kr_vec3_scale(sum, 1 / (double)mesh->vertex_count);
    kr_affine frame = kr_bounds_working_space(bounds, mean);
    double scale = 1 / frame.linear.at[0][0];
    mesh->bounds = kr_bounds_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float *position = mesh->vertices[i].position;
        kr_vec3_to_floats(kr_vec3_scale(kr_vec3_subtract(positions[i], mean), scale), position);
        mesh->bounds = kr_bounds_add(mesh->bounds, kr_vec3_from_floats(position));
    }
    return frame;
}

kr_mesh kr_mesh_flatten(const kr_mesh *mesh, kr_affine *frame) {
    kr_mesh flat = *mesh;
    flat.vertices = KR_NEW(kr_vertex, mesh->vertex_count);
    flat.triangles = KR_NEW(kr_triangle, mesh->triangle_count);
    memcpy(flat.triangles, mesh->triangles, mesh->triangle_count * sizeof(kr_triangle));
    flat.tangents = NULL;
    if (mesh->second_uvs) {
        flat.second_uvs = kr_duplicate(mesh->second_uvs, mesh->vertex_count, sizeof(float[2]));
    }
    if (mesh->colours) {
        flat.colours = kr_duplicate(mesh->colours, mesh->vertex_count, sizeof(float[4]));
    }
    kr_vec3 *positions = KR_NEW(kr_vec3, mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        positions[i] = kr_affine_apply(frame, kr_vec3_from_floats(mesh->vertices[i].position));
        memcpy(flat.vertices[i].uv, mesh->vertices[i].uv, sizeof flat.vertices[i].uv);
    }
    *frame = kr_mesh_set_positions(&flat, positions);
    free(positions);
    return flat;
}

bool kr_mesh_is_smooth(const kr_mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i].corners;
        const float *first = mesh->vertices[corners[0]].normal;
        for (int k = 1; k < 3; k++) {
            const float *other = mesh->vertices[corners[k]].normal;
            if (first[0] != other[0] || first[1] != other[1] || first[2] != other[2]) {
                return true;
            }
        }
    }
    return false;
}
