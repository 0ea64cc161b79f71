// Crossings are held against each shape's inequality.
#include "geom/csg.h"
#include "geom/tessellate.h"
#include "support/support.h"

// Negative inside the unit shape.
static double excess(const kr_solid *solid, kr_vec3 p) {
    double from_axis = hypot(p.x, p.z);
    const double by_kind[] = {kr_vec3_length(p) - 1, kr_vec3_largest(p) - 1,
                              fmax(from_axis, fabs(p.y)) - 1,
                              fmax(from_axis - (1 - p.y) / 2, -1 - p.y),
                              hypot(from_axis - (1 - solid->tube), p.y) - solid->tube};
    return by_kind[solid->kind];
}

static kr_solid random_solid(int kind) {
    double tube = kind == KR_TORUS ? random_between(0.05, 0.9) : 0; // past 0.5 it overlaps itself
    return (kr_solid){random_map(0.5), kind, 0, tube};
}

// Some run along an axis, or along a cone's side.
static kr_ray random_line(int trial) {
    const kr_vec3 special[] = {kr_vec3_make(0, 1, 0), kr_vec3_make(-1, 0, 0),
                               kr_vec3_make(1, -2, 0)};
    kr_vec3 direction = trial % 7 < 3 ? special[trial % 7] : random_vector(1);
    return (kr_ray){random_vector(1), kr_vec3_unit(direction)};
}

TEST(lines_are_inside_just_between_their_crossings) {
    int crossed = 0;
    for (int trial = 0; trial < 3000; trial++) {
        kr_solid solid = random_solid(trial % KR_SOLID_KINDS);
        kr_ray line = random_line(trial);
        kr_crossing crossings[KR_MOST_CROSSINGS];
        int count = kr_solid_cross(&solid, line, crossings);
        crossed += count;
        for (int i = 0; i < count; i++) {
            kr_vec3 point = kr_ray_at(line, crossings[i].distance);
            kr_vec3 normal = kr_vec3_unit(kr_solid_normal(&solid, point, crossings[i].face));
            assert_near(excess(&solid, point), 0, 1e-9);
            assert_true(excess(&solid, kr_vec3_add_scaled(point, normal, 1e-6)) > 9e-7);
        }
        for (int step = -40; step <= 40; step++) {
            int passed = 0;
            for (int i = 0; i < count; i++) {
                passed += crossings[i].distance < step * 0.1;
            }
            assert_int_equal(passed % 2, excess(&solid, kr_ray_at(line, step * 0.1)) < 0);
        }
    }
    assert_true(crossed > 4000);
}

static kr_vec3 corner_of(const kr_mesh *mesh, const kr_solid *solid, size_t triangle, int k) {
    const kr_vertex *v = &mesh->vertices[mesh->triangles[triangle].corners[k]];
    return kr_vec3_add_scaled(kr_vec3_scale(kr_vec3_from_floats(v->position), 1 - solid->tube),
                              kr_vec3_from_floats(v->normal), solid->tube);
}

TEST(tessellations_have_the_right_volume_and_lie_within_the_bounds) {
    const double volumes[] = {4 * KR_PI / 3, 8, 2 * KR_PI, 2 * KR_PI / 3,
                              2 * KR_PI * KR_PI * 0.75 / 16};
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        kr_solid solid = {random_map(1), kind, 0, kind == KR_TORUS ? 0.25 : 0};
        kr_bounds bounds = kr_solid_bounds(&solid);
        kr_mesh mesh = kr_tessellate(kind, 64);
        double volume = 0;
        for (size_t i = 0; i < mesh.triangle_count; i++) {
            kr_vec3 a = corner_of(&mesh, &solid, i, 0);
            volume += kr_vec3_dot(a, kr_vec3_cross(corner_of(&mesh, &solid, i, 1),
                                                   corner_of(&mesh, &solid, i, 2))) /
                      6;
            assert_near(excess(&solid, a), 0, 1e-6);
            assert_near(kr_bounds_distance(bounds, kr_affine_apply(&solid.frame, a)), 0, 1e-6);
        }
        assert_near(volume / volumes[kind], 1, 0.005);
        kr_mesh_release(&mesh);
    }
}

static bool holds(const kr_csg_leaf *leaf, kr_vec3 point) {
    kr_affine inverse = kr_affine_inverse(leaf->solid.frame);
    return excess(&leaf->solid, kr_affine_apply(&inverse, point)) < 0;
}

// (a and (b or c)) minus (d or e)
TEST(csg_follows_the_logic_of_its_tree) {
    const kr_csg_node nodes[] = {{KR_NO_CSG, 1, false, true},
                                 {0, 2, false, true},
                                 {0, 1, true, false},
                                 {1, 1, false, false}};
    const int32_t parents[] = {1, 3, 3, 2, 2};
    kr_csg_scratch scratch = kr_csg_scratch_create(KR_COUNT(nodes), 5);
    kr_affine identity = kr_affine_identity();
    size_t crossed = 0;
    for (int trial = 0; trial < 600; trial++) {
        kr_csg_leaf l[5];
        for (int i = 0; i < 5; i++) {
            l[i] = (kr_csg_leaf){random_solid((trial + i) % KR_SOLID_KINDS), parents[i]};
        }
        kr_csg csg = kr_csg_prepare(nodes, l, 5, &identity);
        kr_ray line = random_line(trial);
        size_t count = kr_csg_cross(&csg, line, &scratch);
        crossed += count;
        for (int step = -30; step <= 30; step++) {
            bool inside = false;
            for (size_t i = 0; i < count && scratch.crossings[i].at.distance < step * 0.1; i++) {
                inside = scratch.crossings[i].enters_whole;
            }
            kr_vec3 p = kr_ray_at(line, step * 0.1);
            assert_int_equal(inside, holds(&l[0], p) && (holds(&l[1], p) || holds(&l[2], p)) &&
                                         !holds(&l[3], p) && !holds(&l[4], p));
        }
        kr_csg_release(&csg);
    }
    assert_true(crossed > 100);
    kr_csg_scratch_release(&scratch);
}

static int measure_levels(const kr_bvh *bvh, uint32_t node, size_t *boxes) {
    int deepest = 0;
    for (int i = 0; i < KR_BVH_WIDTH; i++) {
        kr_bvh_link link = bvh->nodes[node].children[i];
        *boxes += link.count;
        if (link.count == 0 && !kr_bvh_link_is_unused(link)) {
            deepest = (int)fmax(deepest, measure_levels(bvh, link.first, boxes));
        }
    }
    return deepest + 1;
}

TEST(awkward_boxes_still_make_a_shallow_bvh) {
    enum { COUNT = 5000 };
    kr_bvh_box *boxes = KR_NEW(kr_bvh_box, COUNT);
    for (int i = 0; i < COUNT; i++) { // ever smaller, and at last all alike
        double size = pow(0.5, i);
        boxes[i] = kr_bvh_box_around(
            kr_bounds_around(kr_vec3_make(size, 0, 0), kr_vec3_make(size / 4, size, size)));
    }
    kr_bvh bvh = kr_bvh_build(boxes, COUNT, 1);
    size_t found = 0;
    assert_in_range(measure_levels(&bvh, 0, &found), 5, KR_BVH_MOST_LEVELS);
    assert_int_equal(found, COUNT);
    kr_bvh_release(&bvh);
    free(boxes);
}

RUN_TESTS(T(lines_are_inside_just_between_their_crossings),
          T(tessellations_have_the_right_volume_and_lie_within_the_bounds),
          T(csg_follows_the_logic_of_its_tree), T(awkward_boxes_still_make_a_shallow_bvh))
