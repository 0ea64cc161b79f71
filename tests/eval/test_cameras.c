#include "support/scenes.h"
#include "support/shots.h"

#define BALL FRONT_CAMERA MATTE("1 1 1") "#joint_begin a #shape_sphere 0 0 0 0 1 #joint_end"
#define RUNNING "'joints': {'a': {'translate': [[0, [0, 0, 0]], [10, [40, 0, 0]]]}}"

#define assert_view(project, seconds, px, py, pz, fx, fy, fz)                                      \
    do {                                                                                           \
        kr_camera view = kr_evaluate_camera(&(project)->playback->evaluator, seconds);             \
        assert_vec3_near(view.position, kr_vec3_make(px, py, pz), 1e-6);                           \
        assert_vec3_near(view.forward, kr_vec3_unit(kr_vec3_make(fx, fy, fz)), 1e-6);              \
    } while (0)

TEST(cuts_switch_between_standing_and_orbiting_cameras) {
    const char *shot = RUNNING
        ", 'cuts': [[4, 'eye'], [2, 'round']], 'cameras': {'zoom': {'fov': [[0, 10], [2, 30]]},"
        " 'round': {'target': [0, 1, 0], 'distance': 2, 'longitude': 90, 'latitude': [[2, 0], [4, "
        "180]]},"
        " 'eye': {'position': [0, 0, 20], 'watch': 'a', 'target': [0, 3, 0]}}";
    kr_project *project = load_shot(BALL, shot, "");
    assert_view(project, 1, 0, 0, 10, 0, 0, -1);
    assert_near(kr_evaluate_camera(&project->playback->evaluator, 1).field_of_view, kr_radians(20),
                1e-12);
    assert_view(project, 2, 2, 1, 0, -1, 0, 0);
    assert_view(project, 3, 0, 3, 0, 0, -1, 0);
    assert_vec3_near(kr_evaluate_camera(&project->playback->evaluator, 3).up,
                     kr_vec3_make(-1, 0, 0),
                     1e-9); // over the pole
    assert_view(project, 5, 0, 0, 20, 20, 3, -20);
    kr_project_destroy(project);
    project = load_shot(BALL, shot, "camera=round set=camera.position=0,1,7");
    assert_view(project, 5, 0, 1, 7, 0, 0, -1);
    kr_project_destroy(project);
}

TEST(a_chase_trails_by_its_lag_and_turns_with_the_joint) {
    kr_project *project = load_shot(
        BALL, RUNNING ", 'cameras': {'c': {'chase': 'a', 'lag': 0.5, 'position': [0, 0, 5]}}", "");
    assert_view(project, 0, 0, 0, 5, 0, 0, -1);
    assert_view(project, 5, 18, 0, 5, 0, 0, -1);
    kr_project_destroy(project);
    project = load_shot(BALL,
                        "'joints': {'a': {'rotate': [0, 90, 0], 'scale': 7}}, 'cameras': {'c': "
                        "{'chase': 'a', 'position': [0, 0, 5]}}",
                        "");
    assert_view(project, 0, 5, 0, 0, -1, 0, 0);
    kr_project_destroy(project);
}

TEST(built_in_cameras_keep_a_runaway_actor_whole_in_view) {
    const char *flags[] = {"camera=fit", "camera=follow", "camera=orbit"};
    for (size_t i = 0; i < KR_COUNT(flags); i++) {
        kr_project *project = load_shot(BALL, RUNNING, flags[i]);
        for (int second = 0; second <= 10; second++) {
            kr_camera view = kr_evaluate_camera(&project->playback->evaluator, second);
            kr_vec3 to_ball = kr_vec3_subtract(kr_vec3_make(4 * second, 0, 0), view.position);
            double reach = kr_vec3_dot(to_ball, view.forward) * 0.3;
            assert_true(fabs(kr_vec3_dot(to_ball, view.up)) + 1 < reach);
            assert_true(fabs(kr_vec3_dot(to_ball, view.right)) + 1 < reach * 16 / 9);
            assert_true(i != 1 || kr_vec3_length(to_ball) < 8);
        }
        kr_vec3 first = kr_evaluate_camera(&project->playback->evaluator, 0).forward;
        assert_true((kr_evaluate_camera(&project->playback->evaluator, 5).forward.z * first.z <
                     0) == (i == 2));
        kr_project_destroy(project);
    }
}

TEST(a_path_is_flown_at_constant_speed_however_its_points_are_spaced) {
    write_file("line.txt", "0 0 0\n0.1 0 0\n0.1 0 0\n5 0 0\n10 0 0\n");
    kr_project *project = load_shot(BALL, RUNNING, "camera-path=line.txt");
    for (int second = 0; second <= 10; second++) {
        kr_camera view = kr_evaluate_camera(&project->playback->evaluator, second);
        assert_vec3_near(view.position, kr_vec3_make(second, 0, 0), 1e-3);
        assert_vec3_near(view.forward, kr_vec3_make(1, 0, 0), 1e-9);
    }
    kr_project_destroy(project);
    project = load_shot(BALL, RUNNING, "camera-path=line.txt look-at=10,3,0");
    assert_view(project, 10, 10, 0, 0, 0, 1, 0);
    kr_project_destroy(project);
    project = load_shot(BALL, "'joints': {'a': {'translate': [0, 0, -4]}}",
                        "camera-path=line.txt look-at=a");
    assert_int_equal(project->timeline.film_frames, 151);
    assert_view(project, 5, 10, 0, 0, -10, 0, -4);
    kr_project_destroy(project);
}

// Returns the lowest that `up` points.
static double fly_smoothly(const char *points, const char *flags) {
    write_file("path.txt", "%s", points);
    kr_project *project = load_shot(BALL, RUNNING, flags);
    kr_camera last = kr_evaluate_camera(&project->playback->evaluator, 0);
    double step = kr_vec3_distance(
        last.position, kr_evaluate_camera(&project->playback->evaluator, 0.005).position);
    double lowest = 1;
    for (int i = 1; i <= 2000; i++) {
        kr_camera view = kr_evaluate_camera(&project->playback->evaluator, i * 0.005);
        assert_near(kr_vec3_distance(view.position, last.position) / step, 1, 0.01);
        assert_vec3_near(view.up, last.up, 0.03);
        lowest = kr_min(lowest, view.up.y);
        last = view;
    }
    kr_project_destroy(project);
    return lowest;
}

TEST(vertical_stretches_and_loops_make_no_jump_in_roll) {
    fly_smoothly("0 0 0\n4 0 0\n6 2 0\n6 2 0\n6 6 0\n6 10 0\n6 12 2\n6 12 6\n",
                 "camera-path=path.txt");
    fly_smoothly("0 0 0\n0 5 0\n", "camera-path=path.txt");
    fly_smoothly("-5 5 0\n0 5 0\n5 5 0\n", "camera-path=path.txt look-at=0,0,0");
    assert_near(fly_smoothly("0 0 0\n3 3 0\n0 6 0\n-3 3 0\n0 0 0\n", "camera-path=path.txt"), -1,
                1e-3);
}

TEST(a_climbing_spiral_stays_level) {
    kr_text points = {0};
    for (int i = 0; i < 30; i++) {
        kr_text_append(&points, "%f %d %f\n", 4 * cos(i * 0.7), i, 4 * sin(i * 0.7));
    }
    write_file("path.txt", "%s", points.bytes);
    free(points.bytes);
    kr_project *project = load_shot(BALL, RUNNING, "camera-path=path.txt");
    for (int second = 0; second <= 10; second++) {
        assert_near(kr_evaluate_camera(&project->playback->evaluator, second).right.y, 0, 1e-3);
    }
    kr_project_destroy(project);
}

TEST(a_track_paces_a_flight) {
    kr_project *p = load_shot("#ambient 1 1 1\n",
                              "'cameras': {'c': {'path': [[0, 0, 0], [8, 0, 0]], 'along': [[0, 0], "
                              "{'time': 2, 'value': 1, 'ease': 'in'}]}}",
                              "");
    assert_vec3_near(kr_evaluate_camera(&p->playback->evaluator, 1).position, kr_vec3_make(2, 0, 0),
                     1e-3);
    kr_project_destroy(p);
}

RUN_TESTS(T(a_track_paces_a_flight), T(cuts_switch_between_standing_and_orbiting_cameras),
          T(a_chase_trails_by_its_lag_and_turns_with_the_joint),
          T(built_in_cameras_keep_a_runaway_actor_whole_in_view),
          T(a_path_is_flown_at_constant_speed_however_its_points_are_spaced),
          T(vertical_stretches_and_loops_make_no_jump_in_roll), T(a_climbing_spiral_stays_level))
