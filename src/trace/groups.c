// The lower level of the BVH: meshes and clusters, prepared once.
#include "trace/prepared.h"

#include <string.h>

enum { SPRITES_A_LEAF = 4 };

kr_trace_solid kr_trace_solid_prepare(const kr_solid *solid, kr_bvh_box *box) {
    kr_trace_solid prepared = {.material = solid->material & 0x1FFFFFFFU, .kind = solid->kind & 7U};
    kr_bounds bounds = kr_solid_bounds(solid);
    kr_affine_to_floats(kr_affine_inverse(solid->frame), prepared.inverse);
    kr_vec3_to_floats(kr_bounds_reach(bounds), prepared.reach);
    *box = kr_bvh_box_around(bounds);
    return prepared;
}

static void fill_leaf(kr_trace_triangles *leaf, const kr_mesh *mesh, const uint32_t *order,
                      uint32_t count) {
    memset(leaf, 0xFF, sizeof *leaf); // NaN
    for (uint32_t i = 0; i < count; i++) {
        const kr_triangle *triangle = &mesh->triangles[order[i]];
        leaf->materials[i] = triangle->material;
        for (int k = 0; k < 3; k++) {
            for (int axis = 0; axis < 3; axis++) {
                leaf->corners[k][axis][i] = mesh->vertices[triangle->corners[k]].position[axis];
            }
        }
    }
}

// Gives each leaf a whole vector of slots in the tree's order.
static void lay_out_leaves(kr_trace_group *group) {
    kr_bvh *bvh = &group->bvh;
    size_t count = 0;
    for (size_t i = 0; i < bvh->node_count * KR_BVH_WIDTH; i++) {
        count += bvh->nodes[i / KR_BVH_WIDTH].children[i % KR_BVH_WIDTH].count > 0;
    }
    group->leaf_count = count;
    group->leaves = kr_allocate_aligned(count, sizeof *group->leaves);
    uint32_t *order = KR_NEW(uint32_t, count * KR_BVH_WIDTH);
    uint32_t first = 0;
    for (size_t i = 0; i < bvh->node_count * KR_BVH_WIDTH; i++) {
        kr_bvh_link *link = &bvh->nodes[i / KR_BVH_WIDTH].children[i % KR_BVH_WIDTH];
        if (link->count > 0) {
            memcpy(order + first, bvh->order + link->first, link->count * sizeof *order);
            fill_leaf(&group->leaves[first / KR_BVH_WIDTH], group->mesh, order + first,
                      link->count);
            link->first = first;
            first += KR_BVH_WIDTH;
        }
    }
    free(bvh->order);
    bvh->order = order;
}

kr_trace_group kr_trace_group_from_mesh(const kr_mesh *mesh) {
    size_t count = mesh->triangle_count;
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, count);
    for (size_t i = 0; i < count; i++) {
        kr_bounds bounds = kr_bounds_empty();
        for (int k = 0; k < 3; k++) {
            const kr_vertex *vertex = &mesh->vertices[mesh->triangles[i].corners[k]];
            bounds = kr_bounds_add(bounds, kr_vec3_from_floats(vertex->position));
        }
        boxes[i] = kr_bvh_box_around(bounds);
    }
    kr_trace_group group = {kr_bvh_build(boxes, count, KR_BVH_WIDTH), .mesh = mesh,
                            .is_smooth = kr_mesh_is_smooth(mesh)};
    free(boxes);
    lay_out_leaves(&group);
    return group;
}

static kr_trace_group group_from_cluster(const kr_cluster *cluster) {
    size_t count = cluster->solid_count;
    kr_trace_group group = {.exact_solids = cluster->solids,
                            .solids = kr_allocate_aligned(count, sizeof(kr_trace_solid))};
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, count);
    for (size_t i = 0; i < count; i++) {
        group.solids[i] = kr_trace_solid_prepare(&cluster->solids[i], &boxes[i]);
    }
    group.bvh = kr_bvh_build(boxes, count, 1);
    free(boxes);
    return group;
}

void kr_trace_group_release(kr_trace_group *group) {
    if (group->rest) {
        group->bvh.order = NULL; // borrowed
    }
    kr_bvh_release(&group->bvh);
    free(group->leaves);
    free(group->solids);
}

kr_trace_cloud kr_trace_cloud_create(const kr_snapshot *snapshot, int height, bool glowing) {
    size_t count = 0;
    kr_placed_sprite *sprites = kr_sprites_place(snapshot, height, glowing, &count);
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, count);
    for (size_t i = 0; i < count; i++) {
        kr_vec3 half = kr_vec3_scale(kr_vec3_from_floats(sprites[i].trail), 0.5);
        kr_vec3 reach = kr_vec3_make(fabs(half.x), fabs(half.y), fabs(half.z));
        boxes[i] = kr_bvh_box_around(
            kr_bounds_around(kr_vec3_add(kr_vec3_from_floats(sprites[i].head), half),
                             kr_vec3_add(reach, kr_vec3_splat(1.01 * sprites[i].radius))));
    }
    kr_trace_cloud cloud = {kr_bvh_build(boxes, count, SPRITES_A_LEAF), count,
                            KR_NEW(kr_placed_sprite, count)};
    for (size_t i = 0; i < count; i++) {
        cloud.sprites[i] = sprites[cloud.bvh.order[i]];
    }
    free(boxes);
    free(sprites);
    return cloud;
}

void kr_trace_cloud_release(kr_trace_cloud *cloud) {
    kr_bvh_release(&cloud->bvh);
    free(cloud->sprites);
}

kr_tracer *kr_tracer_create(const kr_assets *assets) {
    kr_tracer *tracer = KR_NEW(kr_tracer, 1);
    *tracer =
        (kr_tracer){KR_NEW(kr_trace_group, assets->meshes.count),
                    KR_NEW(kr_trace_group, assets->clusters.count),
                    kr_trace_textures_create(assets), assets->meshes.count, assets->clusters.count};
    for (size_t i = 0; i < tracer->mesh_count; i++) {
        tracer->meshes[i] = kr_trace_group_from_mesh(&assets->meshes.items[i]);
    }
    for (size_t i = 0; i < tracer->cluster_count; i++) {
        tracer->clusters[i] = group_from_cluster(&assets->clusters.items[i]);
    }
    return tracer;
}

void kr_tracer_destroy(kr_tracer *tracer) {
    if (!tracer) {
        return;
    }
    for (size_t i = 0; i < tracer->mesh_count; i++) {
        kr_trace_group_release(&tracer->meshes[i]);
    }
    for (size_t i = 0; i < tracer->cluster_count; i++) {
        kr_trace_group_release(&tracer->clusters[i]);
    }
    kr_trace_textures_destroy(tracer->textures);
    free(tracer->meshes);
    free(tracer->clusters);
    free(tracer);
}
