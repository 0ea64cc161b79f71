// Readable keys, by where they carry a point of joint `a`.
#include "support/shots.h"

#define JOINTS "#joint_begin a #joint_end #joint_begin b #joint_end"

typedef struct {
    double time;
    double x, y, z;
} sighting;

static void check_path(const char *members, const char *flags, kr_vec3 point,
                       const sighting *wanted, size_t count) {
    kr_project *project = load_shot(JOINTS, members, flags);
    for (size_t i = 0; i < count; i++) {
        kr_affine world = kr_rig_pose_node(&project->shot->rig, 1, wanted[i].time);
        kr_vec3 got = kr_affine_apply(&world, point);
        if (!(kr_vec3_distance(got, kr_vec3_make(wanted[i].x, wanted[i].y, wanted[i].z)) < 1e-5)) {
            fail_msg("%s\nat %g s the point is at %g %g %g", members, wanted[i].time, got.x, got.y,
                     got.z);
        }
    }
    kr_project_destroy(project);
}

#define expect_with(members, flags, x, y, z, ...)                                                  \
    check_path(members, flags, kr_vec3_make(x, y, z), (sighting[]){__VA_ARGS__},                   \
               sizeof((sighting[]){__VA_ARGS__}) / sizeof(sighting))
#define expect(tracks, x, y, z, ...)                                                               \
    expect_with("'joints': {'a': " tracks "}", "", x, y, z, __VA_ARGS__)

TEST(keys_have_their_own_times_in_any_order) {
    expect("{'translate': [[3, [0, 4, 0]], [1, [2, 0, 0]], [2, [0, 0, 0]]]}", 0, 0, 0, {0, 2, 0, 0},
           {1.5, 1, 0, 0}, {2.25, 0, 1, 0}, {9, 0, 4, 0});
}

TEST(from_0_to_720_turns_twice_and_negatives_mirror_it) {
    expect("{'rotate': {'axis': 'z', 'keys': [[0, 0], [8, 720]]}}", 1, 0, 0, {1, 0, 1, 0},
           {2, -1, 0, 0}, {5, 0, 1, 0}, {7, 0, -1, 0});
    expect("{'rotate': [[0, [0, 0, 0]], [8, [0, 0, -720]]]}", 1, 0, 0, {1, 0, -1, 0}, {5, 0, -1, 0},
           {7, 0, 1, 0});
    expect("{'rotate': {'axis': 'z', 'keys': [{'by': -180, 'speed': 90}]}, 'translate': [{'by': "
           "[0, 0, -6], 'speed': 3}]}",
           1, 0, 0, {1, 0, -1, -3}, {2, -1, 0, -6});
}

TEST(axes_orders_and_the_order_of_parts) {
    expect("{'rotate': {'axis': [1, 1, 1], 'value': 120}}", 1, 0, 0, {0, 0, 1, 0});
    expect("{'rotate': [90, 0, 90]}", 0, 1, 0, {0, 0, 0, 1});
    expect("{'rotate': {'order': 'zyx', 'value': [90, 0, 90]}}", 0, 1, 0, {0, -1, 0, 0});
    expect("{'translate': [5, 0, 0], 'scale': [2, 1, 1], 'rotate': [0, 0, 90]}", 1, 0, 0,
           {0, 5, 2, 0});
    expect("[{'scale': [1, 3, 1], 'translate': [1, 0, 0]}, {'rotate': [0, 0, 90], 'translate': [0, "
           "1, 0]}]",
           1, 0, 0, {0, 1, 4, 0});
}

// A unit square rolls right over its corners; its middle is followed.
TEST(a_pivot_changes_with_no_jump) {
    double top = sqrt(0.5);
    expect("{'rotate': {'axis': 'z', 'keys': [{'after': 1, 'by': -90, 'pivot': [1, 0, 0]},"
           " {'after': 1, 'by': -90, 'pivot': [1, 1, 0]}, {'after': 1, 'by': -90, 'pivot': [0, 1, "
           "0]}]}}",
           0.5, 0.5, 0, {0, 0.5, 0.5, 0}, {0.5, 1, top, 0}, {1 - 1e-7, 1.5, 0.5, 0},
           {1 + 1e-7, 1.5, 0.5, 0}, {1.5, 2, top, 0}, {2.5, 3, top, 0}, {3, 3.5, 0.5, 0});
    expect("{'scale': {'pivot': [1, 0, 0], 'value': 3}}", 2, 1, 0, {0, 4, 3, 0});
    expect_with("'joints': {'a': {'rotate': {'axis': 'z', 'keys': [{'after': 1, 'by': -90, "
                "'pivot': [1, 0, 0]},"
                " {'after': 1, 'by': -90, 'pivot': [1, 1, 0]}]}}}",
                "set=a.rotate=-135", 0.5, 0.5, 0, {2, 2, top, 0});
}

TEST(relative_keys_speeds_and_holds) {
    expect("{'translate': [{'time': 9, 'by': [1, 0, 0]}, {'time': 1, 'value': [1, 0, 0], 'hold': "
           "1}, {'speed': 2.5, 'by': [3, 4, 0]}, {'after': 1, 'by': [0, 0, 2]}]}",
           0, 0, 0, {1.9, 1, 0, 0}, {3, 2.5, 2, 0}, {4.5, 4, 4, 1}, {9, 5, 4, 2});
    expect("{'scale': [[0, 2], {'after': 1, 'by': 3}]}", 1, 0, 0, {1, 6, 0, 0});
    expect("{'scale': {'curve': 'catmull-rom', 'keys': [[0, 0], {'time': 1, 'value': 1, 'hold': "
           "2}, [4, 5]]}}",
           1, 0, 0, {1.33, 1, 0, 0}, {2.8, 1, 0, 0});
}

#define expect_eased(ease, ...)                                                                    \
    expect("{'scale': [[0, 0], {'time': 1, 'value': 1, 'ease': " ease "}]}", 1, 0, 0, __VA_ARGS__)

// Penner's "back" curve, u^2 ((s + 1) u - s) with s = 1.70158, is -0.1 at its lowest.
TEST(eases_are_their_polynomials) {
    double lowest = 2 * 1.70158 / (3 * 2.70158);
    expect_eased("'in'", {0.3, 0.09, 0, 0});
    expect_eased("'out'", {0.3, 0.51, 0, 0});
    expect_eased("'in-out'", {0.25, 5.0 / 32, 0, 0});
    expect_eased("'anticipate'", {lowest, -0.1, 0, 0}, {1, 1, 0, 0});
    expect_eased("'overshoot'", {1 - lowest, 1.1, 0, 0}, {1, 1, 0, 0});
    expect_eased("'step'", {0.99, 0, 0, 0}, {1, 1, 0, 0});
    expect_eased("[0, 1, 0, 1]", {0.125, 0.875, 0, 0});
}

#define SLIDER                                                                                     \
    "'variables': {'v': {'default': 0.5, 'range': [0, 1]}, 'w': {'range': [0, 2], 'value': [[0, "  \
    "0], [4, 4]]}},"                                                                               \
    "'joints': {'a': {'scale': 'w', 'translate': {'driver': 'v', 'keys': [[0, [0, 0, 0]], [1, "    \
    "[0, 8, 0]]]}}}"

TEST(variables_drive_tracks_within_their_range) {
    expect_with(SLIDER, "", 1, 0, 0, {1, 1, 4, 0}, {3, 2, 4, 0});
    expect_with(SLIDER, "set=v=1 set=w=0.5", 1, 0, 0, {3, 0.5, 8, 0});
    expect_with(SLIDER, "set=a.translate=0,0,7", 1, 0, 0, {3, 2, 0, 7});
}

TEST(tracks_go_on_top_of_a_key_file_unless_it_is_dropped) {
    write_file("a.key", "#DOFS 2 a b #DURATION 1 #FRAMES 1 0 1 0 0 -1 0 0 0 0 0 1 0 5 0 0 1 1 0 0 "
                        "0 0 1 0 0 0 0 1 0 0 0 0 1");
    expect_with("'keys': ['a.key'], 'joints': {'a': {'translate': [1, 0, 0], 'scale': [2, 1, 1]}}",
                "", 1, 0, 0, {0, 6, 2, 0});
    kr_project *project =
        load_shot("#key_file a.key " JOINTS, "'keys': [], 'joints': {'b': {}}", "");
    assert_int_equal(project->shot->scene.clips.count, 0);
    kr_project_destroy(project);
}

TEST(a_name_that_left_the_model_warns_and_the_rest_play) {
    expect_with("'joints': {'bb': {'scale': 9}, 'A': {'scale': 2}}, 'lights': {'3': {}}, "
                "'materials': {'tin': {}}",
                "", 1, 0, 0, {0, 2, 0, 0});
    assert_said("shot.json:1:27: warning: the scene has no joint 'bb', so these tracks do nothing; "
                "did you mean 'b'?");
    assert_said("warning: the scene has no light '3'");
    assert_said("warning: the scene has no material 'tin'");
}

RUN_TESTS(T(keys_have_their_own_times_in_any_order),
          T(from_0_to_720_turns_twice_and_negatives_mirror_it),
          T(axes_orders_and_the_order_of_parts), T(a_pivot_changes_with_no_jump),
          T(relative_keys_speeds_and_holds), T(eases_are_their_polynomials),
          T(variables_drive_tracks_within_their_range),
          T(tracks_go_on_top_of_a_key_file_unless_it_is_dropped),
          T(a_name_that_left_the_model_warns_and_the_rest_play))
