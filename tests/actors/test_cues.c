#include "api/project.h"
#include "support/actors.h"

// clang-format off
#define ACTIONS \
    "'actions': {" \
    "  'walk': {'travel': 1, 'on_contact': 'raise'," \
    "           'joints': {'hip': {'rotate': {'axis': 'x', 'oscillate': 30}}}}," \
    "  'run': {'travel': 3, 'on_contact': 'fall'," \
    "          'joints': {'hip': {'rotate': {'axis': 'x', 'oscillate': 60}}," \
    "                     'arm': {'rotate': {'axis': 'x', 'oscillate': 40}}}}," \
    "  'raise': {'joints': {'arm': {'rotate': [[0, [0, 0, 0]], [0.5, [0, 0, 90]]]}}}," \
    "  'fall': {'joints': {'body': {'translate': [[0, [5, 0, 5]], [1, [5, -0.75, 6]]]}}}," \
    "  'veer': {'joints': {'body': {'translate': [[0, [0, 0, 0]], [1, [1, 0, 1]]]," \
    "                               'rotate': [[0, [0, 0, 0]], [1, [0, 90, 0]]]}}}," \
    "  'wave': {'lane': 'arms', 'joints': {'arm': {'rotate': [0, 50, 0]}}}}"

// Four walls, whose inner faces are 4 from the origin, and a floor.
#define ROOM \
    "#shape_box 1   0     1    4.005   9    4  0.01\n" \
    "#shape_box 1   0     1   -4.005   9    4  0.01\n" \
    "#shape_box 1   4.005 1    0       0.01 4  9\n" \
    "#shape_box 1  -4.005 1    0       0.01 4  9\n" \
    "#shape_box 1   0    -0.5  0       9    1  9\n"
// clang-format on

#define WALLS "'walls': 'brick', 'padding': 0.25"

static kr_project *load_cues(const char *actor, const char *cues) {
    char *members = kr_text_format(ACTIONS ", 'actors': {'body': {%s}}, 'cues': [%s]", actor, cues);
    kr_project *project =
        load_shot("#camera 0 10 0 0 -1 0 0 0 -1 1.5707963267948966\n" PAINTS ROOM FIGURE, members,
                  "factor=quaternion width=201 height=101");
    free(members);
    return project;
}

static void check_end(const char *actor, const char *cues, double x, double z, double heading) {
    kr_project *p = load_cues(actor, cues);
    assert_at(p, "body", 1000, x, 1, z);
    assert_near(remainder(heading_of(p, "body", 1000) - heading, 360), 0, 0.01);
    kr_project_destroy(p);
}

TEST(root_motion_adds_up) {
    check_end("", "'walk 2.5', 'walk', 'run 2'", 0, 9.5, 0);
    check_end("", "'veer 3'", 1, -1, 270);
    check_end("", "'fall 2', 'veer', 'wait 1'", 1, 3, 90);
    check_end("'at': [1, 0, 2], 'facing': 90", "'step 3', 'turn -90', 'back 2'", 4, 0, 0);
    check_end("'step': null, 'speed': 2", "'step 3', 'back'", 0, 4, 0);
}

TEST(a_looping_key_file_travels_a_whole_stride_each_lap) {
    kr_text keys = {0};
    for (int k = 0; k < 8; k++) {
        kr_text_append(&keys, "1 0 0 0 0 1 0 0 0 0 1 0 7 0 %g 1\n", 3 + k * 0.25);
    }
    write_file("stride.key", "#DOFS 1 body #DURATION 1 #FRAMES 8\n%s", keys.bytes);
    free(keys.bytes);
    kr_project *p = load_shot(
        PAINTS FIGURE,
        "'actions': {'walk': {'key': 'stride.key', 'cycle': true}}, 'cues': ['walk loop']",
        "duration=20");
    for (int i = 0; i < 100; i++) {
        double t = random_between(0, 20);
        assert_at(p, "body", t, 0, 1, 2 * t);
    }
    kr_project_destroy(p);
}

TEST(lanes_play_at_once_and_each_in_turn) {
    kr_project *p =
        load_cues("", "'walk 2', 'wave', 'wait 1 arms', 'wave', '5 raise', '7 stop raise'");
    assert_near(heading_of(p, "arm", 0.5), 50, 1e-9);
    assert_at(p, "body", 0.5, 0, 1, 0.5);
    assert_near(heading_of(p, "arm", 1.9), 0, 0);
    assert_near(heading_of(p, "arm", 2.5), 50, 1e-9);
    assert_at(p, "hand", 6.9, 0, 1.9, 2);
    assert_at(p, "hand", 7.3, 0.4, 1.5, 2);
    assert_near(p->shot->length.seconds, 7.25, 1e-9);
    kr_project_destroy(p);
}

static double speed_at(const kr_project *p, double seconds) {
    return kr_vec3_distance(position_of(p, "body", seconds),
                            position_of(p, "body", seconds + 1e-6)) /
           1e-6;
}

static double top_speed(const char *cues) {
    kr_project *p = load_cues("", cues);
    double end = p->shot->length.seconds - KR_DEFAULT_FADE;
    double top = 0;
    for (int i = 0; i < 500; i++) {
        top = kr_max(top, speed_at(p, end * i / 500));
    }
    assert_near(speed_at(p, 0), 0.5, 1e-3);
    assert_near(speed_at(p, end - 1e-5), 0.5, 1e-3);
    kr_project_destroy(p);
    return top;
}

TEST(steps_speed_up_with_those_that_wait) {
    assert_near(top_speed("'step'"), 0.5, 1e-2);
    assert_near(top_speed("'step', 'step'"), 0.8, 1e-2);
    assert_near(top_speed("'step 9'"), 1.4, 1e-2);
}

TEST(an_actor_arrives) {
    for (int i = 0; i < 30; i++) {
        kr_vec3 to = random_vector(i % 2 ? 9 : 0.4);
        char *cues = kr_text_format("'turn %g', 'go %.17g %.17g%s'", random_between(-180, 180),
                                    to.x, to.z, i % 3 ? "" : " with run");
        check_end(i % 5 ? "" : "'step': null", cues, to.x, to.z, kr_degrees(atan2(to.x, to.z)));
        free(cues);
    }
    check_end("", "'follow 0 2 0 5 0 6', 'face 1 6'", 0, 6, 90);
    check_end("", "'go 0 0'", 0, 0, 0);
}

TEST(a_pixel_is_projected_onto_the_floor) {
    // From 10 above, a view of 90 degrees spans 20 units in 101 pixels.
    check_end("", "'go pixel 150 50'", 50 * 20.0 / 101, 0, 90);
    check_end("'floor': 5", "'go pixel 100 0'", 0, -50 * 10.0 / 101, 180);
}

TEST(a_variable_counts_the_distance_and_a_level_camera_keeps_upright) {
    kr_project *p =
        load_shot(PAINTS FIGURE,
                  "'variables': {'gone': {'distance_of': 'body'}}, 'actors': {'body': {}}, 'cues': "
                  "['go 3 4', 'back 2'],"
                  "'joints': {'arm': {'translate': {'driver': 'gone', 'spin': [0, 1, 0]}}, 'hip': "
                  "{'rotate': [40, 0, 0]}},"
                  "'cameras': {'c': {'chase': 'hip', 'level': true, 'position': [0, 0, -5]}}",
                  "");
    kr_vec3 early = position_of(p, "body", 2);
    assert_near(position_of(p, "arm", 2).y, 1.5 + hypot(early.x, early.z), 1e-9);
    assert_at(p, "arm", 99, 1.8, 4.5, 2.4);
    assert_vec3_near(kr_evaluate_camera(&p->playback->evaluator, 99).position,
                     kr_vec3_make(-1.2, 1, -1.6), 1e-9);
    kr_project_destroy(p);
}

TEST(a_path_passes_through_its_points) {
    kr_project *p = load_cues("", "'follow 2 2 -1 5 3 7'");
    double nearest = INFINITY;
    for (int i = 0; i < 4000; i++) {
        nearest = kr_min(
            nearest, kr_vec3_distance(position_of(p, "body", i * 0.005), kr_vec3_make(-1, 1, 5)));
    }
    assert_near(nearest, 0, 0.005);
    assert_at(p, "body", 100, 3, 1, 7);
    kr_project_destroy(p);
}

TEST(a_wall_stops_the_box_and_cues_an_action) {
    kr_project *p = load_cues(WALLS, "'step 9'");
    assert_at(p, "hand", 99, 0, 1.9, 3.5);
    kr_project_destroy(p);
    p = load_cues(WALLS, "'run 9'");
    assert_at(p, "body", 99, 0, 0.25, 3.5);
    kr_project_destroy(p);
    p = load_cues(WALLS, "'back 9'");
    assert_at(p, "hand", 99, 0.4, 1.5, -3.5);
    kr_project_destroy(p);
    check_end(WALLS, "'go 0 9', 'go 0 -1'", 0, -1, 180);
}

// `count` cues, of which the last is at `*last`.
static char *invent_cues(int count, double *last) {
    static const char *const fixed[] = {"walk 2",    "run",      "run loop", "step 4", "back 3",
                                        "veer",      "fall",     "raise",    "wave",   "stop",
                                        "stop walk", "wait 0.1", "walk 0.3"};
    size_t fixed_count = KR_COUNT(fixed);
    kr_text cues = {0};
    *last = 0;
    for (int i = 0; i < count; i++) {
        size_t choice = (size_t)random_between(0, (double)fixed_count + 4);
        kr_vec3 v = random_vector(6);
        *last += random_between(0.01, 1.5);
        kr_text_append(&cues, "%s'%.17g ", i ? ", " : "", *last);
        if (choice < fixed_count) {
            kr_text_append(&cues, "%s'", fixed[choice]);
        } else if (choice == fixed_count) {
            kr_text_append(&cues, "turn %g'", 30 * v.x);
        } else {
            kr_text_append(&cues, choice % 2 ? "go %g %g'" : "follow %g %g 9 9'", v.x, v.z);
        }
    }
    return kr_text_take(&cues);
}

// A move that is smooth shrinks with the time that it takes, and a jump does not.
static void assert_continuous(const kr_project *p, const char *joint, double from, double to) {
    double whole = kr_vec3_distance(position_of(p, joint, from), position_of(p, joint, to));
    if (whole > 0.02) {
        assert_true(to - from > 1e-7);
        assert_continuous(p, joint, from, (from + to) / 2);
        assert_continuous(p, joint, (from + to) / 2, to);
    }
}

TEST(no_cues_make_a_joint_jump_or_pass_a_wall) {
    for (int round = 0; round < 12; round++) {
        double last = 0;
        char *cues = invent_cues(12, &last);
        kr_project *p = load_cues(WALLS, cues);
        for (int i = 0; i < 20 * p->shot->length.seconds; i++) {
            assert_continuous(p, "hand", i / 20.0, (i + 1) / 20.0);
            assert_continuous(p, "foot", i / 20.0, (i + 1) / 20.0);
            kr_affine body = world_of(p, "body", i / 20.0);
            kr_bounds box = kr_bounds_transform(
                &body, kr_bounds_around(kr_vec3_splat(0), kr_vec3_make(0.5, 0, 0.25)));
            assert_true(kr_max(kr_vec3_largest(box.low), kr_vec3_largest(box.high)) < 4);
        }
        kr_project_destroy(p);
        free(cues);
    }
}

TEST(a_later_cue_never_changes_the_past) {
    for (int round = 0; round < 20; round++) {
        double last = 0;
        char *cues = invent_cues(6, &last);
        kr_project *all = load_cues(WALLS, cues);
        char *cut =
            kr_text_format("%.*s, '%.17g end'", (int)(strrchr(cues, ',') - cues), cues, last);
        kr_project *earlier = load_cues(WALLS, cut);
        for (int i = 0; i < 50; i++) {
            assert_vec3_near(position_of(all, "foot", last * i / 50),
                             position_of(earlier, "foot", last * i / 50), 0);
        }
        kr_project_destroy(all);
        kr_project_destroy(earlier);
        free(cues);
        free(cut);
    }
}

TEST(a_vehicle_speeds_up_cruises_and_brakes) {
    kr_project *p = load_cues("'step': null, 'speed': 10, 'acceleration': 5", "'go 0 50'");
    assert_at(p, "body", 1, 0, 1, 2.5);
    assert_at(p, "body", 3, 0, 1, 20);
    assert_at(p, "body", 6, 0, 1, 47.5);
    assert_near(p->shot->length.seconds, 7, 1e-9);
    kr_project_destroy(p);
    p = load_cues("'step': null, 'speed': 10, 'start_speed': 10", "'follow 0 20 0 50'");
    assert_near(speed_at(p, 0), 10, 0.1);
    assert_near(p->shot->length.seconds, 5.5, 1e-6);
    kr_project_destroy(p);
}

TEST(a_variable_times_a_contact_and_hidden_parts_meet_no_wall) {
    kr_project *p = load_shot(
        PAINTS ROOM "#joint_begin body\n#shape_box 0 0 1 0 1 2 1\n#joint_begin beam\n#shape_box 0 "
                    "0 1 1 1 1 2\n#joint_end\n#joint_end\n#joint_begin lamp\n#joint_end\n",
        "'actions': {'walk': {'cycle': true, 'travel': 1, 'on_contact': 'bump'}, 'bump': {}}, "
        "'actors': {'body': {'walls': 'brick'}}, 'cues': ['walk 9', 'back'],"
        "'variables': {'age': {'since': 'bump', 'default': -1}}, 'joints': {'beam': {'visible': "
        "false}, 'lamp': {'translate': {'driver': 'age', 'spin': [1, 0, 0]}}}",
        "");
    assert_at(p, "lamp", 3.4, -1, 0, 0);
    assert_at(p, "lamp", 20, 16.5, 0, 0);
    kr_project_destroy(p);
}

TEST(an_actors_own_tracks_place_it_once) {
    kr_project *p = load_shot(PAINTS FIGURE,
                              ACTIONS ", 'joints': {'body': {'translate': [5, 0, 0], 'rotate': [0, "
                                      "90, 0]}}, 'cues': ['0.5 fall', 'walk']",
                              "factor=slerp");
    assert_at(p, "body", 1, 5.5, 0.625, 0);
    assert_at(p, "body", 9, 7, 1, 0);
    assert_near(heading_of(p, "body", 9), 90, 1e-9);
    kr_project_destroy(p);
}

TEST(a_figure_from_key_files_stands_at_their_height) {
    write_file("tall.key", "#DOFS 1 body #DURATION 1 #FRAMES 2 1 0 0 0 0 1 0 0 0 0 1 0 4 2 0 1  1 "
                           "0 0 0 0 1 0 0 0 0 1 0 4 2 1 1");
    kr_project *p =
        load_shot(PAINTS FIGURE, "'actions': {'walk': 'tall.key'}, 'cues': ['1 turn 90']", "");
    for (int i = 0; i < 12; i++) {
        assert_at(p, "body", i / 4.0, 0, 3, 0);
    }
    kr_project_destroy(p);
}

static void check_stop(const char *scene, const char *members, double z) {
    char *text = kr_text_format(PAINTS "%s"
                                       "#joint_begin raft\n" FIGURE "#joint_end\n",
                                scene);
    kr_project *p = load_shot(text, members, "");
    assert_near(position_of(p, "body", 99).z, z, 0.02);
    kr_project_destroy(p);
    free(text);
}

#define DOOR "#joint_begin door\n#shape_box 1 0 1 3.5 9 2 1\n#joint_end\n"
#define WALKER "'body': {'walls': 'door'}"

TEST(walls_stop_actors_wherever_both_have_got_to) {
    check_stop(DOOR, "'actors': {" WALKER ", 'raft': {'at': [0, 0, 1]}}, 'cues': ['body go 0 6']",
               2.75);
    check_stop(DOOR,
               "'actors': {" WALKER
               ", 'door': {'speed': 99}}, 'cues': ['door go 20 0', 'body go 0 6']",
               6);
    check_stop(DOOR,
               "'joints': {'door': {'translate': {'spin': [0, 0, -0.001]}}}, 'actors': {" WALKER
               "}, 'cues': ['go 0 6', '9 go 0 6']",
               2.75);
    check_stop(DOOR, "'actors': {" WALKER "}, 'cues': ['go 0 200000']", 2.75);
    check_stop(DOOR "#shape_box 0 0 0 0 20 10 20\n",
               "'joints': {'door': {'translate': [0, 5, 0]}}, 'actors': {" WALKER
               "}, 'cues': ['go 0 6'], 'constraints': [{'joint': 'body', 'ground': 'skin'}]",
               2.75);
    check_stop(DOOR,
               "'actions': {'step': {'travel': 1}, 'back': {'travel': -1}}, 'actors': {" WALKER
               "}, 'cues': ['step 5', 'back 2']",
               0.75);
}

RUN_TESTS(T(walls_stop_actors_wherever_both_have_got_to),
          T(a_figure_from_key_files_stands_at_their_height), T(an_actors_own_tracks_place_it_once),
          T(a_variable_times_a_contact_and_hidden_parts_meet_no_wall),
          T(a_vehicle_speeds_up_cruises_and_brakes),
          T(a_variable_counts_the_distance_and_a_level_camera_keeps_upright),
          T(root_motion_adds_up), T(a_looping_key_file_travels_a_whole_stride_each_lap),
          T(lanes_play_at_once_and_each_in_turn), T(steps_speed_up_with_those_that_wait),
          T(an_actor_arrives), T(a_pixel_is_projected_onto_the_floor),
          T(a_path_passes_through_its_points), T(a_wall_stops_the_box_and_cues_an_action),
          T(no_cues_make_a_joint_jump_or_pass_a_wall), T(a_later_cue_never_changes_the_past))
