#include "support/actors.h"

#define STILL "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1\n"
#define QUARTER "0 0 -1 0 0 1 0 0 1 0 0 0 0 0 0 1\n" // 90 degrees about y
#define BACK "0 0 1 0 0 1 0 0 -1 0 0 0 0 0 0 1\n"
#define SWEEP "'joints': {'arm': {'rotate': {'axis': 'y', 'keys': [[0, 0], [2, 80]]}}}"

static void write_clips(const char *headers) {
    write_file("base.key", "#DOFS 2 arm hip #DURATION 1.3 #FRAMES 2\n" STILL STILL BACK QUARTER);
    write_file("still.key", "#DOFS 1 arm #DURATION 1 #FRAMES 1\n" STILL);
    write_file("over.key", "%s #DOFS 1 ARM #DURATION 2 #FRAMES 2\n" QUARTER QUARTER, headers);
}

static void assert_same(kr_affine a, kr_affine b) {
    for (int entry = 0; entry < 12; entry++) {
        assert_near(kr_affine_entry(&a, entry / 4, entry % 4),
                    kr_affine_entry(&b, entry / 4, entry % 4), 0);
    }
}

TEST(a_layer_leaves_other_joints_and_times_exactly_alone) {
    write_clips("#start 1");
    for (kr_factor factor = 0; kr_factor_names[factor]; factor++) {
        char *flags = kr_text_format("factor=%s spline=catmull-rom", kr_factor_names[factor]);
        kr_project *plain = load_shot(PAINTS FIGURE, "'keys': ['base.key']", flags);
        kr_project *layered = load_shot(PAINTS FIGURE, "'keys': ['base.key', 'over.key']", flags);
        for (int i = 0; i < 200; i++) {
            double t = i < 2 ? 1 + 2 * i : random_between(-1, 5);
            assert_same(world_of(plain, "hip", t), world_of(layered, "hip", t));
            if (t <= 1 || t >= 3) {
                assert_same(world_of(plain, "arm", t), world_of(layered, "arm", t));
            } else if (t > 1.25 && t < 2.75) {
                assert_near(heading_of(layered, "arm", t), 90, 1e-9);
            }
        }
        kr_project_destroy(plain);
        kr_project_destroy(layered);
        free(flags);
    }
}

TEST(fades_are_linear_in_the_chosen_factor) {
    write_clips("#START 1 #FADE 0.4 1");
    kr_project *p = load_shot(PAINTS FIGURE, "'keys': ['still.key', 'over.key']", "factor=slerp");
    assert_near(heading_of(p, "arm", 1.1), 22.5, 1e-9);
    assert_near(heading_of(p, "arm", 2.9), 9, 1e-9);
    assert_int_equal(p->timeline.film_frames, 91);
    kr_project_destroy(p);
    p = load_shot(PAINTS FIGURE, "'keys': ['still.key', 'over.key']", "factor=matrix");
    assert_at(p, "hand", 1.1, 0.3, 1.5, -0.1); // a quarter of the way along the chord
    kr_project_destroy(p);
    p = load_shot(PAINTS FIGURE, "'keys': ['over.key', 'still.key']", "");
    assert_near(heading_of(p, "arm", 1.7), 0, 0);
    kr_project_destroy(p);
}

static void check_layer(const char *settings, double seconds, double degrees) {
    char *members = kr_text_format(
        "'layers': [{'joints': {'arm': {'rotate': [0, 10, 0]}}}, {" SWEEP ", %s}]", settings);
    kr_project *p = load_shot(PAINTS FIGURE, members, "factor=slerp");
    assert_near(heading_of(p, "arm", seconds), degrees, 1e-9);
    kr_project_destroy(p);
    free(members);
}

TEST(a_shots_layer_has_its_settings) {
    check_layer("'speed': 1", 5, 40);
    check_layer("'speed': 2", 0.75, 60);
    check_layer("'reverse': true", 0.5, 60);
    check_layer("'weight': [[0, 0], [2, 1]]", 1, 25);
    check_layer("'additive': true, 'weight': 0.5", 1, 30);
    check_layer("'mask': 'body'", 1, 40);
    check_layer("'mask': ['hip', 'hand']", 1, 10);
    check_layer("'start': 1, 'repeats': 2", 3.5, 20);
    check_layer("'start': 1, 'repeats': 2", 5.5, 10);
    check_layer("'start': 1, 'hold': true", 9, 80);
}

TEST(an_additive_key_file_adds_its_change) {
    write_file("add.key", "#DOFS 1 arm #DURATION 1 #FRAMES 2\n" BACK STILL);
    kr_project *p = load_shot(PAINTS FIGURE,
                              "'layers': [{" SWEEP
                              "}, {'key': 'add.key', 'additive': true, 'start': 0, 'fade': 0}]",
                              "factor=slerp");
    assert_near(heading_of(p, "arm", 0.5), 20 + 45, 1e-9);
    kr_project_destroy(p);
}

TEST(instances_in_formations_have_their_own_clips_and_offsets) {
    write_file("one.ray", PAINTS FIGURE);
    write_file("row.ray", "#ray_file one.ray\n#ray_file_instance 0\n" AT(
                              2, 0, 0) "#ray_file_instance 0\n#group_end\n");
    kr_project *p =
        load_shot("#ray_file row.ray\n#joint_begin row\n#ray_file_instance "
                  "0\n#joint_end\n#joint_begin row\n#ray_file_instance 0\n#joint_end\n",
                  "'joints': {'row[1]': {'translate': {'spin': [0, 0, 1]}}},"
                  "'actors': {'all': {'joint': 'body', 'stagger': 0.1, 'layers': [{" SWEEP
                  "}]}, 'second': {'joint': 'row[1]', 'offset': 0.5},"
                  "'odd': {'joint': 'row[0]/body[1]', 'layers': [{'joints': {'arm': {'rotate': [0, "
                  "-30, 0]}}}]}}",
                  "");
    assert_near(heading_of(p, "arm[0]", 1), 40, 1e-9);
    assert_near(heading_of(p, "arm[1]", 1), -30, 1e-9);
    assert_near(heading_of(p, "arm[2]", 1), 40 * 1.7, 1e-9);
    assert_near(heading_of(p, "row[1]/arm[1]", 1), 40 * 1.8, 1e-9);
    assert_at(p, "body[3]", 1, 2, 1, 1.5);
    assert_at(p, "body[1]", 1, 2, 1, 0);
    kr_project_destroy(p);
}

TEST(a_layer_borrows_an_action_whose_tracks_select_joints) {
    kr_project *p = load_shot(PAINTS FIGURE FIGURE,
                              "'actions': {'a': {'joints': {'arm[1]': {'rotate': [0, 60, 0]}}}}, "
                              "'layers': [{'action': 'a', 'weight': 0.5}]",
                              "factor=slerp");
    assert_near(heading_of(p, "arm[0]", 1), 0, 0);
    assert_near(heading_of(p, "arm[1]", 1), 30, 1e-9);
    kr_project_destroy(p);
}

TEST(tracks_spin_and_oscillate) {
    kr_project *p = load_shot(PAINTS FIGURE,
                              "'joints': {'arm': {'rotate': {'axis': '-y', 'spin': 100}},"
                              "'hip': {'rotate': {'value': [0, 5, 0], 'oscillate': [0, 30, 0], "
                              "'period': 2, 'phase': 0.25}}}",
                              "");
    assert_near(heading_of(p, "arm", 7.5), -30, 1e-9);
    assert_near(heading_of(p, "hip", 0.3), 5 + 30 * cos(KR_PI * 0.3), 1e-9);
    kr_project_destroy(p);
}

TEST(entries_that_find_one_joint_add_up_in_the_order_written) {
    kr_project *p = load_shot(PAINTS FIGURE FIGURE,
                              "'joints': {'body[1]/arm': {'rotate': [0, 90, 0]}, 'arm': {'rotate': "
                              "[0, 0, 45], 'translate': [0, 0, 1]}}",
                              "");
    assert_at(p, "hand[0]", 0, sqrt(0.08), 1.5 + sqrt(0.08), 1);
    assert_at(p, "hand[1]", 0, 0, 1.5 + sqrt(0.08), 1 - sqrt(0.08));
    kr_project_destroy(p);
}

TEST(a_fade_goes_on_the_way_round_that_it_began) {
    kr_project *p = load_shot(PAINTS FIGURE,
                              "'layers': [{'joints': {'arm': {'rotate': {'axis': 'y', 'spin': "
                              "270}}}, 'start': 0, 'repeats': 5, 'fade': 1}]",
                              "factor=slerp");
    for (int i = 1; i < 40; i++) {
        double t = i / 20.0;
        assert_near(remainder(heading_of(p, "arm", t) - 270 * t * kr_min(t, 1), 360), 0, 1e-6);
    }
    kr_project_destroy(p);
}

TEST(a_layers_tracks_run_on_and_its_variables_keep_the_films_time) {
    kr_project *p = load_shot(PAINTS FIGURE,
                              "'variables': {'v': {'value': [[0, 0], [10, 100]]}}, 'layers': "
                              "[{'joints': {'arm': {'rotate': {'axis': 'y', 'value': 'v'}},"
                              "'hip': {'rotate': {'axis': 'y', 'oscillate': 40, 'period': 0.7}, "
                              "'scale': [[0, 1], [1, 2]]}}}]",
                              "");
    assert_near(heading_of(p, "arm", 5.5), 55, 1e-9);
    assert_near(heading_of(p, "hip", 5.5), 40 * sin(2 * KR_PI * 5.5 / 0.7), 1e-9);
    kr_project_destroy(p);
}

TEST(a_selector_shows_what_a_plain_name_hides) {
    kr_project *p =
        load_shot(PAINTS FIGURE FIGURE,
                  "'joints': {'body[1]': {'visible': true}, 'body': {'visible': false}}", "");
    kr_snapshot snapshot = kr_evaluate(&p->playback->evaluator, 0);
    assert_int_equal(snapshot.solids.count + snapshot.bodies.count, 1);
    kr_snapshot_release(&snapshot);
    kr_project_destroy(p);
}

RUN_TESTS(T(a_selector_shows_what_a_plain_name_hides),
          T(a_layers_tracks_run_on_and_its_variables_keep_the_films_time),
          T(a_fade_goes_on_the_way_round_that_it_began),
          T(entries_that_find_one_joint_add_up_in_the_order_written),
          T(a_layer_borrows_an_action_whose_tracks_select_joints),
          T(a_layer_leaves_other_joints_and_times_exactly_alone),
          T(fades_are_linear_in_the_chosen_factor), T(a_shots_layer_has_its_settings),
          T(an_additive_key_file_adds_its_change),
          T(instances_in_formations_have_their_own_clips_and_offsets), T(tracks_spin_and_oscillate))
