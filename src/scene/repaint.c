#include "scene/repaint.h"

#include <search.h>
#include <string.h>

typedef struct {
    uint32_t key[3]; // the body's kind and index, and the material
    uint32_t copy;
} pairing;

static int compare_pairings(const void *left, const void *right) {
    const pairing *a = left;
    const pairing *b = right;
    return memcmp(a->key, b->key, sizeof a->key);
}

// Vertex colours are part of the old look, and are left out.
static uint32_t copy_mesh(kr_assets *assets, uint32_t index, uint32_t material) {
    kr_mesh mesh = assets->meshes.items[index];
    size_t count = mesh.vertex_count;
    mesh.vertices = kr_duplicate(mesh.vertices, count, sizeof(kr_vertex));
    mesh.triangles = kr_duplicate(mesh.triangles, mesh.triangle_count, sizeof(kr_triangle));
    mesh.second_uvs = NULL;
    mesh.colours = NULL;
    mesh.tangents = NULL;
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        mesh.triangles[i].material = material;
    }
    KR_PUSH(assets->meshes, mesh);
    return (uint32_t)assets->meshes.count - 1;
}

static uint32_t copy_cluster(kr_assets *assets, uint32_t index, uint32_t material) {
    kr_cluster cluster = assets->clusters.items[index];
    cluster.solids = kr_duplicate(cluster.solids, cluster.solid_count, sizeof(kr_solid));
    for (size_t i = 0; i < cluster.solid_count; i++) {
        cluster.solids[i].material = material;
    }
    KR_PUSH(assets->clusters, cluster);
    return (uint32_t)assets->clusters.count - 1;
}

kr_body kr_repaint(kr_repainter *repainter, kr_assets *assets, kr_body body, uint32_t material) {
    pairing wanted = {{body.kind, body.index, material}, 0};
    pairing *const *found = tfind(&wanted, &repainter->copies, compare_pairings);
    if (found) {
        body.index = (*found)->copy;
        return body;
    }
    bool is_mesh = body.kind == KR_BODY_MESH;
    repainter->shape_count += is_mesh ? assets->meshes.items[body.index].triangle_count
                                      : assets->clusters.items[body.index].solid_count;
    repainter->overflows |= repainter->shape_count > KR_MAX_REPAINTED_SHAPES;
    if (repainter->overflows) {
        return body;
    }
    wanted.copy = (is_mesh ? copy_mesh : copy_cluster)(assets, body.index, material);
    kr_require_memory(
        tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &repainter->copies, compare_pairings));
    body.index = wanted.copy;
    return body;
}

void kr_repainter_release(kr_repainter *repainter) {
    tdestroy(repainter->copies, free);
    *repainter = (kr_repainter){0};
}
