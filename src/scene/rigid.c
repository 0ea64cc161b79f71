#include "scene/rigid.h"

#include <string.h>

// Fewer solids than this trace faster in the frame's own BVH than behind a second level.
enum { MOST_LOOSE_SOLIDS = 512 };

typedef struct {
    KR_ARRAY(uint32_t) solids, runs;
} node_shapes;

// Remembers which of the prototype's vertices the current run has already copied.
typedef struct {
    uint32_t run; // plus one
    uint32_t index;
} vertex_copy;

typedef struct {
    const kr_prototype *prototype;
    vertex_copy *copies;
    KR_ARRAY(kr_vec3) positions;
    KR_ARRAY(kr_vertex) vertices;
    KR_ARRAY(kr_triangle) triangles;
} mesh_builder;

static uint32_t copy_vertex(mesh_builder *b, uint32_t run, uint32_t index, const kr_mat3 *normals) {
    vertex_copy *copy = &b->copies[index];
    if (copy->run != run + 1) {
        *copy = (vertex_copy){run + 1, (uint32_t)b->vertices.count};
        const kr_surface_vertex *source = &b->prototype->vertices.items[index];
        kr_vertex vertex = {.uv = {source->uv[0], source->uv[1]}};
        kr_vec3 normal = kr_mat3_apply(normals, kr_vec3_from_floats(source->normal));
        kr_vec3_to_floats(kr_vec3_unit(normal), vertex.normal);
        KR_PUSH(b->vertices, vertex);
        KR_PUSH(b->positions,
                kr_affine_apply(&b->prototype->runs.items[run].anchor.offset, source->position));
    }
    return copy->index;
}

static void copy_run(mesh_builder *b, uint32_t index) {
    const kr_triangle_run *run = &b->prototype->runs.items[index];
    kr_mat3 linear = run->anchor.offset.linear;
    bool flat = kr_mat3_is_singular(linear);
    kr_mat3 normals = flat ? kr_mat3_diagonal(0, 0, 0) : kr_mat3_for_normals(linear);
    bool mirrored = !flat && kr_mat3_determinant(linear) < 0;
    for (size_t i = run->first; i < run->first + run->count; i++) {
        const kr_triangle *source = &b->prototype->triangles.items[i];
        kr_triangle triangle = {.material = source->material};
        for (int k = 0; k < 3; k++) {
            triangle.corners[mirrored ? 2 - k : k] =
                copy_vertex(b, index, source->corners[k], &normals);
        }
        KR_PUSH(b->triangles, triangle);
    }
}

static kr_body add_mesh(mesh_builder *b, kr_assets *assets) {
    kr_mesh mesh = {.vertices = b->vertices.items,
                    .vertex_count = b->vertices.count,
                    .triangles = b->triangles.items,
                    .triangle_count = b->triangles.count};
    kr_body body = {KR_BODY_MESH, (uint32_t)assets->meshes.count,
                    kr_mesh_set_positions(&mesh, b->positions.items)};
    KR_PUSH(assets->meshes, mesh);
    free(b->positions.items);
    return body;
}

static kr_body add_cluster(const kr_prototype *prototype, const node_shapes *shapes,
                           kr_assets *assets) {
    size_t count = shapes->solids.count;
    kr_cluster cluster = {KR_NEW(kr_solid, count), count, kr_bounds_empty()};
    kr_vec3 mean = kr_vec3_make(0, 0, 0);
    for (size_t i = 0; i < count; i++) {
        cluster.solids[i] = prototype->solids.items[shapes->solids.items[i]].solid;
        cluster.bounds = kr_bounds_join(cluster.bounds, kr_solid_bounds(&cluster.solids[i]));
        mean = kr_vec3_add_scaled(mean, cluster.solids[i].frame.translation, 1 / (double)count);
    }
    kr_body body = {KR_BODY_CLUSTER, (uint32_t)assets->clusters.count,
                    kr_bounds_working_space(cluster.bounds, mean)};
    kr_affine inward = kr_affine_inverse(body.frame);
    for (size_t i = 0; i < count; i++) {
        cluster.solids[i] = kr_solid_transform(&inward, cluster.solids[i]);
    }
    cluster.bounds = kr_bounds_transform(&inward, cluster.bounds);
    KR_PUSH(assets->clusters, cluster);
    return body;
}

static node_shapes *sort_by_node(const kr_prototype *prototype, kr_rigid_parts *parts) {
    node_shapes *shapes = KR_NEW(node_shapes, prototype->nodes.count);
    for (uint32_t i = 0; i < prototype->solids.count; i++) {
        const kr_prototype_solid *solid = &prototype->solids.items[i];
        parts->shape_counts[solid->node]++;
        if (solid->csg == KR_NO_CSG) {
            KR_PUSH(shapes[solid->node].solids, i);
        } else {
            KR_PUSH(parts->loose, i);
        }
    }
    for (uint32_t i = 0; i < prototype->runs.count; i++) {
        const kr_triangle_run *run = &prototype->runs.items[i];
        parts->shape_counts[run->anchor.node] += run->count;
        KR_PUSH(shapes[run->anchor.node].runs, i);
    }
    return shapes;
}

kr_rigid_parts kr_rigid_gather(const kr_prototype *prototype, double uses, kr_assets *assets) {
    kr_rigid_parts parts = {.shape_counts = KR_NEW(size_t, prototype->nodes.count)};
    node_shapes *by_node = sort_by_node(prototype, &parts);
    vertex_copy *copies = KR_NEW(vertex_copy, prototype->vertices.count);
    for (uint32_t node = 0; node < prototype->nodes.count; node++) {
        const node_shapes *shapes = &by_node[node];
        mesh_builder builder = {.prototype = prototype, .copies = copies};
        for (size_t i = 0; i < shapes->runs.count; i++) {
            copy_run(&builder, shapes->runs.items[i]);
        }
        if (builder.triangles.count > 0) {
            KR_PUSH(parts.bodies,
                    (kr_scene_body){.body = add_mesh(&builder, assets), .node = node});
        }
        if (shapes->solids.count > 1 && (double)shapes->solids.count * uses > MOST_LOOSE_SOLIDS) {
            KR_PUSH(parts.bodies,
                    (kr_scene_body){.body = add_cluster(prototype, shapes, assets), .node = node});
        } else {
            for (size_t i = 0; i < shapes->solids.count; i++) {
                KR_PUSH(parts.loose, shapes->solids.items[i]);
            }
        }
        free(shapes->solids.items);
        free(shapes->runs.items);
    }
    free(copies);
    free(by_node);
    return parts;
}

void kr_rigid_release(kr_rigid_parts *parts) {
    free(parts->bodies.items);
    free(parts->loose.items);
    free(parts->shape_counts);
}
