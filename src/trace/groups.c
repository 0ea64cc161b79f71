// The lower level of the BVH: meshes and clusters, prepared once.
#include "trace/prepared.h"

#include <string.h>

enum { TRIANGLES_A_LEAF = 4, SPRITES_A_LEAF = 4 };

// In a tree this small, any rays are best kept together.
enum { SMALL_TREE = 256 };

// How far rays may differ, in typical gaps between neighbouring boxes.
#define TOLERATED_GAPS 16.0

// The mean distance of the boxes from their mean, along the axes.
static double measure_spread(const kr_bvh_box *boxes, size_t count) {
    double spread = 0;
    for (int axis = 0; axis < 3; axis++) {
        double mean = 0;
        for (size_t i = 0; i < count; i++) {
            mean += (double)boxes[i].low[axis];
        }
        mean /= (double)count;
        for (size_t i = 0; i < count; i++) {
            spread += fabs((double)boxes[i].low[axis] - mean);
        }
    }
    return spread / (double)count;
}

kr_trace_tree kr_trace_tree_build(const kr_bvh_box *boxes, size_t count, size_t leaf_size) {
    kr_trace_tree tree = {kr_bvh_build(boxes, count, leaf_size), count, INFINITY, INFINITY};
    if (count > SMALL_TREE) {
        double share = TOLERATED_GAPS / sqrt((double)count);
        tree.direction_tolerance = (float)share;
        tree.origin_tolerance = (float)(share * measure_spread(boxes, count));
    }
    return tree;
}

kr_trace_solid kr_trace_solid_prepare(const kr_solid *solid, kr_bvh_box *box) {
    kr_trace_solid prepared = {.material = solid->material & 0x1FFFFFFFU, .kind = solid->kind & 7U};
    kr_bounds bounds = kr_solid_bounds(solid);
    kr_affine_to_floats(kr_affine_inverse(solid->frame), prepared.inverse);
    kr_vec3_to_floats(kr_bounds_reach(bounds), prepared.reach);
    *box = kr_bvh_box_around(bounds);
    return prepared;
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
    kr_trace_group group = {kr_trace_tree_build(boxes, count, TRIANGLES_A_LEAF), .mesh = mesh};
    free(boxes);
    group.triangles = KR_NEW(kr_trace_triangle, count);
    for (size_t i = 0; i < count; i++) {
        const kr_triangle *triangle = &mesh->triangles[group.tree.bvh.order[i]];
        group.triangles[i].material = triangle->material;
        for (int k = 0; k < 3; k++) {
            memcpy(group.triangles[i].corners[k], mesh->vertices[triangle->corners[k]].position,
                   sizeof group.triangles[i].corners[k]);
        }
    }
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
    group.tree = kr_trace_tree_build(boxes, count, 1);
    free(boxes);
    return group;
}

void kr_trace_group_release(kr_trace_group *group) {
    kr_bvh_release(&group->tree.bvh);
    free(group->triangles);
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
    kr_trace_cloud cloud = {kr_trace_tree_build(boxes, count, SPRITES_A_LEAF),
                            KR_NEW(kr_placed_sprite, count)};
    for (size_t i = 0; i < count; i++) {
        cloud.sprites[i] = sprites[cloud.tree.bvh.order[i]];
    }
    free(boxes);
    free(sprites);
    return cloud;
}

void kr_trace_cloud_release(kr_trace_cloud *cloud) {
    kr_bvh_release(&cloud->tree.bvh);
    free(cloud->sprites);
}

kr_tracer *kr_tracer_create(const kr_assets *assets) {
    kr_tracer *tracer = KR_NEW(kr_tracer, 1);
    *tracer = (kr_tracer){KR_NEW(kr_trace_group, assets->meshes.count),
                          KR_NEW(kr_trace_group, assets->clusters.count), assets->meshes.count,
                          assets->clusters.count};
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
    free(tracer->meshes);
    free(tracer->clusters);
    free(tracer);
}
