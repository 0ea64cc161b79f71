#include "curve/curve.h"
#include "support/support.h"

enum { SPLINES = KR_SPLINE_BSPLINE + 1 };

static double value_at(kr_curve curve, const double *values, double seconds) {
    kr_span span = kr_curve_span(&curve, seconds);
    const size_t *k = span.keys;
    return kr_span_blend(&span, (double[]){values[k[0]], values[k[1]], values[k[2]], values[k[3]]});
}

// Over two seconds.
static double even_value(kr_spline spline, kr_wrap wrap, const double *values, size_t count,
                         double seconds) {
    double times[8];
    kr_curve_space_evenly(times, count, 2, wrap);
    return value_at((kr_curve){times, count, 2, spline, wrap}, values, seconds);
}

TEST(weights_are_the_textbook_polynomials_all_round_the_loop) {
    const double values[] = {3, -1, 4, 1, 5};
    for (int trial = 0; trial < 200; trial++) {
        double u = random_between(0, 1);
        double v = 1 - u;
        double weights[SPLINES][4] = {{0, u < 0.5, u >= 0.5, 0},
                                      {0, v, u, 0},
                                      {-u * v * v / 2, (3 * u * u * u - 5 * u * u + 2) / 2,
                                       (3 * v * v * v - 5 * v * v + 2) / 2, -v * u * u / 2},
                                      {v * v * v / 6, (3 * u * u * u - 6 * u * u + 4) / 6,
                                       (3 * v * v * v - 6 * v * v + 4) / 6, u * u * u / 6}};
        int segment = trial % 15 - 5; // before the start and past the end too
        for (kr_spline spline = 0; spline < (kr_spline)SPLINES; spline++) {
            double wanted = 0;
            for (int k = 0; k < 4; k++) {
                wanted += weights[spline][k] * values[(segment + 9 + k) % 5];
            }
            assert_near(even_value(spline, KR_WRAP_LOOP, values, 5, (segment + u) * 0.4), wanted,
                        1e-12);
        }
    }
}

TEST(clamped_curves_start_and_end_on_their_keys_and_hold) {
    const double values[] = {3, -1, 4, 1};
    for (size_t count = 1; count <= 4; count++) {
        for (kr_spline spline = 0; spline <= KR_SPLINE_MONOTONE; spline++) {
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, count, -1), 3, 1e-12);
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, count, 0), 3, 1e-12);
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, count, 2), values[count - 1],
                        1e-12);
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, count, 9), values[count - 1],
                        1e-12);
        }
    }
}

TEST(one_two_and_three_keys_do_as_documented) {
    const double values[] = {0, 6, 12};
    const double on_second_of_two[SPLINES] = {6, 6, 6, 4};
    const double on_second_of_three[SPLINES] = {6, 6, 6, 6};
    for (kr_spline spline = 0; spline < (kr_spline)SPLINES; spline++) {
        assert_near(even_value(spline, KR_WRAP_LOOP, values + 1, 1, 0.7), 6, 1e-12);
        assert_near(even_value(spline, KR_WRAP_LOOP, values, 2, 1), on_second_of_two[spline],
                    1e-12);
        assert_near(even_value(spline, KR_WRAP_LOOP, values, 3, 2.0 / 3),
                    on_second_of_three[spline], 1e-12);
        if (spline != KR_SPLINE_NEAREST) { // keys on a line are passed at constant speed
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, 2, 0.5), 1.5, 1e-12);
            assert_near(even_value(spline, KR_WRAP_CLAMP, values, 3, 0.5), 3, 1e-12);
        }
    }
}

TEST(uneven_times_keep_a_constant_speed) {
    const double times[] = {0, 0.1, 5, 5.1};
    for (int trial = 0; trial < 100; trial++) {
        double t = random_between(0, 5.1);
        kr_spline spline = trial % 2 ? KR_SPLINE_LINEAR : KR_SPLINE_CATMULL_ROM;
        assert_near(value_at((kr_curve){times, 4, 0, spline, KR_WRAP_CLAMP}, times, t), t, 1e-12);
    }
}

TEST(catmull_rom_overshoots_by_two_27ths) {
    const double values[] = {0, 1, 1, 1};
    assert_near(even_value(KR_SPLINE_CATMULL_ROM, KR_WRAP_CLAMP, values, 4, 8.0 / 9), 29.0 / 27,
                1e-12);
}

TEST(monotone_stays_level_where_its_keys_do) {
    const double values[] = {0, 1, 1, 1};
    assert_near(even_value(KR_SPLINE_MONOTONE, KR_WRAP_CLAMP, values, 4, 8.0 / 9), 1, 1e-12);
    // With slopes of 0 at both ends, it is 3u^2 - 2u^3.
    assert_near(even_value(KR_SPLINE_MONOTONE, KR_WRAP_LOOP, values, 4, 0.125), 5.0 / 32, 1e-12);
}

TEST(bezier_keys_are_control_points) {
    const double values[] = {0, 8, 16, 0, 4, 8};
    assert_near(even_value(KR_SPLINE_BEZIER, KR_WRAP_CLAMP, values, 6, 0.6), 9, 1e-12);
    assert_near(even_value(KR_SPLINE_BEZIER, KR_WRAP_CLAMP, values, 6, 1.8), 6, 1e-12); // left over
    assert_near(even_value(KR_SPLINE_BEZIER, KR_WRAP_LOOP, values, 6, 1.5), 4.5, 1e-12); // to key 0
}

TEST(nearest_takes_the_later_key_at_every_halfway_frame) {
    const double values[] = {0, 1, 2, 3, 4, 5};
    for (int frame = 1; frame < 600; frame += 2) {
        assert_near(even_value(KR_SPLINE_NEAREST, KR_WRAP_LOOP, values, 6, frame / 6.0),
                    (frame + 1) / 2 % 6, 0);
    }
}

RUN_TESTS(T(weights_are_the_textbook_polynomials_all_round_the_loop),
          T(clamped_curves_start_and_end_on_their_keys_and_hold),
          T(one_two_and_three_keys_do_as_documented), T(uneven_times_keep_a_constant_speed),
          T(catmull_rom_overshoots_by_two_27ths), T(monotone_stays_level_where_its_keys_do),
          T(bezier_keys_are_control_points), T(nearest_takes_the_later_key_at_every_halfway_frame))
