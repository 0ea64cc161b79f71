#include "export/meshing.h"

#include "export/materials.h"
#include "geom/tessellate.h"

#include <float.h>
#include <string.h>

// A mesh is kept in floats about its own middle. Rounding away their noise gives back 0.5 for what
// would be written as 0.499999985.
static kr_vec3 place_tidily(const kr_affine *frame, const float own[3]) {
    kr_vec3 position = kr_affine_apply(frame, kr_vec3_from_floats(own));
    for (int i = 0; i < 3; i++) {
        double noise = 0;
        for (int k = 0; k < 3; k++) {
            noise += fabs(frame->linear.at[i][k] * own[k]) * FLT_EPSILON;
        }
        double step = pow(10, ceil(log10(noise)));
        position.at[i] = isnormal(step) ? round(position.at[i] / step) * step : position.at[i];
    }
    return position;
}

static void map_texture(const kr_mesh *mesh, uint32_t index, const kr_map *map, float uv[2]) {
    bool is_second = map && map->uv_set > 0 && mesh->second_uvs;
    const float *own = is_second ? mesh->second_uvs[index] : mesh->vertices[index].uv;
    for (int i = 0; i < 2; i++) {
        const float *row = map ? map->transform[i] : NULL;
        uv[i] = row ? row[0] * own[0] + row[1] * own[1] + row[2] : own[i];
    }
}

typedef struct {
    const kr_mesh *mesh;
    const kr_affine *frame;
    kr_mat3 normals;
    struct vertex_copy {
        uint32_t index; // plus one
        const kr_map *map;
    } * copies; // by the mesh's vertex
    kr_surface surface;
} mesh_copy;

// A vertex with no normal takes the face's, so that no other triangle can share it.
static uint32_t copy_vertex(mesh_copy *copy, uint32_t index, const kr_map *map, kr_vec3 face) {
    struct vertex_copy *known = &copy->copies[index];
    if (known->index > 0 && known->map == map) {
        return known->index - 1;
    }
    const kr_vertex *own = &copy->mesh->vertices[index];
    kr_vec3 normal = kr_vec3_from_floats(own->normal);
    bool has_normal = kr_vec3_largest(normal) > 0;
    kr_surface_vertex vertex = {.position = place_tidily(copy->frame, own->position)};
    kr_vec3_to_floats(kr_vec3_unit(kr_mat3_apply(&copy->normals, has_normal ? normal : face)),
                      vertex.normal);
    map_texture(copy->mesh, index, map, vertex.uv);
    KR_PUSH(copy->surface.vertices, vertex);
    *known = (struct vertex_copy){has_normal ? (uint32_t)copy->surface.vertices.count : 0, map};
    return (uint32_t)copy->surface.vertices.count - 1;
}

static kr_vec3 face_normal(const kr_mesh *mesh, const kr_triangle *triangle) {
    kr_vec3 points[3];
    for (int k = 0; k < 3; k++) {
        points[k] = kr_vec3_from_floats(mesh->vertices[triangle->corners[k]].position);
    }
    return kr_vec3_unit(kr_vec3_cross(kr_vec3_subtract(points[1], points[0]),
                                      kr_vec3_subtract(points[2], points[0])));
}

kr_surface kr_export_mesh_surface(const kr_mesh *mesh, const kr_affine *frame,
                                  const kr_material *materials) {
    mesh_copy copy = {.mesh = mesh,
                      .frame = frame,
                      .normals = kr_mat3_for_normals(frame->linear),
                      .copies = KR_NEW(struct vertex_copy, mesh->vertex_count)};
    bool is_mirrored = kr_mat3_determinant(frame->linear) < 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const kr_triangle *own = &mesh->triangles[i];
        kr_vec3 face = face_normal(mesh, own);
        if (kr_vec3_largest(face) == 0) {
            continue;
        }
        const kr_map *map = materials ? kr_export_find_map(&materials[own->material]) : NULL;
        kr_triangle triangle = {.material = own->material};
        for (int k = 0; k < 3; k++) {
            triangle.corners[is_mirrored ? 2 - k : k] =
                copy_vertex(&copy, own->corners[k], map, face);
        }
        KR_PUSH(copy.surface.triangles, triangle);
    }
    free(copy.copies);
    return copy.surface;
}

static void turn_over(kr_triangle *triangle) {
    uint32_t first = triangle->corners[0];
    triangle->corners[0] = triangle->corners[2];
    triangle->corners[2] = first;
}

kr_surface kr_export_solid_surface(const kr_solid *solid) {
    kr_mesh unit = kr_tessellate(solid->kind, solid->kind == KR_TORUS ? KR_EXPORT_TORUS_SEGMENTS
                                                                      : KR_EXPORT_SEGMENTS);
    kr_mat3 normals = kr_mat3_for_normals(solid->frame.linear);
    kr_surface surface = {0};
    for (size_t i = 0; i < unit.vertex_count; i++) {
        const kr_vertex *own = &unit.vertices[i];
        kr_vec3 point = kr_vec3_from_floats(own->position);
        kr_vec3 normal = kr_vec3_from_floats(own->normal);
        if (solid->kind == KR_TORUS) {
            point = kr_vec3_add_scaled(kr_vec3_scale(point, 1 - solid->tube), normal, solid->tube);
        }
        if (kr_vec3_largest(normal) == 0) {
            normal.y = 1; // a cone's apex
        }
        kr_surface_vertex vertex = {.position = kr_affine_apply(&solid->frame, point)};
        kr_vec3_to_floats(kr_vec3_unit(kr_mat3_apply(&normals, normal)), vertex.normal);
        memcpy(vertex.uv, own->uv, sizeof vertex.uv);
        KR_PUSH(surface.vertices, vertex);
    }
    for (size_t i = 0; i < unit.triangle_count; i++) {
        KR_PUSH(surface.triangles, unit.triangles[i]);
        KR_LAST(surface.triangles).material = solid->material;
        if (kr_mat3_determinant(solid->frame.linear) < 0) {
            turn_over(&KR_LAST(surface.triangles));
        }
    }
    kr_mesh_release(&unit);
    return surface;
}

kr_surface kr_export_room_surface(const kr_solid *solid) {
    kr_surface surface = kr_export_solid_surface(solid);
    for (size_t i = 0; i < surface.vertices.count; i++) {
        float *normal = surface.vertices.items[i].normal;
        kr_vec3_to_floats(kr_vec3_scale(kr_vec3_from_floats(normal), -1), normal);
    }
    for (size_t i = 0; i < surface.triangles.count; i++) {
        turn_over(&surface.triangles.items[i]);
    }
    return surface;
}
