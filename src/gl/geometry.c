#include "gl/geometry.h"

#include "geom/tessellate.h"

#include <string.h>

#define OUTLINE_ERROR 0.25 // pixels

static int compare_materials(const void *left, const void *right) {
    const kr_triangle *a = left;
    const kr_triangle *b = right;
    return a->material != b->material ? (a->material < b->material ? -1 : 1)
                                      : memcmp(a->corners, b->corners, sizeof a->corners);
}

static bool has_one_material(const kr_mesh *mesh) {
    for (size_t i = 1; i < mesh->triangle_count; i++) {
        if (mesh->triangles[i].material != mesh->triangles[0].material) {
            return false;
        }
    }
    return true;
}

static void upload(const kr_gl *gl, const kr_mesh *mesh, kr_gl_mesh *target) {
    size_t count = mesh->triangle_count;
    kr_triangle *sorted = KR_NEW(kr_triangle, count);
    memcpy(sorted, mesh->triangles, count * sizeof *sorted);
    if (!has_one_material(mesh)) {
        qsort(sorted, count, sizeof *sorted, compare_materials);
    }
    uint32_t *indices = KR_NEW(uint32_t, 3 * count);
    target->ranges.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || sorted[i].material != sorted[i - 1].material) {
            KR_PUSH(target->ranges, (kr_gl_range){sorted[i].material, i, 0});
        }
        KR_LAST(target->ranges).count++;
        memcpy(&indices[3 * i], sorted[i].corners, sizeof sorted[i].corners);
    }
    kr_gl_upload(gl, &target->vertices, mesh->vertices, mesh->vertex_count * sizeof(kr_vertex));
    kr_gl_upload(gl, &target->indices, indices, 3 * count * sizeof *indices);
    free(indices);
    free(sorted);
}

// A mesh that a scene made, unlike a unit solid's, may have more than its vertices.
static void upload_with_extras(const kr_gl *gl, const kr_mesh *mesh, kr_gl_mesh *target) {
    const struct {
        const void *items;
        size_t size;
    } extras[] = {[KR_GL_SECOND_UVS] = {mesh->second_uvs, sizeof *mesh->second_uvs},
                  [KR_GL_COLOURS] = {mesh->colours, sizeof *mesh->colours},
                  [KR_GL_TANGENTS] = {mesh->tangents, sizeof *mesh->tangents}};
    upload(gl, mesh, target);
    target->is_smooth = kr_mesh_is_smooth(mesh);
    for (size_t i = 0; i < KR_COUNT(extras); i++) {
        if (extras[i].items) {
            kr_gl_upload(gl, &target->extras[i], extras[i].items,
                         mesh->vertex_count * extras[i].size);
        } else if (target->extras[i]) { // it was another mesh's, at an earlier instant
            gl->DeleteBuffers(1, &target->extras[i]);
            target->extras[i] = 0;
        }
    }
}

static void upload_deformed(const kr_gl_geometry *geometry, const kr_deformed_mesh *source,
                            kr_gl_deformed_mesh *target) {
    const kr_gl *gl = geometry->gl;
    const kr_mesh *mesh = &source->mesh;
    target->mesh = geometry->meshes.items[source->rest];
    target->mesh.extras[KR_GL_REST_VERTICES] = target->mesh.vertices;
    kr_gl_upload(gl, &target->vertices, mesh->vertices, mesh->vertex_count * sizeof(kr_vertex));
    target->mesh.vertices = target->vertices;
    if (mesh->tangents) {
        kr_gl_upload(gl, &target->tangents, mesh->tangents, mesh->vertex_count * sizeof(float[4]));
        target->mesh.extras[KR_GL_TANGENTS] = target->tangents;
    }
}

static void add_mesh(kr_gl_geometry *geometry) {
    size_t rank = (size_t)KR_SOLID_KINDS * KR_DETAIL_LEVELS + geometry->meshes.count;
    KR_PUSH(geometry->meshes, (kr_gl_mesh){.rank = rank});
}

kr_gl_geometry kr_gl_geometry_create(const kr_gl *gl, const kr_assets *assets, int complexity) {
    kr_gl_geometry geometry = {gl, complexity, .asset_count = assets->meshes.count};
    for (size_t i = 0; i < assets->meshes.count; i++) {
        add_mesh(&geometry);
        upload_with_extras(gl, &assets->meshes.items[i], &KR_LAST(geometry.meshes));
    }
    return geometry;
}

void kr_gl_geometry_release(kr_gl_geometry *geometry) {
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        for (int level = 0; level < KR_DETAIL_LEVELS; level++) {
            free(geometry->solids[kind][level].ranges.items);
        }
    }
    for (size_t i = 0; i < geometry->meshes.count; i++) {
        free(geometry->meshes.items[i].ranges.items);
    }
    free(geometry->meshes.items);
    free(geometry->deformed.items);
}

void kr_gl_geometry_update(kr_gl_geometry *geometry, const kr_snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->own_meshes.count; i++) {
        size_t index = geometry->asset_count + i;
        if (index == geometry->meshes.count) {
            add_mesh(geometry);
        }
        upload_with_extras(geometry->gl, &snapshot->own_meshes.items[i],
                           &geometry->meshes.items[index]);
    }
    for (size_t i = 0; i < snapshot->deformed_meshes.count; i++) {
        if (i == geometry->deformed.count) {
            KR_PUSH(geometry->deformed, (kr_gl_deformed_mesh){0});
        }
        upload_deformed(geometry, &snapshot->deformed_meshes.items[i],
                        &geometry->deformed.items[i]);
        geometry->deformed.items[i].mesh.rank = SIZE_MAX - i;
    }
}

const kr_gl_mesh *kr_gl_geometry_of_body(const kr_gl_geometry *geometry, const kr_body *body) {
    if (body->kind == KR_BODY_DEFORMED_MESH) {
        return &geometry->deformed.items[body->index].mesh;
    }
    size_t first = body->kind == KR_BODY_OWN_MESH ? geometry->asset_count : 0;
    return &geometry->meshes.items[first + body->index];
}

// 8, 12, 16, 24, 32, 48, ...
static int segments_at(int level) {
    return (level % 2 ? 12 : 8) << level / 2;
}

const kr_gl_mesh *kr_gl_geometry_of_solid(kr_gl_geometry *geometry, kr_solid_kind kind,
                                          double radius_in_pixels) {
    // A circle of n segments falls short by radius * (1 - cos(pi / n)).
    double needed =
        kr_min(geometry->complexity, KR_PI * sqrt(radius_in_pixels / (2 * OUTLINE_ERROR)));
    int level = 0;
    while (kind != KR_BOX && segments_at(level) < needed) {
        level++;
    }
    kr_gl_mesh *mesh = &geometry->solids[kind][level];
    if (!mesh->vertices) {
        kr_mesh made = kr_tessellate(kind, (int)kr_min(segments_at(level), geometry->complexity));
        mesh->rank = kind * (size_t)KR_DETAIL_LEVELS + (size_t)level;
        upload(geometry->gl, &made, mesh);
        kr_mesh_release(&made);
    }
    return mesh;
}
