#include "support/actors.h"

#define BALL "#joint_begin ball\n#joint_end\n"
// The plane y = 1 + x / 2, as two triangles.
#define SLOPE                                                                                      \
    "#vertex -9 -3.5 -9 0 1 0 0 0\n#vertex 9 5.5 -9 0 1 0 0 0\n#vertex 9 5.5 9 0 1 0 0 "           \
    "0\n#vertex -9 -3.5 9 0 1 0 0 0\n#shape_triangle 1 0 2 1\n#shape_triangle 1 0 3 2\n"

static kr_vec3 axis_of(const kr_project *p, const char *joint, double seconds, kr_vec3 axis) {
    kr_affine world = world_of(p, joint, seconds);
    return kr_mat3_apply(&world.linear, axis);
}

TEST(a_joint_looks_at_a_moving_target_without_rolling) {
    kr_project *p =
        load_shot(PAINTS FIGURE BALL,
                  "'joints': {'ball': {'translate': {'spin': [1, 0.3, -2], 'value': [-2, 0, 4]}}},"
                  "'constraints': [{'joint': 'arm', 'look_at': 'ball', 'offset': [0, 1, 0]}, "
                  "{'joint': 'hip', 'look_at': [9, 1, 0], 'limit': 40}]",
                  "");
    for (int i = 0; i < 50; i++) {
        double t = random_between(0, 6);
        assert_vec3_near(axis_of(p, "arm", t, kr_vec3_make(0, 0, 1)),
                         kr_vec3_unit(kr_vec3_make(t - 2, 0.3 * t - 0.5, 4 - 2 * t)), 1e-9);
        assert_near(position_of(p, "hand", t).y, 1.5, 1e-9);
    }
    assert_near(heading_of(p, "hip", 0), 40, 1e-9);
    kr_project_destroy(p);
}

TEST(a_limb_reaches_its_target_and_keeps_its_lengths) {
    for (int i = 0; i < 60; i++) {
        kr_vec3 way = random_vector(0.8);
        kr_vec3 hip = kr_vec3_make(0, 1, 0);
        char *members = kr_text_format("'joints': {'knee': {'rotate': [%d, 0, 0]}}, 'constraints': "
                                       "[{'joint': 'foot', 'reach': [%.17g, %.17g, %.17g]}]",
                                       i % 2 * 40, way.x, way.y + 1, way.z);
        kr_project *p = load_shot(PAINTS FIGURE, members, "");
        kr_vec3 knee = position_of(p, "knee", 0);
        kr_vec3 foot = position_of(p, "foot", 0);
        assert_vec3_near(foot, kr_vec3_add_scaled(hip, way, kr_min(1, 1 / kr_vec3_length(way))),
                         1e-6);
        assert_near(kr_vec3_distance(hip, knee), 0.5, 1e-9);
        assert_near(kr_vec3_distance(knee, foot), 0.5, 1e-9);
        assert_mat3_near(world_of(p, "foot", 0).linear,
                         rotation_about(kr_vec3_make(1, 0, 0), i % 2 * 40), 1e-9);
        kr_project_destroy(p);
        free(members);
    }
    kr_project *p = load_shot(
        PAINTS FIGURE,
        "'constraints': [{'joint': 'foot', 'reach': [0, 0.8, 0], 'bend': '-x', 'weight': 0.5}]",
        "");
    assert_at(p, "knee", 0, -0.4, 0.7, 0);
    kr_project_destroy(p);
}

TEST(a_steered_vehicle_follows_height_and_slope) {
    kr_project *p = load_shot(PAINTS SLOPE FIGURE,
                              "'actors': {'body': {}}, 'cues': ['go 4 3'], 'constraints': "
                              "[{'joint': 'body', 'ground': 'brick', 'footprint': [1, 2]}]",
                              "");
    kr_vec3 normal = kr_vec3_unit(kr_vec3_make(-0.5, 1, 0));
    for (int t = 0; t < 12; t++) {
        kr_vec3 foot = position_of(p, "foot", t);
        assert_near(foot.y, 1 + foot.x / 2, 1e-5);
        assert_vec3_near(axis_of(p, "body", t, kr_vec3_make(0, 1, 0)), normal, 1e-5);
    }
    assert_vec3_near(position_of(p, "foot", 99), kr_vec3_make(4, 3, 3), 1e-5);
    kr_project_destroy(p);
}

TEST(a_foot_stays_on_uneven_ground) {
    kr_project *p =
        load_shot(PAINTS SLOPE FIGURE,
                  "'joints': {'hip': {'translate': [0.4, 0, 0]}}, 'constraints': [{'joint': "
                  "'body', 'ground': 'brick'}, {'joint': 'foot', 'plant': 'brick'}]",
                  "");
    assert_vec3_near(position_of(p, "body", 0), kr_vec3_make(0, 2, 0), 1e-5);
    assert_vec3_near(position_of(p, "foot", 0), kr_vec3_make(0.4, 1.2, 0), 1e-5);
    kr_project_destroy(p);
}

TEST(a_joint_rides_a_path) {
    kr_project *p = load_shot(PAINTS FIGURE,
                              "'constraints': [{'joint': 'body', 'path': [[0, 0, 0], [3, 4, 0], "
                              "[6, 8, 0]], 'along': [[0, 0], [10, 1]]}]",
                              "");
    assert_vec3_near(position_of(p, "body", 2.5), kr_vec3_make(1.5, 2, 0), 1e-4);
    assert_vec3_near(axis_of(p, "body", 2.5, kr_vec3_make(0, 0, 1)), kr_vec3_make(0.6, 0.8, 0),
                     1e-6);
    assert_int_equal(p->timeline.film_frames, 301);
    kr_project_destroy(p);
}

RUN_TESTS(T(a_joint_looks_at_a_moving_target_without_rolling),
          T(a_limb_reaches_its_target_and_keeps_its_lengths),
          T(a_steered_vehicle_follows_height_and_slope), T(a_foot_stays_on_uneven_ground),
          T(a_joint_rides_a_path))
