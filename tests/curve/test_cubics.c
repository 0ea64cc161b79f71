#include "curve/cubics.h"
#include "support/support.h"

enum { MOST_KEYS = 8 };

static const double even[MOST_KEYS] = {0, 1, 2, 3, 4, 5, 6, 7};

static kr_curve_style style_of(kr_spline type, double period) {
    return (kr_curve_style){type, period, .mask = {0.25, 0.5, 0.25}, .mask_length = 3};
}

static double value_at(kr_curve_style style, const double *times, const double *values,
                       size_t count, double time) {
    kr_key keys[MOST_KEYS] = {0};
    for (size_t k = 0; k < count; k++) {
        keys[k].at = (kr_point){times[k], kr_vec3_splat(values[k])};
    }
    kr_cubics cubics = kr_cubics_build(keys, count, &style);
    double value = kr_cubics_value(&cubics, time).x;
    kr_cubics_release(&cubics);
    return value;
}

// The weights of curve.c are held against the textbook in test_curve.c, and share no code with
// these.
TEST(even_keys_play_as_in_a_key_file) {
    const double values[] = {3, -1, 4, 1, 5, 9, 2};
    for (int trial = 0; trial < 1000; trial++) {
        size_t count = 1 + trial % 7;
        kr_curve curve = {even, count, (double)count, trial / 7 % 6, trial / 42 % 2};
        double time = random_between(-3, 12);
        kr_span span = kr_curve_span(&curve, time);
        const size_t *k = span.keys;
        assert_near(value_at(style_of(curve.spline, curve.wrap == KR_WRAP_LOOP ? curve.period : 0),
                             even, values, count, time),
                    kr_span_blend(
                        &span, (double[]){values[k[0]], values[k[1]], values[k[2]], values[k[3]]}),
                    1e-9);
    }
}

TEST(uneven_keys_on_a_line_keep_a_constant_speed) {
    const double times[] = {0, 0.1, 5, 5.1};
    for (int trial = 0; trial < 200; trial++) {
        kr_spline type = KR_SPLINE_LINEAR + trial % 8;
        double t = random_between(0, 5.1);
        if (type != KR_SPLINE_STEP) {
            assert_near(value_at(style_of(type, 0), times, times, 4, t), t, 1e-9);
        }
    }
}

TEST(step_holds_the_last_key_also_round_the_loop) {
    const double values[] = {5, 6, 7};
    const double wanted[] = {5, 6, 7, 7};
    for (int frame = 0; frame < 400; frame++) {
        assert_near(value_at(style_of(KR_SPLINE_STEP, 0.4), (double[]){0, 0.1, 0.2}, values, 3,
                             frame / 10.0),
                    wanted[frame % 4], 0);
    }
}

TEST(tension_scales_the_slopes) {
    kr_curve_style style = style_of(KR_SPLINE_CATMULL_ROM, 0);
    style.tension = 1;
    assert_near(value_at(style, even, even, 4, 1.25), 1 + 5.0 / 32, 1e-12);
    style.tension = 0.5;
    assert_near(value_at(style, even, even, 4, 1.25), 1 + (5.0 / 32 + 0.25) / 2, 1e-12);
}

// The natural spline through (0, 0), (1, 1), (2, 0) starts as 1.5 t - 0.5 t^3.
TEST(c2_is_the_natural_spline) {
    assert_near(value_at(style_of(KR_SPLINE_C2, 0), even, (double[]){0, 1, 0}, 3, 0.5), 0.6875,
                1e-12);
}

TEST(loops_are_as_smooth_across_the_seam_as_anywhere) {
    const kr_spline types[] = {KR_SPLINE_CATMULL_ROM, KR_SPLINE_MONOTONE, KR_SPLINE_BSPLINE,
                               KR_SPLINE_C2};
    const double times[] = {0, 0.5, 2, 2.75, 4};
    const double h = 1e-4;
    for (int trial = 0; trial < 100; trial++) {
        kr_curve_style style = style_of(types[trial % 4], 5);
        double values[5];
        for (int k = 0; k < 5; k++) {
            values[k] = random_between(-1, 1);
        }
        double v[5]; // about a key; the first is the seam
        for (int i = 0; i < 5; i++) {
            v[i] = value_at(style, times, values, 5, times[trial % 5] + (i - 2) * h);
        }
        assert_near((v[3] - v[2]) / h, (v[2] - v[1]) / h, 0.01);
        if (style.type != KR_SPLINE_BSPLINE) {
            assert_near(v[2], values[trial % 5], 1e-12);
        }
        if (style.type == KR_SPLINE_C2) {
            assert_near((v[4] - 2 * v[3] + v[2]) / (h * h), (v[2] - 2 * v[1] + v[0]) / (h * h),
                        0.05);
        }
    }
}

TEST(monotone_never_turns_back_between_keys) {
    const double times[] = {0, 0.1, 3, 3.5, 9};
    const double values[] = {0, 5, 5.1, 9, 9};
    double last = 0;
    for (int i = 0; i <= 900; i++) {
        double value = value_at(style_of(KR_SPLINE_MONOTONE, 0), times, values, 5, i / 100.0);
        assert_true(value >= last - 1e-12 && value <= 9 + 1e-12);
        last = value;
    }
}

// With both handles at the ends' times, time is 3u^2 - 2u^3.
TEST(bezier_time_follows_its_handles) {
    assert_near(value_at(style_of(KR_SPLINE_BEZIER, 0), (double[]){0, 0, 1, 1},
                         (double[]){0, 1, 2, 3}, 4, 5.0 / 32),
                0.75, 1e-9);
}

TEST(subdivision_tends_to_the_known_limits) {
    const double bump[] = {0, 0, 0, 1, 0, 0, 0};
    kr_curve_style style = style_of(KR_SPLINE_SUBDIVISION, 7);
    assert_near(value_at(style, even, bump, 7, 10), 2.0 / 3, 1e-3);
    assert_near(value_at(style, even, bump, 7, 2.5), 23.0 / 48, 1e-3);
    style = (kr_curve_style){KR_SPLINE_SUBDIVISION, 7, .mask = {0, 0.5, 0.5}, .mask_length = 3};
    assert_near(value_at(style, even, bump, 7, 3), 0.75, 1e-3); // a quadratic B-spline
    style = (kr_curve_style){KR_SPLINE_SUBDIVISION, .mask = {-0.125, 0.3125, 0.625, 0.3125, -0.125},
                             .mask_length = 5, .keeps_points = true};
    assert_near(value_at(style, even, bump, 7, 3), 1, 1e-12);
    assert_near(value_at(style, even, bump, 7, 3.5), 9.0 / 16, 1e-12);
}

TEST(no_mask_makes_time_run_backward) {
    for (int trial = 0; trial < 200; trial++) {
        kr_vec3 w = random_vector(2);
        kr_curve_style style = {KR_SPLINE_SUBDIVISION, trial % 2 * 6,
                                .mask = {w.x, w.y, 1 - w.x - w.y - w.z, w.z}, .mask_length = 4};
        kr_key keys[] = {{.at = {0, w}}, {.at = {0.1, w}}, {.at = {5, w}}, {.at = {5.1, w}}};
        kr_cubics cubics = kr_cubics_build(keys, 4, &style);
        for (size_t i = 0; i < cubics.pieces.count; i++) {
            assert_true(cubics.pieces.items[i].controls[0].time <=
                        cubics.pieces.items[i].controls[3].time);
        }
        kr_cubics_release(&cubics);
    }
}

RUN_TESTS(T(even_keys_play_as_in_a_key_file), T(uneven_keys_on_a_line_keep_a_constant_speed),
          T(step_holds_the_last_key_also_round_the_loop), T(tension_scales_the_slopes),
          T(c2_is_the_natural_spline), T(loops_are_as_smooth_across_the_seam_as_anywhere),
          T(monotone_never_turns_back_between_keys), T(bezier_time_follows_its_handles),
          T(subdivision_tends_to_the_known_limits), T(no_mask_makes_time_run_backward))
