#include "support/actors.h"
#include "support/simulating.h"

#define G 9.81
#define CART "#joint_begin cart\n#joint_end\n"
#define ONE "'bursts': [[0, 1]], 'life': 100, 'spread': 0, 'radius': 0"

static kr_project *simulate(const char *scene, const char *members, const char *flags) {
    kr_project *project = load_shot(scene, members, flags);
    assert_int_equal(simulate_project(project), KR_OK);
    return project;
}

static kr_project *emit(const char *scene, const char *emitter) {
    char *members = kr_text_format("'particles': {'p': {%s}}", emitter);
    kr_project *project = simulate(scene, members, "duration=10");
    free(members);
    return project;
}

static kr_state state_at(const kr_project *project, double seconds) {
    return kr_recording_recall(&project->playback->bake.systems[0], seconds);
}

static kr_particle last_at(const kr_project *project, double seconds) {
    kr_state state = state_at(project, seconds);
    assert_true(state.particles.count > 0);
    kr_particle last = KR_LAST(state.particles);
    free(state.particles.items);
    return last;
}

static size_t count_at(const kr_project *project, double seconds) {
    kr_state state = state_at(project, seconds);
    free(state.particles.items);
    return state.particles.count;
}

TEST(free_flight_is_a_parabola) {
    kr_project *p = emit(CART, ONE ", 'at': [1, 2, 3], 'direction': [3, 4, 0], 'speed': 10");
    for (int i = 0; i < 30; i++) {
        double t = random_between(0, 10);
        assert_vec3_near(last_at(p, t).position,
                         kr_vec3_make(1 + 6 * t, 2 + 8 * t - G * t * t / 2, 3), 1e-9);
    }
    kr_project_destroy(p);
}

TEST(drag_leads_to_the_terminal_velocity_in_the_wind) {
    kr_project *p = emit(CART, ONE ", 'speed': 0, 'mass': 2, 'drag': 6, 'wind': [4, 0, 0]");
    kr_vec3 terminal = kr_vec3_make(4, -G / 3, 0);
    assert_vec3_near(last_at(p, 9.9).velocity, terminal, 1e-9);
    assert_vec3_near(last_at(p, 0.404).position,
                     kr_vec3_scale(terminal, 0.404 - (1 - exp(-3 * 0.404)) / 3), 1e-9);
    kr_project_destroy(p);
}

TEST(each_bounce_keeps_the_square_of_its_share_of_the_height) {
    static const char *const floors[] = {"'floor': 0", "'collide': true"};
    static const char *const scenes[] = {PAINTS "#shape_box 1 0 -1 0 9 2 9\n", PAINTS
                                         "#vertex -9 0 -9 0 1 0 0 0\n#vertex 9 0 -9 0 1 0 0 "
                                         "0\n#vertex 0 0 9 0 1 0 0 0\n#shape_triangle 1 0 2 1\n"};
    for (int i = 0; i < 3; i++) {
        char *emitter = kr_text_format("'bursts': [[0, 1]], 'life': 100, 'radius': 0.25, 'speed': "
                                       "0, 'at': [0, 2.25, 0], 'bounce': 0.7, %s",
                                       floors[i > 0]);
        kr_project *p = emit(scenes[i / 2], emitter);
        double rise = sqrt(2 * 2 / G);
        double apex = 0;
        for (int bounce = 1; bounce <= 5; bounce++) {
            apex += rise * 1.7;
            rise *= 0.7;
            assert_near(last_at(p, apex).position.y, 0.25 + 2 * pow(0.49, bounce), 1e-5);
        }
        kr_vec3 rest = last_at(p, 8).position;
        assert_vec3_near(rest, kr_vec3_make(0, 0.25, 0), 1e-6);
        for (int k = 0; k < 20; k++) { // no jitter
            assert_vec3_near(last_at(p, random_between(6, 10)).position, rest, 1e-7);
        }
        kr_project_destroy(p);
        free(emitter);
    }
}

TEST(friction_stops_a_slide_where_coulomb_says) {
    kr_project *p = emit(CART, ONE ", 'direction': 'x', 'speed': 3, 'floor': 0, 'friction': 0.5");
    assert_vec3_near(last_at(p, 5).position, kr_vec3_make(9 / G, 0, 0), 1e-4);
    kr_project_destroy(p);
    // On a slope of 3 in 4, friction of 0.8 holds, and 0.5 leaves a fifth of gravity.
    for (int holds = 0; holds < 2; holds++) {
        char *emitter = kr_text_format(
            ONE ", 'speed': 0, 'at': [0, 1e-6, 0], 'collide': 'brick', 'friction': %g",
            holds ? 0.8 : 0.5);
        p = emit(PAINTS "#group_begin 0.8 -0.6 0 0 0.6 0.8 0 0 0 0 1 0 0 0 0 1\n#shape_box 1 0 -1 "
                        "0 99 2 9\n#group_end\n",
                 emitter);
        assert_near(kr_vec3_length(last_at(p, 2).position), holds ? 0 : G / 5 * 2,
                    holds ? 1e-3 : 0.02);
        kr_project_destroy(p);
        free(emitter);
    }
}

TEST(nothing_passes_a_thin_slab) {
    kr_project *p = emit(PAINTS "#shape_box 1 0 5 0 1e5 0.01 1e5\n",
                         "'rate': 500, 'life': 0.3, 'speed': 1000, 'spread': 60, 'collide': true");
    for (int i = 1; i < 20; i++) {
        kr_state s = state_at(p, 0.0713 * i);
        assert_true(s.particles.count > 30);
        for (size_t k = 0; k < s.particles.count; k++) {
            assert_true(s.particles.items[k].position.y < 5);
        }
        free(s.particles.items);
    }
    kr_project_destroy(p);
}

TEST(a_fast_bat_hits_a_still_ball) {
    kr_project *p = simulate(
        PAINTS "#joint_begin bat\n#shape_box 1 0 0 0 0.01 9 9\n#joint_end\n",
        "'joints': {'bat': {'translate': {'spin': [1000, 0, 0]}}}, 'particles': {'p': {" ONE
        ", 'speed': 0, 'at': [503, 0, 0], 'gravity': [0, 0, 0], 'collide': 'bat', 'bounce': 0.5}}",
        "duration=1");
    assert_vec3_near(last_at(p, 1).velocity, kr_vec3_make(1500, 0, 0), 1e-6);
    assert_near(last_at(p, 1).position.x, 503 + 1500 * (1 - 0.502995), 1e-3);
    kr_project_destroy(p);
}

TEST(a_ball_settles_in_a_cut_hollow) {
    kr_project *p =
        emit(PAINTS "#shape_difference\n#shape_box 1 0 -1 0 4 2 4\n#shape_sphere 1 0 0 0 1\n",
             ONE ", 'speed': 0, 'at': [0.5, 1, 0], 'collide': true, 'friction': 0, 'drag': 2");
    assert_vec3_near(last_at(p, 10).position, kr_vec3_make(0, -1, 0), 1e-2);
    kr_project_destroy(p);
}

TEST(a_fast_emitter_leaves_an_even_trail) {
    kr_project *p = simulate(CART,
                             "'joints': {'cart': {'translate': {'spin': [100, 0, 0]}}}, "
                             "'particles': {'p': {'on': 'cart', 'at': [0, 2, 0], 'rate': 1000, "
                             "'speed': 0, 'inherit': 0, 'life': 9, 'gravity': [0, 0, 0]}}",
                             "fps=10");
    kr_state s = state_at(p, 1.0035);
    assert_int_equal(s.particles.count, 1003);
    for (size_t i = 0; i < s.particles.count; i++) {
        assert_vec3_near(s.particles.items[i].position, kr_vec3_make(0.1 * (double)(i + 1), 2, 0),
                         1e-6);
    }
    free(s.particles.items);
    kr_project_destroy(p);
}

TEST(an_emitter_turns_and_moves_with_its_joint) {
    kr_project *p =
        simulate(CART,
                 "'joints': {'cart': {'translate': {'spin': [0, 0, 7]}, 'rotate': [0, 0, -90]}}, "
                 "'particles': {'p': {'on': 'cart', 'at': [0, 1, 0], 'bursts': [[1.004, 1]], "
                 "'spread': 0, 'speed': 2, 'gravity': [0, 0, 0]}}",
                 "");
    assert_int_equal(count_at(p, 1.003), 0);
    assert_vec3_near(last_at(p, 1.504).position, kr_vec3_make(2, 0, 7 * 1.504), 1e-9);
    assert_int_equal(count_at(p, 2.005), 0);
    kr_project_destroy(p);
}

TEST(a_keyed_rate_emits_its_integral_and_each_contact_one_burst) {
    kr_project *p = emit(CART, "'rate': [[1, 0], [3, 100.5], [3, 0]], 'life': 99");
    assert_int_equal(count_at(p, 1), 0);
    assert_int_equal(count_at(p, 2), 25);
    assert_int_equal(count_at(p, 9), 100);
    kr_project_destroy(p);
    p = simulate(
        PAINTS CART "#shape_box 1 0 -1 0 9 2 9\n",
        "'joints': {'cart': {'translate': {'value': [0, 1, 0], 'oscillate': [0, 1, 0]}}}, "
        "'particles': {'p': {'on': 'cart', 'on_contact': 7, 'collide': 'brick', 'life': 99}}",
        "");
    assert_int_equal(count_at(p, 0.7), 0);
    assert_int_equal(count_at(p, 0.76), 7);
    assert_int_equal(count_at(p, 3), 21);
    kr_project_destroy(p);
}

// The mean square of the distance from the emitter, and the mean of the velocity along y.
static void check_shape(const char *shape, double square, double upward) {
    char *emitter =
        kr_text_format("'bursts': [[0, 4000]], 'gravity': [0, 0, 0], 'life': 0.1, %s", shape);
    kr_project *p = emit(CART, emitter);
    kr_state s = state_at(p, 1e-5);
    for (size_t i = 0; i < s.particles.count; i++) {
        square -= pow(kr_vec3_length(s.particles.items[i].position), 2) / 4000;
        upward -= s.particles.items[i].velocity.y / 4000;
    }
    assert_near(square, 0, 0.02);
    assert_near(upward, 0, 0.03);
    free(s.particles.items);
    kr_project_destroy(p);
    free(emitter);
}

TEST(shapes_emit_evenly) {
    check_shape("'shape': 'point'", 0, 0);
    check_shape("'shape': 'cone', 'spread': 60", 0, 0.75);
    check_shape("'shape': 'disc', 'extent': 1", 0.5, 1);
    check_shape("'shape': 'sphere', 'extent': 1", 0.6, 0);
}

TEST(an_attractor_that_moves_holds_a_circular_orbit) {
    kr_project *p =
        emit(CART,
             ONE ", 'at': [4, 0, 0], 'direction': [0, 0.75, 1], 'speed': 2.5, 'gravity': [0, 0, 0],"
                 "'attractors': [{'at': {'spin': [0, 1.5, 0]}, 'strength': 16, 'falloff': "
                 "'square', 'radius': 1e-6}]");
    assert_vec3_near(last_at(p, 9).position, kr_vec3_make(4 * cos(4.5), 13.5, 4 * sin(4.5)), 2e-3);
    kr_project_destroy(p);
}

TEST(a_flat_swarm_keeps_to_its_plane) {
    kr_project *p = emit(CART, "'rate': 20, 'shape': 'sphere', 'at': [0, 0, 3], 'flat': true, "
                               "'turbulence': 9, 'attractors': [{}]");
    for (int t = 1; t < 9; t++) {
        assert_near(last_at(p, t + 0.04).position.z, 3, 0);
    }
    kr_project_destroy(p);
}

TEST(a_spring_has_its_period_and_its_damping) {
    for (int damping = 0; damping < 2; damping++) {
        char *members = kr_text_format(
            "'springs': {'s': {'to': [1.5, 0, 0], 'length': 1, 'links': 1, 'stiffness': 50, "
            "'mass': 2, 'damping': %d, 'drag': 0, 'gravity': [0, 0, 0]}}",
            damping);
        kr_project *p = simulate(CART, members, "");
        double decay = damping / 4.0;
        double omega = sqrt(25 - decay * decay);
        for (int i = 0; i < 40; i++) {
            double t = i / 16.0;
            assert_near(last_at(p, t).position.x,
                        1 + 0.5 * exp(-decay * t) *
                                (cos(omega * t) + decay / omega * sin(omega * t)),
                        0.015);
        }
        kr_project_destroy(p);
        free(members);
    }
}

TEST(stiff_chains_and_sheets_stay_bounded_and_hang_from_their_joint) {
    for (int is_sheet = 0; is_sheet < 2; is_sheet++) {
        char *members =
            kr_text_format("'joints': {'cart': {'translate': [[0, [0, 0, 0]], [0.3, [2, 0, 1]]]}},"
                           "'springs': {'s': {'on': 'cart', 'to': [1, 0, 0], 'across': [0, 0, %d], "
                           "'links': [10, 2], 'stiffness': 1e6, 'mass': 0.01, 'drag': %g}}",
                           is_sheet, is_sheet ? 0.2 : 0.02);
        kr_project *p = simulate(CART, members, "duration=10");
        for (int i = 0; i < 100; i++) {
            assert_near(
                kr_vec3_distance(last_at(p, i / 10.0).position, position_of(p, "cart", i / 10.0)),
                0, 1.05 * sqrt(1 + is_sheet));
        }
        assert_vec3_near(last_at(p, 10).position, kr_vec3_make(2, -1, 1 + is_sheet), 0.02);
        kr_project_destroy(p);
        free(members);
    }
}

TEST(the_state_depends_on_no_frame_rate_blur_or_record) {
    static const char *const flags[] = {"fps=10", "fps=24 shutter=180", "fps=60 threads=1",
                                        "time=0.1"};
    kr_state first = {0};
    for (size_t i = 0; i < KR_COUNT(flags); i++) {
        kr_project *p = simulate(
            CART, "'particles': {'p': {'rate': 100, 'speed': [1, 3], 'floor': 0, 'turbulence': 5}}",
            flags[i]);
        kr_state s = state_at(p, 1);
        first = i ? first : kr_state_copy(&s);
        assert_int_equal(s.particles.count, first.particles.count);
        assert_true(s.particles.count > 90);
        assert_memory_equal(s.particles.items, first.particles.items,
                            s.particles.count * sizeof(kr_particle));
        free(s.particles.items);
        kr_project_destroy(p);
    }
    free(first.particles.items);
}

TEST(thinned_records_give_the_same_flight) {
    kr_project *p =
        simulate(CART, "'simulation': {'rate': 2000}, 'particles': {'p': {" ONE ", 'speed': 0}}",
                 "duration=10");
    assert_true(p->playback->bake.systems[0].spacing > 4);
    assert_near(last_at(p, 3.21).position.y, -G * 3.21 * 3.21 / 2, 1e-8);
    kr_project_destroy(p);
}

TEST(a_ball_rests_at_its_radius_as_it_grows_on_a_stretched_joint) {
    kr_project *p = simulate(PAINTS "#joint_begin cart\n#shape_box 1 0 -1 0 2 2 2\n#joint_end\n",
                             "'joints': {'cart': {'scale': [50, 0.1, 50]}},"
                             "'particles': {'p': {'bursts': [[0, 1]], 'life': 4, 'speed': 0, 'at': "
                             "[0, 0.05, 0], 'radius': [[0, 0.1], [1, 0.5]], 'collide': true}}",
                             "");
    assert_near(last_at(p, 2).position.y, 0.3, 1e-3);
    kr_project_destroy(p);
}

TEST(quick_strikes_count_and_jumps_fling_nothing) {
    kr_project *p =
        simulate(CART,
                 "'joints': {'cart': {'translate': {'loop': 0.53, 'keys': [[0, [0, 2, 0]], [0.265, "
                 "[0, 0, 0]]]}}},"
                 "'particles': {'p': {'on': 'cart', 'on_contact': 1, 'floor': 0, 'life': 99}}",
                 "duration=6");
    assert_int_equal(count_at(p, 5.3), 10);
    kr_project_destroy(p);
    p = simulate(
        CART,
        "'joints': {'cart': {'translate': {'loop': 1, 'keys': [[0, [0, 0, 0]], [1, [3, 0, 0]]]}}},"
        "'particles': {'p': {'on': 'cart', 'rate': 500, 'speed': 0, 'gravity': [0, 0, 0]}}",
        "duration=2");
    kr_state s = state_at(p, 1.5);
    for (size_t i = 0; i < s.particles.count; i++) {
        assert_near(s.particles.items[i].velocity.x, 1.5, 1.5 + 1e-6);
    }
    free(s.particles.items);
    kr_project_destroy(p);
}

RUN_TESTS(T(quick_strikes_count_and_jumps_fling_nothing),
          T(a_ball_rests_at_its_radius_as_it_grows_on_a_stretched_joint),
          T(a_flat_swarm_keeps_to_its_plane), T(free_flight_is_a_parabola),
          T(drag_leads_to_the_terminal_velocity_in_the_wind),
          T(each_bounce_keeps_the_square_of_its_share_of_the_height),
          T(friction_stops_a_slide_where_coulomb_says), T(nothing_passes_a_thin_slab),
          T(a_fast_bat_hits_a_still_ball), T(a_ball_settles_in_a_cut_hollow),
          T(a_fast_emitter_leaves_an_even_trail), T(an_emitter_turns_and_moves_with_its_joint),
          T(a_keyed_rate_emits_its_integral_and_each_contact_one_burst), T(shapes_emit_evenly),
          T(an_attractor_that_moves_holds_a_circular_orbit),
          T(a_spring_has_its_period_and_its_damping),
          T(stiff_chains_and_sheets_stay_bounded_and_hang_from_their_joint),
          T(the_state_depends_on_no_frame_rate_blur_or_record),
          T(thinned_records_give_the_same_flight))
