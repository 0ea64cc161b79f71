// Built surfaces against the areas and volumes of the shapes that they stand for.
#include "geom/surface.h"
#include "support/support.h"

typedef struct {
    double area, volume;
    double least_agreement; // the cosine between a vertex's normal and its face's
} measures;

// Releases the surface.
static measures measure(kr_surface *surface) {
    measures m = {0, 0, 1};
    kr_vec3 apex = kr_vec3_make(0.3, -0.7, 0.2); // any point serves only if the surface is closed
    for (size_t i = 0; i < surface->triangles.count; i++) {
        const kr_surface_vertex *v[3];
        for (int k = 0; k < 3; k++) {
            v[k] = &surface->vertices.items[surface->triangles.items[i].corners[k]];
        }
        kr_vec3 face = kr_vec3_cross(kr_vec3_subtract(v[1]->position, v[0]->position),
                                     kr_vec3_subtract(v[2]->position, v[0]->position));
        m.area += kr_vec3_length(face) / 2;
        m.volume += kr_vec3_dot(face, kr_vec3_subtract(v[0]->position, apex)) / 6;
        for (int k = 0; k < 3; k++) {
            m.least_agreement =
                kr_min(m.least_agreement,
                       kr_vec3_dot(kr_vec3_unit(face), kr_vec3_from_floats(v[k]->normal)));
        }
    }
    kr_surface_release(surface);
    return m;
}

// Its area is that of the triangles round the origin.
static kr_outline random_star(int corners, double *area) {
    kr_outline star = {0};
    for (int i = 0; i < corners; i++) {
        double angle = 2 * KR_PI * i / corners;
        KR_PUSH(star,
                kr_vec3_scale(kr_vec3_make(cos(angle), sin(angle), 0), random_between(0.1, 2)));
    }
    *area = 0;
    for (int i = 0; i < corners; i++) {
        *area += kr_vec3_length(star.items[i]) * kr_vec3_length(star.items[(i + 1) % corners]) *
                 sin(2 * KR_PI / corners) / 2;
    }
    return star;
}

TEST(concave_polygons_are_covered_exactly_once) {
    for (int corners = 3; corners < 120; corners++) {
        double area = 0;
        kr_outline star = random_star(corners, &area);
        kr_surface surface = {0};
        assert_false(kr_outline_crosses_itself(&star));
        assert_true(kr_outline_can_be_filled(&star));
        kr_surface_add_polygon(&surface, &star);
        measures flat = measure(&surface);
        assert_near(flat.area, area, 1e-9);
        assert_near(flat.least_agreement, 1, 1e-9);
        kr_surface_add_polygon(&surface, &star);
        kr_surface_extrude(&surface, &star, 1, 0.5);
        assert_near(measure(&surface).volume, area * 0.5, 1e-9);
        free(star.items);
    }
}

// Skylines on a grid are full of corners that line up.
TEST(corners_in_line_do_no_harm) {
    for (int round = 0; round < 300; round++) {
        kr_outline skyline = {0};
        double area = 0;
        KR_PUSH(skyline, kr_vec3_make(0, 0, 0));
        KR_PUSH(skyline, kr_vec3_make(0.1 * 8, 0, 0));
        for (int x = 8; x > 0; x--) {
            double y = 0.1 * floor(random_between(1, 5));
            KR_PUSH(skyline, kr_vec3_make(0.1 * x, y, 0));
            KR_PUSH(skyline, kr_vec3_make(0.1 * (x - 1), y, 0));
            area += 0.1 * y;
        }
        kr_surface surface = {0};
        assert_false(kr_outline_crosses_itself(&skyline));
        assert_true(kr_outline_can_be_filled(&skyline));
        kr_surface_add_polygon(&surface, &skyline);
        assert_near(measure(&surface).area, area, 1e-12);
        free(skyline.items);
    }
}

TEST(a_fan_covers_a_regular_polygon) {
    for (int sides = 3; sides < 40; sides++) {
        kr_outline outline = kr_outline_ellipse(kr_vec3_splat(0), 2, 3, sides);
        kr_surface surface = {0};
        kr_surface_add_fan(&surface, &outline);
        assert_near(measure(&surface).area, 2 * 3 * sides * sin(2 * KR_PI / sides) / 2, 1e-9);
        free(outline.items);
    }
}

TEST(a_rounded_box_has_steiners_volume) {
    for (int round = 0; round < 10; round++) {
        kr_vec3 core = kr_vec3_add(random_vector(0.5), kr_vec3_splat(0.5));
        double r = random_between(0.05, 0.5);
        kr_surface surface = {0};
        kr_surface_add_rounded_box(&surface, kr_vec3_add(core, kr_vec3_splat(r)), r);
        double volume = 8 * core.x * core.y * core.z +
                        8 * r * (core.x * core.y + core.y * core.z + core.z * core.x) +
                        2 * KR_PI * r * r * (core.x + core.y + core.z) + 4 * KR_PI * r * r * r / 3;
        measures m = measure(&surface);
        assert_near(m.volume / volume, 1, 0.01);
        assert_true(m.least_agreement > 0.98);
    }
}

TEST(a_lathe_makes_a_cone_with_a_sharp_rim) {
    kr_vec3 points[] = {kr_vec3_make(0, 0, 0), kr_vec3_make(2, 0, 0), kr_vec3_make(0, 3, 0)};
    kr_surface surface = {0};
    kr_surface_add_lathe(&surface, &(kr_outline){points, 3, 3});
    measures m = measure(&surface);
    assert_near(m.volume / (4 * KR_PI), 1, 0.005);
    assert_true(m.least_agreement > 0.99);
}

TEST(a_ramp_of_heights_has_its_planes_normal) {
    double heights[3 * 4];
    for (int i = 0; i < 3 * 4; i++) {
        int row = i / 4;
        heights[i] = 2 * (i % 4) - row; // a slope of 1 in x, and of -1/4 in z
    }
    kr_surface surface = {0};
    kr_surface_add_heights(&surface, (kr_height_grid){heights, 4, 3}, 6, 8);
    assert_vec3_near(kr_vec3_from_floats(surface.vertices.items[5].normal),
                     kr_vec3_unit(kr_vec3_make(-1, 1, 0.25)), 1e-6);
    assert_near(measure(&surface).least_agreement, 1, 1e-6);
}

TEST(smoothing_rounds_a_prisms_side_and_keeps_its_ends_flat) {
    kr_outline outline = kr_outline_ellipse(kr_vec3_splat(0), 1, 1, 12);
    kr_surface surface = {0};
    kr_surface_add_polygon(&surface, &outline);
    kr_surface_extrude(&surface, &outline, 1, 5);
    kr_surface_smooth(&surface);
    for (size_t i = 0; i < surface.vertices.count; i++) {
        kr_vec3 p = surface.vertices.items[i].position;
        bool on_an_end = i < (size_t)2 * 10 * 3;
        assert_vec3_near(kr_vec3_from_floats(surface.vertices.items[i].normal),
                         on_an_end ? kr_vec3_make(0, 0, p.z / 2.5) : kr_vec3_make(p.x, p.y, 0),
                         1e-6);
    }
    kr_surface_release(&surface);
    free(outline.items);
}

RUN_TESTS(T(concave_polygons_are_covered_exactly_once), T(corners_in_line_do_no_harm),
          T(a_fan_covers_a_regular_polygon), T(a_rounded_box_has_steiners_volume),
          T(a_lathe_makes_a_cone_with_a_sharp_rim), T(a_ramp_of_heights_has_its_planes_normal),
          T(smoothing_rounds_a_prisms_side_and_keeps_its_ends_flat))
