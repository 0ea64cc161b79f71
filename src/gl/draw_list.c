#include "gl/draw_list.h"

// A backdrop is this flat, and has this share of the whole scene's size.
#define BACKDROP_THICKNESS 0.1
#define BACKDROP_SHARE 0.4

// Shares of a CSG leaf's size and of its distance: how far off a surface the shader looks.
#define LEAF_MARGIN 1e-4
#define DISTANCE_MARGIN 4e-6

#define NEAREST_SHARE 1e-6 // of the far distance

typedef struct {
    kr_gl_draw draw; // of one instance
    size_t order;
} part;

typedef struct {
    kr_draw_list list;
    const kr_draw_settings *settings;
    kr_gl_geometry *geometry;
    double aspect, focal_length; // the second in pixels
    KR_ARRAY(part) parts;
    KR_ARRAY(kr_gl_instance) instances;
} builder;

static bool is_backdrop(kr_bounds bounds, kr_bounds scene) {
    kr_vec3 reach = kr_bounds_reach(bounds);
    bool flat =
        kr_min(reach.x, kr_min(reach.y, reach.z)) < BACKDROP_THICKNESS * kr_vec3_largest(reach);
    bool around_camera = kr_bounds_distance(bounds, kr_vec3_make(0, 0, 0)) == 0;
    return (flat || around_camera) &&
           kr_bounds_radius(bounds) > BACKDROP_SHARE * kr_bounds_radius(scene);
}

// Adds the instance that the next parts use, and returns the flags that follow from its place.
static unsigned add_instance(builder *b, kr_affine frame, kr_vec3 extras, kr_bounds bounds) {
    kr_gl_instance instance;
    kr_affine_to_floats(frame, instance.frame);
    kr_affine_to_floats((kr_affine){kr_mat3_for_normals(frame.linear), extras}, instance.normals);
    KR_PUSH(b->instances, instance);
    KR_PUSH(b->list.part_bounds, bounds);
    unsigned flags = kr_mat3_determinant(frame.linear) < 0 ? KR_DRAW_MIRRORED : 0;
    if (kr_camera_may_see(&b->list.camera, b->aspect, bounds)) {
        flags |= KR_DRAW_IN_VIEW;
        if (!is_backdrop(bounds, b->list.bounds)) {
            flags |= KR_DRAW_IN_FOCUS;
            b->list.focus = kr_bounds_join(b->list.focus, bounds);
        }
    }
    return flags;
}

static void add_part(builder *b, const kr_gl_mesh *mesh, kr_gl_range range, unsigned flags) {
    const kr_material *material = &b->list.snapshot->materials[range.material];
    flags |= kr_material_is_see_through(material) ? KR_DRAW_GLASS : 0;
    bool is_models_glass = kr_material_is_glass(material) && material->sides != KR_SIDES_COURSE;
    flags |= material->alpha_mode == KR_ALPHA_BLEND || is_models_glass ? KR_DRAW_BLENDED : 0;
    flags |= kr_material_is_one_sided(material, b->settings->two_sided) ? KR_DRAW_ONE_SIDED : 0;
    if (material->alpha_mode == KR_ALPHA_MASK) { // its far side shows through the holes
        flags &= ~(unsigned)KR_DRAW_SEEN_FROM_OUTSIDE;
    }
    b->list.any_flags |= flags;
    KR_PUSH(b->parts, (part){{mesh, range, flags, b->instances.count - 1, .instance_count = 1},
                             b->parts.count});
}

// `csg` is the leaf's index and its program's start, or NULL.
static void add_solid(builder *b, kr_solid solid, const size_t *csg) {
    kr_bounds bounds = kr_solid_bounds(&solid);
    kr_vec3 extras = kr_vec3_make(solid.tube, csg ? (double)csg[0] : 0, csg ? (double)csg[1] : 0);
    unsigned flags = add_instance(b, solid.frame, extras, bounds);
    const kr_camera *camera = &b->list.camera;
    double distance = kr_bounds_distance(bounds, camera->position);
    if (camera->size > 0) {
        double farthest = 0;
        kr_bounds_project(bounds, (kr_ray){camera->position, camera->forward}, &distance,
                          &farthest);
    }
    if (csg) {
        flags |= KR_DRAW_CSG;
    } else if (distance > 0) {
        flags |= KR_DRAW_SEEN_FROM_OUTSIDE;
    }
    kr_mat3 axes = kr_mat3_transpose(solid.frame.linear);
    bool straight = solid.kind == KR_CYLINDER || solid.kind == KR_CONE;
    double radius =
        kr_max(kr_vec3_length(kr_mat3_row(&axes, 0)), kr_vec3_length(kr_mat3_row(&axes, 2)));
    radius = straight ? radius : kr_max(radius, kr_vec3_length(kr_mat3_row(&axes, 1)));
    const kr_gl_mesh *mesh = kr_gl_geometry_of_solid(
        b->geometry, solid.kind, b->focal_length * radius / (camera->size > 0 ? 1 : distance));
    add_part(b, mesh, (kr_gl_range){solid.material, 0, mesh->ranges.items[0].count}, flags);
}

static void add_body(builder *b, const kr_body *body, kr_affine frame) {
    const kr_snapshot *snapshot = b->list.snapshot;
    if (body->kind == KR_BODY_CLUSTER) {
        const kr_cluster *cluster = &snapshot->assets->clusters.items[body->index];
        for (size_t i = 0; i < cluster->solid_count; i++) {
            add_solid(b, kr_solid_transform(&frame, cluster->solids[i]), NULL);
        }
        return;
    }
    kr_bounds bounds = kr_bounds_transform(&frame, kr_snapshot_body_bounds(snapshot, body));
    unsigned flags = add_instance(b, frame, kr_vec3_make(0, 0, 0), bounds);
    const kr_gl_mesh *mesh = kr_gl_geometry_of_body(b->geometry, body);
    for (size_t i = 0; i < mesh->ranges.count; i++) {
        add_part(b, mesh, mesh->ranges.items[i], flags);
    }
}

static void add_csg_tree(builder *b, size_t index, const kr_affine *inward) {
    const kr_snapshot *snapshot = b->list.snapshot;
    kr_csg_range tree = snapshot->csg_trees.items[index];
    size_t start = kr_csg_program_start(&b->list.csg_program, snapshot, tree);
    bool too_large = tree.count > KR_MOST_GL_CSG_LEAVES;
    b->list.has_uncut_csg |= too_large;
    kr_gl_small_tree *small = &b->list.small_trees[index];
    if (tree.count <= KR_MOST_SMALL_TREE_LEAVES) {
        *small = (kr_gl_small_tree){tree, kr_csg_program_write_out(&b->list.csg_program, snapshot,
                                                                   tree, KR_MOST_SMALL_TREE_STEPS)};
    }
    for (size_t i = tree.first; i < tree.first + tree.count; i++) {
        kr_solid solid = kr_solid_transform(inward, snapshot->csg_leaves.items[i].solid);
        double margin = LEAF_MARGIN * kr_bounds_radius(kr_solid_bounds(&solid)) +
                        DISTANCE_MARGIN * kr_vec3_length(solid.frame.translation);
        kr_gl_csg_leaf leaf = {.kind = (float)solid.kind,
                               .tube = (float)solid.tube,
                               .margin = (float)margin,
                               .number = (float)(i - tree.first)};
        kr_affine_to_floats(kr_affine_inverse(solid.frame), leaf.inverse);
        KR_PUSH(b->list.csg_leaves, leaf);
        add_solid(b, solid, too_large ? NULL : (size_t[]){i, start});
        KR_LAST(b->parts).draw.small_tree = small->formula ? small : NULL;
        KR_LAST(b->parts).draw.leaf = i - tree.first;
    }
}

// Falling flags put backdrops last, where most of their pixels are already hidden. The order
// does not depend on addresses, so neither do the pixels.
static int compare_draws(const kr_gl_draw *a, const kr_gl_draw *b) {
    if (a->flags != b->flags) {
        return a->flags > b->flags ? -1 : 1;
    }
    if (a->range.material != b->range.material) {
        return a->range.material < b->range.material ? -1 : 1;
    }
    return (a->mesh->rank > b->mesh->rank) - (a->mesh->rank < b->mesh->rank);
}

static int compare_parts(const void *left, const void *right) {
    const part *a = left;
    const part *b = right;
    int order = compare_draws(&a->draw, &b->draw);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

static bool can_merge(const kr_gl_draw *a, const kr_gl_draw *b) {
    return compare_draws(a, b) == 0 && !a->small_tree && !b->small_tree;
}

static void merge_parts(builder *b) {
    kr_draw_list *list = &b->list;
    if (b->parts.count > 1) {
        qsort(b->parts.items, b->parts.count, sizeof(part), compare_parts);
    }
    for (size_t i = 0; i < b->parts.count; i++) {
        kr_gl_draw draw = b->parts.items[i].draw;
        KR_PUSH(list->instances, b->instances.items[draw.first_instance]);
        if (list->draws.count > 0 && can_merge(&KR_LAST(list->draws), &draw)) {
            KR_LAST(list->draws).instance_count++;
        } else {
            draw.first_instance = i;
            KR_PUSH(list->draws, draw);
        }
    }
}

kr_draw_list kr_draw_list_build(const kr_snapshot *snapshot, const kr_draw_settings *settings,
                                kr_gl_geometry *geometry) {
    kr_affine space = kr_snapshot_space(snapshot);
    kr_affine inward = kr_affine_inverse(space);
    kr_camera camera = kr_snapshot_camera_in_space(snapshot);
    builder b = {.list = {.snapshot = snapshot,
                          .space = space,
                          .camera = camera,
                          .tree_count = snapshot->csg_trees.count,
                          .small_trees = KR_NEW(kr_gl_small_tree, snapshot->csg_trees.count),
                          .csg_program = kr_csg_program_compile(snapshot),
                          .bounds = kr_bounds_transform(&inward, snapshot->bounds),
                          .focus = kr_bounds_empty()},
                 .settings = settings,
                 .geometry = geometry,
                 .aspect = (double)settings->width / settings->height,
                 .focal_length = settings->height / (2 * kr_camera_half_height(&camera))};
    kr_gl_geometry_update(geometry, snapshot);
    for (size_t i = 0; i < snapshot->solids.count; i++) {
        add_solid(&b, kr_solid_transform(&inward, snapshot->solids.items[i]), NULL);
    }
    for (size_t i = 0; i < snapshot->bodies.count; i++) {
        const kr_body *body = &snapshot->bodies.items[i];
        add_body(&b, body, kr_affine_compose(inward, body->frame));
    }
    for (size_t i = 0; i < snapshot->csg_trees.count; i++) {
        add_csg_tree(&b, i, &inward);
    }
    merge_parts(&b);
    free(b.parts.items);
    free(b.instances.items);
    return b.list;
}

void kr_draw_list_release(kr_draw_list *list) {
    for (size_t i = 0; i < list->tree_count; i++) {
        free(list->small_trees[i].formula);
    }
    free(list->small_trees);
    free(list->draws.items);
    free(list->instances.items);
    free(list->part_bounds.items);
    free(list->csg_leaves.items);
    kr_csg_program_release(&list->csg_program);
}

void kr_draw_list_measure_range(const kr_draw_list *list, kr_vec3 point, double *near,
                                double *far) {
    *near = INFINITY;
    *far = 0;
    for (size_t i = 0; i < list->part_bounds.count; i++) {
        kr_bounds bounds = list->part_bounds.items[i];
        *near = kr_min(*near, kr_bounds_distance(bounds, point));
        *far = kr_max(*far,
                      kr_vec3_distance(kr_bounds_centre(bounds), point) + kr_bounds_radius(bounds));
    }
    *far = *far > 0 ? *far * 1.1 : 1;
    *near = kr_clamp(*near * 0.9, *far * NEAREST_SHARE, *far * 0.9);
}
