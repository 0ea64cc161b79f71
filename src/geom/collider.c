#include "geom/collider.h"

enum { LEAF_SIZE = 2 };

// Of barycentric weights, so that nothing slips between two facets.
#define SEAM 1e-9

void kr_collider_add_solid(kr_collider *collider, kr_solid solid) {
    if (kr_mat3_is_singular(solid.frame.linear)) {
        return;
    }
    KR_PUSH(collider->solids, (kr_collider_solid){solid, kr_affine_inverse(solid.frame)});
}

static kr_bounds bound_part(const kr_collider *collider, size_t index) {
    if (index < collider->solids.count) {
        return kr_solid_bounds(&collider->solids.items[index].solid);
    }
    index -= collider->solids.count;
    if (index >= collider->facets.count) {
        return collider->trees.items[index - collider->facets.count].bounds;
    }
    const kr_vec3 *corners = collider->facets.items[index].corners;
    return kr_bounds_add(kr_bounds_add((kr_bounds){corners[0], corners[0]}, corners[1]),
                         corners[2]);
}

void kr_collider_prepare(kr_collider *collider) {
    size_t count = collider->solids.count + collider->facets.count + collider->trees.count;
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, count);
    collider->bounds = kr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        kr_bounds bounds = bound_part(collider, i);
        boxes[i] = kr_bvh_box_around(bounds);
        collider->bounds = kr_bounds_join(collider->bounds, bounds);
    }
    collider->bvh = kr_bvh_build(boxes, count, LEAF_SIZE);
    free(boxes);
}

void kr_collider_release(kr_collider *collider) {
    for (size_t i = 0; i < collider->trees.count; i++) {
        kr_csg_release(&collider->trees.items[i]);
    }
    free(collider->solids.items);
    free(collider->facets.items);
    free(collider->trees.items);
    kr_bvh_release(&collider->bvh);
}

typedef struct {
    const kr_collider *collider;
    kr_bounds region;
    void (*visit)(const kr_collider *collider, size_t part, void *context);
    void *context;
} search;

static void visit_region(const search *s, uint32_t index) {
    const kr_bvh_node *node = &s->collider->bvh.nodes[index];
    for (int child = 0; child < KR_BVH_WIDTH && !kr_bvh_link_is_unused(node->children[child]);
         child++) {
        bool overlaps = true;
        for (int axis = 0; axis < 3; axis++) {
            overlaps &= node->planes[0][axis][child] <= s->region.high.at[axis] &&
                        node->planes[1][axis][child] >= s->region.low.at[axis];
        }
        kr_bvh_link link = node->children[child];
        if (overlaps && link.count == 0) {
            visit_region(s, link.first);
        }
        for (uint32_t i = 0; overlaps && i < link.count; i++) {
            s->visit(s->collider, s->collider->bvh.order[link.first + i], s->context);
        }
    }
}

typedef struct {
    kr_ray way;
    kr_mat3 ball; // transposed
    double size;
    kr_csg_scratch *scratch;
    kr_hit *hit;
} sweep;

static void offer(const sweep *s, double share, kr_vec3 normal) {
    if (share >= 0 && share < s->hit->share && kr_vec3_dot(normal, s->way.direction) < 0) {
        *s->hit = (kr_hit){share, kr_vec3_unit(normal), kr_ray_at(s->way, share)};
    }
}

static kr_vec3 outward(const kr_solid *solid, const kr_affine *inverse, kr_vec3 point, int face) {
    kr_mat3 for_normals = kr_mat3_transpose(inverse->linear);
    return kr_mat3_apply(&for_normals,
                         kr_solid_normal(solid, kr_affine_apply(inverse, point), face));
}

// How far the ball reaches along a direction, times that one's length.
static double reach_along(const sweep *s, kr_vec3 direction) {
    return s->size > 0 ? kr_vec3_length(kr_mat3_apply(&s->ball, direction)) : 0;
}

// The solid may be grown by the ball along its own axes. Returns whether the way starts deep
// inside.
static bool sweep_solid(const sweep *s, const kr_collider_solid *own, bool grows) {
    kr_solid solid = own->solid;
    kr_affine inverse = own->inverse;
    double shrink = 1;
    for (int axis = 0; axis < 3 && grows; axis++) {
        shrink = 1 / (1 + reach_along(s, kr_mat3_row(&own->inverse.linear,
                                                     solid.kind == KR_TORUS ? 0 : axis)));
        inverse.translation.at[axis] *= shrink;
        for (int column = 0; column < 3; column++) {
            inverse.linear.at[axis][column] *= shrink;
        }
    }
    solid.tube = 1 - (1 - solid.tube) * shrink;
    kr_crossing crossings[KR_MOST_CROSSINGS];
    int count = kr_solid_cross(&solid, kr_ray_transform(&inverse, s->way), crossings);
    bool starts_inside = false;
    for (int i = 0; i < count; i += 2) {
        double share = crossings[i].distance;
        if (share >= s->hit->share || crossings[i + 1].distance <= 0) {
            continue;
        }
        kr_vec3 centre = kr_ray_at(s->way, share);
        kr_vec3 normal = kr_vec3_unit(outward(&solid, &inverse, centre, crossings[i].face));
        if (share >= 0) {
            offer(s, share, normal);
        } else if (grows && s->hit->share > 0 &&
                   kr_vec3_distance(centre, s->way.origin) < reach_along(s, normal)) {
            *s->hit = (kr_hit){0, normal, centre};
        } else {
            starts_inside = true;
        }
    }
    return starts_inside;
}

static bool lies_over(const kr_vec3 corners[3], kr_vec3 normal, kr_vec3 point) {
    for (int i = 0; i < 3; i++) {
        kr_vec3 edge = kr_vec3_subtract(corners[(i + 1) % 3], corners[i]);
        if (kr_vec3_dot(kr_vec3_cross(edge, kr_vec3_subtract(point, corners[i])), normal) <
            -SEAM * kr_vec3_dot(normal, normal)) {
            return false;
        }
    }
    return true;
}

static void sweep_facet(const sweep *s, const kr_vec3 corners[3]) {
    kr_vec3 area = kr_vec3_cross(kr_vec3_subtract(corners[1], corners[0]),
                                 kr_vec3_subtract(corners[2], corners[0]));
    kr_vec3 normal = kr_vec3_unit(area);
    double height = kr_vec3_dot(kr_vec3_subtract(s->way.origin, corners[0]), normal);
    normal = kr_vec3_scale(normal, height < 0 ? -1 : 1);
    double radius = reach_along(s, normal);
    double approach = -kr_vec3_dot(s->way.direction, normal);
    // Beside a ridge the ball's rim misses both facets, so its centre is tried as well.
    double shares[] = {kr_max(0, fabs(height) - radius) / approach, fabs(height) / approach};
    for (int i = 0; i < 2 && approach > 0 && shares[i] < s->hit->share; i++) {
        if (lies_over(corners, area, kr_ray_at(s->way, shares[i]))) {
            offer(s, shares[i], normal);
            double sunk = shares[i] == 0 ? radius - fabs(height) : 0;
            s->hit->centre = kr_vec3_add_scaled(s->hit->centre, normal, sunk);
        }
    }
}

static void sweep_tree(const sweep *s, const kr_csg *tree) {
    size_t count = kr_csg_cross(tree, s->way, s->scratch);
    for (size_t i = 0; i < count; i++) {
        kr_csg_crossing c = s->scratch->crossings[i];
        if (c.enters_whole) {
            kr_vec3 normal = outward(&tree->leaves[c.leaf].solid, &tree->inverses[c.leaf],
                                     kr_ray_at(s->way, c.at.distance), c.at.face);
            offer(s, c.at.distance, kr_vec3_scale(normal, c.enters_leaf ? 1 : -1));
        }
    }
}

static void sweep_part(const kr_collider *collider, size_t part, void *context) {
    const sweep *s = context;
    size_t facet = part - collider->solids.count;
    if (part < collider->solids.count) {
        // A ball that is born or grows into the surface must still not pass it.
        if (sweep_solid(s, &collider->solids.items[part], true) && s->size > 0) {
            sweep_solid(s, &collider->solids.items[part], false);
        }
    } else if (facet < collider->facets.count) {
        sweep_facet(s, collider->facets.items[facet].corners);
    } else {
        sweep_tree(s, &collider->trees.items[facet - collider->facets.count]);
    }
}

static void search_collider(search s) {
    if (kr_bounds_overlap(s.region, s.collider->bounds)) {
        visit_region(&s, 0);
    }
}

bool kr_collider_sweep(const kr_collider *collider, kr_ray way, const kr_mat3 *ball,
                       kr_csg_scratch *scratch, kr_hit *hit) {
    double before = hit->share;
    sweep s = {way, .scratch = scratch, .hit = hit};
    kr_vec3 reach = kr_vec3_splat(0);
    for (int axis = 0; ball && axis < 3; axis++) {
        reach.at[axis] =
            2 * kr_vec3_length(kr_mat3_row(ball, axis)); // a grown box's corners stand further out
    }
    s.ball = ball ? kr_mat3_transpose(*ball) : s.ball;
    s.size = kr_vec3_largest(reach);
    kr_bounds region = kr_bounds_join(kr_bounds_around(way.origin, reach),
                                      kr_bounds_around(kr_ray_at(way, 1), reach));
    if (kr_vec3_largest(way.direction) > 0) {
        search_collider((search){collider, region, sweep_part, &s});
    }
    return hit->share < before;
}

typedef struct {
    kr_affine into_box;
    bool crosses;
} box_test;

static bool separates(kr_vec3 axis, const kr_vec3 corners[3]) {
    double a = kr_vec3_dot(axis, corners[0]);
    double b = kr_vec3_dot(axis, corners[1]);
    double c = kr_vec3_dot(axis, corners[2]);
    double reach = fabs(axis.x) + fabs(axis.y) + fabs(axis.z);
    return kr_min(a, kr_min(b, c)) > reach || kr_max(a, kr_max(b, c)) < -reach;
}

// By the thirteen axes that can separate a triangle from a cube.
static void test_facet(const kr_collider *collider, size_t part, void *context) {
    box_test *test = context;
    size_t facet = part - collider->solids.count;
    if (test->crosses || facet >= collider->facets.count) {
        return;
    }
    kr_vec3 corners[3];
    kr_vec3 edges[3];
    for (int i = 0; i < 3; i++) {
        corners[i] = kr_affine_apply(&test->into_box, collider->facets.items[facet].corners[i]);
    }
    for (int i = 0; i < 3; i++) {
        edges[i] = kr_vec3_subtract(corners[(i + 1) % 3], corners[i]);
    }
    bool apart = separates(kr_vec3_cross(edges[0], edges[1]), corners);
    for (int i = 0; i < 3 && !apart; i++) {
        kr_vec3 axis = kr_vec3_make(i == 0, i == 1, i == 2);
        apart = separates(axis, corners);
        for (int edge = 0; edge < 3; edge++) {
            apart |= separates(kr_vec3_cross(axis, edges[edge]), corners);
        }
    }
    test->crosses = !apart;
}

bool kr_collider_crosses_box(const kr_collider *collider, const kr_affine *box) {
    box_test test = {kr_affine_inverse(*box), false};
    kr_bounds cube = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(1));
    search_collider((search){collider, kr_bounds_transform(box, cube), test_facet, &test});
    return test.crosses;
}
