#include "anim/factor.h"
#include "support/support.h"

enum { MOST_KEYS = 8 };

#define FOR_EACH_FACTOR(factor, first)                                                             \
    for (kr_factor factor = (first); (factor) <= KR_FACTOR_SLERP; (factor)++)

static const kr_vec3 x_axis = {.at = {1, 0, 0}};
static const kr_vec3 y_axis = {.at = {0, 1, 0}};
static const kr_vec3 z_axis = {.at = {0, 0, 1}};

// Key k falls at time k.
static kr_mat3 blend_in(kr_motion_settings settings, const kr_mat3 *keys, size_t count,
                        double time) {
    const double times[MOST_KEYS] = {0, 1, 2, 3, 4, 5, 6, 7};
    kr_affine maps[MOST_KEYS] = {0};
    kr_factored_key encoded[MOST_KEYS];
    for (size_t k = 0; k < count; k++) {
        maps[k].linear = keys[k];
    }
    kr_factor_encode(&settings, maps, 1, count, encoded);
    kr_span span = kr_curve_span(
        &(kr_curve){times, count, (double)count, settings.spline, settings.wrap}, time);
    return kr_factor_blend(&settings, encoded, &span).linear;
}

static kr_mat3 blend(kr_factor factor, kr_spline spline, const kr_mat3 *keys, size_t count,
                     double time) {
    return blend_in((kr_motion_settings){.factor = factor, .spline = spline}, keys, count, time);
}

TEST(from_170_to_190_degrees_passes_180_also_across_the_seam) {
    kr_mat3 keys[] = {rotation_about(z_axis, 170), rotation_about(z_axis, 190)};
    FOR_EACH_FACTOR(factor, KR_FACTOR_EULER) {
        for (kr_spline spline = KR_SPLINE_LINEAR; spline <= KR_SPLINE_MONOTONE; spline++) {
            assert_mat3_near(blend(factor, spline, keys, 2, 0.5), rotation_about(z_axis, 180),
                             1e-9);
            assert_mat3_near(blend(factor, spline, keys, 2, 1.5), rotation_about(z_axis, 180),
                             1e-9);
        }
    }
}

TEST(euler_passes_through_gimbal_lock_without_a_spin) {
    for (int yaw = 0; yaw <= 120; yaw += 40) {
        kr_mat3 after = rotation_about(z_axis, yaw);
        kr_mat3 keys[3];
        for (int k = 0; k < 3; k++) {
            keys[k] = kr_mat3_multiply(after, rotation_about(y_axis, 80 + 10 * k));
        }
        for (int step = 0; step < 3 * 9; step++) {
            kr_motion_settings settings = {KR_FACTOR_EULER, KR_EULER_XYZ,
                                           KR_SPLINE_LINEAR + step / 9, KR_WRAP_CLAMP};
            double time = step % 9 * 0.25;
            assert_mat3_near(blend_in(settings, keys, 3, time),
                             kr_mat3_multiply(after, rotation_about(y_axis, 80 + 10 * time)), 1e-7);
        }
    }
}

TEST(closest_halfway_through_a_half_turn_is_a_rotation) {
    kr_mat3 keys[] = {kr_mat3_identity(), kr_mat3_diagonal(-1, -1, 1)};
    kr_mat3 m = blend(KR_FACTOR_CLOSEST, KR_SPLINE_LINEAR, keys, 2, 0.5);
    assert_near(kr_mat3_determinant(m), 1, 1e-12);
    assert_mat3_near(kr_mat3_multiply(m, kr_mat3_transpose(m)), kr_mat3_identity(), 1e-12);
}

TEST(every_key_is_reproduced_with_its_stretch_mirror_or_flatness) {
    for (int trial = 0; trial < 30; trial++) {
        kr_mat3 keys[] = {kr_mat3_diagonal(2, 1, 1), kr_mat3_diagonal(-1, 1, 1),
                          kr_mat3_diagonal(1, 0, 1), random_map(0).linear,
                          kr_mat3_diagonal(0, 0, 0), random_map(0).linear};
        FOR_EACH_FACTOR(factor, KR_FACTOR_MATRIX) {
            kr_motion_settings settings = {
                factor, trial / 5, trial % 5 < 3 ? trial % 5 : KR_SPLINE_MONOTONE, trial % 2};
            for (size_t k = 0; k < KR_COUNT(keys); k++) {
                assert_mat3_near(blend_in(settings, keys, KR_COUNT(keys), (double)k), keys[k],
                                 1e-5);
            }
        }
    }
}

TEST(squash_and_stretch_blend_beside_the_turn) {
    kr_mat3 keys[] = {kr_mat3_diagonal(1, 1, 1),
                      kr_mat3_multiply(rotation_about(z_axis, 100), kr_mat3_diagonal(3, 0.5, 1))};
    FOR_EACH_FACTOR(factor, KR_FACTOR_EULER) {
        assert_mat3_near(blend(factor, KR_SPLINE_LINEAR, keys, 2, 0.5),
                         kr_mat3_multiply(rotation_about(z_axis, 50), kr_mat3_diagonal(2, 0.75, 1)),
                         1e-9);
    }
}

TEST(slerp_turns_at_constant_speed_where_quaternion_lags) {
    kr_vec3 axis = kr_vec3_make(1, 2, -1);
    kr_mat3 keys[] = {rotation_about(axis, 0), rotation_about(axis, 120),
                      rotation_about(axis, 240)};
    for (int step = 0; step < 3 * 2 * 8; step++) {
        kr_motion_settings settings = {KR_FACTOR_SLERP, KR_EULER_XYZ, KR_SPLINE_LINEAR + step % 3,
                                       step / 3 % 2};
        double time = random_between(0, settings.wrap == KR_WRAP_LOOP ? 3 : 2);
        assert_mat3_near(blend_in(settings, keys, 3, time), rotation_about(axis, 120 * time), 1e-9);
    }
    double lagging = 2 * atan2(0.25 * sin(KR_PI / 3), 0.75 + 0.25 * cos(KR_PI / 3));
    assert_mat3_near(blend(KR_FACTOR_QUATERNION, KR_SPLINE_LINEAR, keys, 3, 0.25),
                     rotation_about(axis, kr_degrees(lagging)), 1e-9);
}

// A leg swings in a plane, about an axis that is none of x, y and z, as in motion capture.
TEST(matrix_shrinks_a_leg_and_euler_jiggles_it) {
    kr_vec3 hinge = kr_vec3_unit(kr_vec3_make(1, 0, 1));
    kr_mat3 keys[] = {rotation_about(hinge, 20), rotation_about(hinge, 110)};
    FOR_EACH_FACTOR(factor, KR_FACTOR_MATRIX) {
        kr_mat3 hip = blend(factor, KR_SPLINE_LINEAR, keys, 2, 0.5);
        kr_vec3 ankle = kr_mat3_apply(&hip, kr_vec3_make(0, -1, 0));
        double sideways = fabs(kr_vec3_dot(ankle, hinge));
        assert_near(kr_vec3_length(ankle), factor == KR_FACTOR_MATRIX ? cos(KR_PI / 4) : 1, 1e-9);
        assert_true(factor == KR_FACTOR_EULER ? sideways > 0.05 : sideways < 1e-9);
    }
}

TEST(the_euler_order_decides_the_path) {
    kr_mat3 end = kr_mat3_multiply(rotation_about(x_axis, 60), rotation_about(z_axis, 80));
    kr_mat3 middle = kr_mat3_multiply(rotation_about(x_axis, 30), rotation_about(z_axis, 40));
    kr_mat3 keys[] = {kr_mat3_identity(), end};
    kr_motion_settings settings = {KR_FACTOR_EULER, KR_EULER_ZYX, KR_SPLINE_LINEAR, KR_WRAP_LOOP};
    assert_mat3_near(blend_in(settings, keys, 2, 0.5), middle, 1e-9);
    settings.euler_order = KR_EULER_XYZ;
    assert_true(kr_mat3_norm(kr_mat3_add_scaled(blend_in(settings, keys, 2, 0.5), middle, -1)) >
                0.1);
}

TEST(random_motion_never_jumps_at_a_key_or_the_seam) {
    for (int trial = 0; trial < 60; trial++) {
        kr_mat3 base = random_rotation();
        kr_mat3 keys[5];
        for (int k = 0; k < 5; k++) {
            kr_vec3 axis = random_vector(1);
            keys[k] = kr_mat3_multiply(base, rotation_about(axis, random_between(0, 25)));
        }
        FOR_EACH_FACTOR(factor, KR_FACTOR_MATRIX) {
            kr_spline spline = trial % 2 ? KR_SPLINE_LINEAR : KR_SPLINE_CATMULL_ROM;
            assert_mat3_near(blend(factor, spline, keys, 5, trial % 5 - 1e-7),
                             blend(factor, spline, keys, 5, trial % 5 + 1e-7), 1e-5);
        }
    }
}

RUN_TESTS(T(from_170_to_190_degrees_passes_180_also_across_the_seam),
          T(euler_passes_through_gimbal_lock_without_a_spin),
          T(closest_halfway_through_a_half_turn_is_a_rotation),
          T(every_key_is_reproduced_with_its_stretch_mirror_or_flatness),
          T(squash_and_stretch_blend_beside_the_turn),
          T(slerp_turns_at_constant_speed_where_quaternion_lags),
          T(matrix_shrinks_a_leg_and_euler_jiggles_it), T(the_euler_order_decides_the_path),
          T(random_motion_never_jumps_at_a_key_or_the_seam))
