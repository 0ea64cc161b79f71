// Set operations as triangles, against volumes in closed form and against the exact solids.
#include "export/csg_mesh.h"
#include "support/support.h"

typedef enum { UNION, INTERSECTION, DIFFERENCE } operation;

typedef struct {
    double volume;
    kr_vec3 directed_area; // zero if the surface is closed
} measures;

static measures combine(operation how, kr_solid a, kr_solid b) {
    kr_csg_node nodes[] = {{KR_NO_CSG, how == INTERSECTION ? 2 : 1, false, how != UNION},
                           {0, 1, false, false},
                           {0, 1, how == DIFFERENCE, false}};
    kr_csg_leaf leaves[] = {{a, 1}, {b, 2}};
    kr_csg_mesher mesher = {nodes, kr_csg_scratch_create(KR_COUNT(nodes), 0), 0};
    kr_surface surface = {0};
    assert_true(kr_csg_mesh(&mesher, leaves, 2, &surface));
    measures m = {0};
    for (size_t i = 0; i < surface.triangles.count; i++) {
        kr_vec3 p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = surface.vertices.items[surface.triangles.items[i].corners[k]].position;
        }
        kr_vec3 face = kr_vec3_cross(kr_vec3_subtract(p[1], p[0]), kr_vec3_subtract(p[2], p[0]));
        m.directed_area = kr_vec3_add_scaled(m.directed_area, face, 0.5);
        m.volume += kr_vec3_dot(face, p[0]) / 6;
    }
    kr_surface_release(&surface);
    kr_csg_scratch_release(&mesher.scratch);
    return m;
}

static kr_solid solid_at(kr_solid_kind kind, double size, double x) {
    return (kr_solid){
        .frame = kr_affine_scaling(size, kr_vec3_make(x, 0, 0)), .kind = kind, .tube = 0.25};
}

TEST(boxes_that_share_planes_have_exact_volumes) {
    kr_solid a = solid_at(KR_BOX, 1, 0);
    assert_near(combine(UNION, a, solid_at(KR_BOX, 1, 0.5)).volume, 10, 1e-9);
    assert_near(combine(INTERSECTION, a, solid_at(KR_BOX, 1, 0.5)).volume, 6, 1e-9);
    assert_near(combine(DIFFERENCE, a, solid_at(KR_BOX, 1, 0.5)).volume, 2, 1e-9);
    assert_near(combine(UNION, a, solid_at(KR_BOX, 1, 2)).volume, 16, 1e-9);
    assert_near(combine(UNION, a, a).volume, 8, 1e-9);
    assert_near(combine(DIFFERENCE, a, a).volume, 0, 1e-9);
}

TEST(curved_solids_have_their_volumes_within_the_tessellation) {
    kr_solid box = solid_at(KR_BOX, 1, 0);
    assert_near(combine(DIFFERENCE, box, solid_at(KR_CYLINDER, 1, 0)).volume, 8 - 2 * KR_PI, 0.02);
    double lens = 5 * KR_PI / 12; // of unit balls whose centres are 1 apart
    assert_near(combine(INTERSECTION, solid_at(KR_SPHERE, 1, 0), solid_at(KR_SPHERE, 1, 1)).volume,
                lens, 0.015);
    double half_torus = KR_PI * KR_PI * 0.75 * 0.25 * 0.25;
    assert_near(combine(DIFFERENCE, box, solid_at(KR_TORUS, 1, 1)).volume, 8 - half_torus, 0.005);
}

TEST(the_parts_of_random_solids_are_closed_and_add_up) {
    static const double unit_volumes[] = {4 * KR_PI / 3, 8, 2 * KR_PI, 2 * KR_PI / 3};
    for (int round = 0; round < 8; round++) {
        kr_solid a = {.frame = random_map(0.4), .kind = (kr_solid_kind)(round % 4)};
        kr_solid b = {
            .frame = random_map(0.4), .kind = (kr_solid_kind)(1 + round / 2), .tube = 0.3};
        measures inside = combine(INTERSECTION, a, b);
        measures outside = combine(DIFFERENCE, a, b);
        double whole = unit_volumes[a.kind] * fabs(kr_mat3_determinant(a.frame.linear));
        assert_near(inside.volume + outside.volume, whole, 0.005 * whole);
        assert_vec3_near(inside.directed_area, kr_vec3_splat(0), 1e-3);
        assert_vec3_near(outside.directed_area, kr_vec3_splat(0), 1e-3);
    }
}

RUN_TESTS(T(boxes_that_share_planes_have_exact_volumes),
          T(curved_solids_have_their_volumes_within_the_tessellation),
          T(the_parts_of_random_solids_are_closed_and_add_up))
