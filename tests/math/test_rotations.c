#include "math/euler.h"
#include "math/polar.h"
#include "support/support.h"

TEST(log_then_exp_gives_the_rotation_back) {
    const double angles[] = {0, 1e-9, 90, 179.999, 180};
    const kr_vec3 axes[] = {kr_vec3_make(1, 0, 0), kr_vec3_make(1, 1, 0)};
    for (size_t i = 0; i < KR_COUNT(angles) * KR_COUNT(axes); i++) {
        kr_mat3 rotation = rotation_about(axes[i % 2], angles[i / 2]);
        kr_vec3 log = kr_quat_log(kr_quat_nearest(rotation));
        assert_near(kr_degrees(kr_vec3_length(log)), angles[i / 2], 1e-10);
        assert_mat3_near(kr_quat_to_matrix(kr_quat_exp(log)), rotation, 1e-12);
    }
}

// U diag(a, b, c) V with a > b > |c| has the nearest rotation U V, whatever the sign of c.
TEST(nearest_rotation_is_that_of_the_svd) {
    for (int i = 0; i < 500; i++) {
        kr_mat3 u = random_rotation();
        kr_mat3 v = random_rotation();
        kr_mat3 stretch = kr_mat3_diagonal(3, 2, random_between(-1.5, 1.5));
        kr_mat3 m = kr_mat3_multiply(u, kr_mat3_multiply(stretch, v));
        assert_mat3_near(kr_quat_to_matrix(kr_quat_nearest(m)), kr_mat3_multiply(u, v), 1e-11);
    }
}

static kr_mat3 turn_in_order(kr_vec3 angles, kr_euler_order order) {
    kr_mat3 m = kr_mat3_identity();
    for (int turn = 0; turn < 3; turn++) {
        kr_vec3 axis = kr_vec3_make(0, 0, 0);
        axis.at[kr_euler_order_names[order][turn] - 'x'] = 1;
        m = kr_mat3_multiply(rotation_about(axis, kr_degrees(angles.at[turn])), m);
    }
    return m;
}

TEST(euler_angles_turn_in_the_order_named_and_come_back) {
    for (int i = 0; i < 1200; i++) {
        kr_euler_order order = i % 6;
        kr_vec3 angles = random_vector(7);
        if (i % 5 == 0) {
            angles.at[1] = copysign(KR_PI / 2, angles.at[1]); // gimbal lock
        }
        kr_mat3 rotation = turn_in_order(angles, order);
        assert_mat3_near(kr_euler_to_matrix(angles, order), rotation, 1e-12);
        kr_vec3 found = kr_euler_from_matrix(rotation, order);
        assert_mat3_near(turn_in_order(found, order), rotation, 1e-9);
        assert_vec3_near(kr_euler_align(found, angles, order), angles, 1e-8);
    }
}

TEST(a_turning_mirror_keeps_its_stretch) {
    kr_polar_run run = kr_polar_start_run();
    kr_mat3 mirror = kr_mat3_diagonal(1, -2, 1);
    for (int degrees = 0; degrees < 360; degrees += 20) {
        kr_mat3 rotation = rotation_about(kr_vec3_make(1, 2, 3), degrees);
        kr_polar split = kr_polar_split(&run, kr_mat3_multiply(rotation, mirror));
        assert_mat3_near(split.stretch, mirror, 1e-12);
    }
}

TEST(singularity_is_relative_to_scale) {
    for (int i = 0; i < 100; i++) {
        double s = pow(10, random_between(-8, 8));
        kr_mat3 turn = random_rotation();
        kr_mat3 after = random_rotation();
        const kr_mat3 stretches[] = {kr_mat3_diagonal(s, s * 1e-5, s),
                                     kr_mat3_diagonal(s, s * 1e-6, s * 1e-6),
                                     kr_mat3_diagonal(s, 0, s), kr_mat3_diagonal(s, 0, 0)};
        for (size_t k = 0; k < KR_COUNT(stretches); k++) {
            kr_mat3 m = kr_mat3_multiply(after, kr_mat3_multiply(stretches[k], turn));
            assert_int_equal(kr_mat3_is_singular(m), k >= 2);
        }
    }
}

RUN_TESTS(T(log_then_exp_gives_the_rotation_back), T(nearest_rotation_is_that_of_the_svd),
          T(euler_angles_turn_in_the_order_named_and_come_back),
          T(a_turning_mirror_keeps_its_stretch), T(singularity_is_relative_to_scale))
