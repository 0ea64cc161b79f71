// Lists the glowing shapes, so that they can be sampled as lights. The leaves of CSG trees are left
// to the paths that hit them, since most of a leaf may be cut away.
#include "trace/path/prepared.h"

typedef struct {
    const kr_path_material *materials;
    size_t most;
    KR_ARRAY(kr_path_emitter) emitters;
    KR_ARRAY(kr_light_node) leaves;
} collection;

static bool glows(const collection *c, uint32_t material) {
    return c->materials[material].flags & KR_PATH_IS_EMITTER;
}

// `shown_area` is the area that the shape shows, on average over all directions.
static void add_emitter(collection *c, kr_path_emitter emitter, kr_vec3 centre, double radius,
                        double shown_area) {
    const float *emission = c->materials[emitter.material].emission;
    kr_light_node leaf = {.radius = (float)radius,
                          .power = (float)shown_area * (emission[0] + emission[1] + emission[2]),
                          .softening = (float)(radius * radius / 4),
                          .light = (uint32_t)c->emitters.count};
    if (!isnormal(leaf.power) || c->emitters.count == c->most) {
        return;
    }
    kr_vec3_to_floats(centre, leaf.centre);
    kr_vec3_to_floats(kr_vec3_from_floats(emission), emitter.radiance);
    KR_PUSH(c->emitters, emitter);
    KR_PUSH(c->leaves, leaf);
}

static void add_solid(collection *c, const kr_affine *map, const kr_solid *own, uint32_t item,
                      uint32_t primitive) {
    if (!glows(c, own->material)) {
        return;
    }
    kr_solid solid = kr_solid_transform(map, *own);
    kr_mat3 axes = kr_mat3_transpose(solid.frame.linear);
    kr_vec3 x = kr_vec3_make(axes.at[0][0], axes.at[0][1], axes.at[0][2]);
    kr_vec3 y = kr_vec3_make(axes.at[1][0], axes.at[1][1], axes.at[1][2]);
    kr_vec3 z = kr_vec3_make(axes.at[2][0], axes.at[2][1], axes.at[2][2]);
    kr_path_emitter emitter = {.kind = solid.kind,
                               .item = item,
                               .primitive = primitive,
                               .tube = (float)solid.tube,
                               .material = solid.material};
    kr_vec3_to_floats(solid.frame.translation, emitter.origin);
    kr_vec3_to_floats(x, emitter.first);
    kr_vec3_to_floats(y, emitter.second);
    kr_vec3_to_floats(z, emitter.third);
    double faces = kr_vec3_length(kr_vec3_cross(x, y)) + kr_vec3_length(kr_vec3_cross(y, z)) +
                   kr_vec3_length(kr_vec3_cross(z, x));
    add_emitter(c, emitter, solid.frame.translation, kr_bounds_radius(kr_solid_bounds(&solid)),
                solid.kind == KR_BOX ? 2 * faces : faces);
}

static void add_triangle(collection *c, const kr_affine *map, const kr_trace_triangles *leaf,
                         uint32_t item, uint32_t primitive) {
    uint32_t k = primitive % KR_BVH_WIDTH;
    kr_vec3 corners[3];
    kr_vec3 centre = kr_vec3_splat(0);
    for (int i = 0; i < 3; i++) {
        const float(*own)[KR_BVH_WIDTH] = leaf->corners[i];
        corners[i] = kr_affine_apply(map, kr_vec3_make(own[0][k], own[1][k], own[2][k]));
        centre = kr_vec3_add_scaled(centre, corners[i], 1.0 / 3);
    }
    double radius = 0;
    for (int i = 0; i < 3; i++) {
        radius = kr_max(radius, kr_vec3_distance(corners[i], centre));
    }
    kr_vec3 first = kr_vec3_subtract(corners[1], corners[0]);
    kr_vec3 second = kr_vec3_subtract(corners[2], corners[0]);
    kr_path_emitter emitter = {.kind = KR_PATH_TRIANGLE,
                               .item = item,
                               .primitive = primitive,
                               .material = leaf->materials[k]};
    kr_vec3_to_floats(corners[0], emitter.origin);
    kr_vec3_to_floats(first, emitter.first);
    kr_vec3_to_floats(second, emitter.second);
    add_emitter(c, emitter, centre, radius, kr_vec3_length(kr_vec3_cross(first, second)) / 4);
}

static size_t count_leaves(const kr_bvh *bvh) {
    size_t count = 0;
    for (size_t i = 0; i < bvh->node_count * KR_BVH_WIDTH; i++) {
        count += bvh->nodes[i / KR_BVH_WIDTH].children[i % KR_BVH_WIDTH].count > 0;
    }
    return count;
}

static void add_mesh(collection *c, const kr_affine *map, const kr_trace_group *group,
                     uint32_t item) {
    size_t count = count_leaves(&group->bvh) * KR_BVH_WIDTH;
    for (uint32_t i = 0; i < count; i++) {
        const kr_trace_triangles *leaf = &group->leaves[i / KR_BVH_WIDTH];
        bool is_used = !isnan(leaf->corners[0][0][i % KR_BVH_WIDTH]);
        if (is_used && glows(c, leaf->materials[i % KR_BVH_WIDTH])) {
            add_triangle(c, map, leaf, item, i);
        }
    }
}

// An asset in which nothing glows is searched once, however many bodies show it.
static void add_bodies(collection *c, const kr_trace_moment *geometry, const kr_snapshot *snapshot,
                       const kr_affine *inward) {
    const kr_assets *assets = snapshot->assets;
    bool *is_dark = KR_NEW(bool, assets->meshes.count + assets->clusters.count + 1);
    for (uint32_t i = 0; i < snapshot->bodies.count && c->emitters.count < c->most; i++) {
        const kr_body *body = &snapshot->bodies.items[i];
        bool is_cluster = body->kind == KR_BODY_CLUSTER;
        bool is_asset = is_cluster || body->kind == KR_BODY_MESH;
        size_t asset = body->index + (is_cluster ? assets->meshes.count : 0);
        if (is_asset && is_dark[asset]) {
            continue;
        }
        size_t before = c->emitters.count;
        kr_affine map = kr_affine_compose(*inward, body->frame);
        uint32_t item = geometry->first_body + i;
        for (uint32_t k = 0; is_cluster && k < assets->clusters.items[body->index].solid_count;
             k++) {
            add_solid(c, &map, &assets->clusters.items[body->index].solids[k], item, k);
        }
        if (!is_cluster) {
            add_mesh(c, &map, geometry->bodies[i].group, item);
        }
        if (is_asset) {
            is_dark[asset] = c->emitters.count == before;
        }
    }
    free(is_dark);
}

void kr_path_prepare_emitters(kr_path_moment *moment, const kr_snapshot *snapshot, size_t most) {
    collection c = {.materials = moment->materials, .most = most};
    bool any_glows = false;
    for (uint32_t i = 0; i < snapshot->material_count; i++) {
        any_glows |= glows(&c, i);
    }
    if (!any_glows) {
        return;
    }
    kr_affine inward = kr_affine_inverse(kr_snapshot_space(snapshot));
    for (uint32_t i = 0; i < snapshot->solids.count; i++) {
        add_solid(&c, &inward, &snapshot->solids.items[i], i, i);
    }
    add_bodies(&c, moment->geometry, snapshot, &inward);
    moment->emitters = c.emitters.items;
    moment->emitter_keys = KR_NEW(uint64_t, c.emitters.count);
    for (size_t i = 0; i < c.emitters.count; i++) {
        moment->emitter_keys[i] =
            kr_path_emitter_key(c.emitters.items[i].item, c.emitters.items[i].primitive);
    }
    moment->emitter_tree = kr_light_tree_build(c.leaves.items, c.leaves.count);
    free(c.leaves.items);
}
