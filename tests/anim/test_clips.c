// Channels against the glTF specification's formulas, and large clips against small ones.
#include "anim/prepared_clip.h"
#include "support/support.h"

static kr_track make_track(kr_clip_path path, kr_clip_channel channel) {
    kr_track track = {.rest = KR_TRS_IDENTITY};
    track.channels[path] = channel;
    return track;
}

TEST(steps_change_at_their_keys_and_the_ends_hold) {
    float times[] = {0.1F, 0.3F, 2};
    float values[] = {1, 0, 0, 2, 0, 0, 5, 0, 0};
    kr_track track =
        make_track(KR_CLIP_TRANSLATION, (kr_clip_channel){3, KR_CLIP_STEP, times, values});
    static const double cases[][2] = {{-1, 1}, {0.299, 1}, {0.3, 2}, {1.99, 2}, {2, 5}, {9, 5}};
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_near(kr_track_sample(&track, cases[i][0]).translation.x, cases[i][1], 0);
    }
}

TEST(linear_rotations_turn_evenly_the_shorter_way) {
    for (int i = 0; i < 200; i++) {
        kr_vec3 axis = kr_vec3_unit(random_vector(1));
        double degrees = random_between(-175, 175);
        double sign = i % 2 ? -1 : 1; // the same rotation either way
        kr_vec3 v = kr_vec3_scale(axis, sign * sin(kr_radians(degrees) / 2));
        float times[] = {1, 3};
        float values[] = {
            0,          0,          0,          1,
            (float)v.x, (float)v.y, (float)v.z, (float)(sign * cos(kr_radians(degrees) / 2))};
        kr_track track =
            make_track(KR_CLIP_ROTATION, (kr_clip_channel){2, KR_CLIP_LINEAR, times, values});
        double share = random_between(0, 1);
        assert_mat3_near(kr_track_sample(&track, 1 + 2 * share).linear,
                         rotation_about(axis, degrees * share), 1e-6);
    }
}

// A Hermite spline with a cubic's own values and slopes is that cubic: here t^3 - 2t.
TEST(cubic_splines_reproduce_a_cubic_at_uneven_times) {
    float times[] = {0, 0.5F, 3};
    float values[] = {99, 0, -2, -1.25F, -0.875F, -1.25F, 25, 21, 99};
    kr_track track = make_track(KR_CLIP_WEIGHT, (kr_clip_channel){3, KR_CLIP_CUBIC, times, values});
    for (int i = 0; i < 100; i++) {
        double t = random_between(0, 3);
        assert_near(kr_track_sample(&track, t).translation.x, t * t * t - 2 * t, 1e-5);
    }
}

TEST(a_cubic_rotation_is_normalised_and_other_properties_rest) {
    float times[] = {0, 1};
    float values[] = {0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0,  // the identity, with no tangents
                      0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0}; // half a turn about z
    kr_track track =
        make_track(KR_CLIP_ROTATION, (kr_clip_channel){2, KR_CLIP_CUBIC, times, values});
    track.rest.translation = kr_vec3_make(1, 2, 3);
    track.rest.scale = kr_vec3_make(2, 1, 1);
    kr_affine pose = kr_track_sample(&track, 0.5);
    assert_vec3_near(kr_affine_apply(&pose, kr_vec3_make(1, 0, 0)), kr_vec3_make(1, 4, 3), 1e-12);
}

TEST(a_large_clip_keeps_no_factored_keys_and_blends_as_if_it_did) {
    enum { KEYS = 5, TRACKS = 20000 };
    kr_clip large = {.track_count = TRACKS,
                     .key_count = KEYS,
                     .duration = 1,
                     .keys = KR_NEW(kr_affine, (size_t)KEYS * TRACKS)};
    kr_affine first_track[KEYS];
    for (size_t k = 0; k < KEYS; k++) {
        first_track[k] = (kr_affine){random_rotation(), random_vector(3)};
        for (size_t track = 0; track < TRACKS; track++) {
            large.keys[k * TRACKS + track] = first_track[k];
        }
    }
    kr_clip small = {.track_count = 1, .key_count = KEYS, .duration = 1, .keys = first_track};
    for (kr_factor factor = KR_FACTOR_MATRIX; factor <= KR_FACTOR_SLERP; factor++) {
        kr_motion_settings settings = {factor, KR_EULER_XYZ, KR_SPLINE_CATMULL_ROM, KR_WRAP_LOOP};
        kr_prepared_clip lazy = kr_clip_prepare(&large, &settings);
        kr_prepared_clip eager = kr_clip_prepare(&small, &settings);
        assert_null(lazy.keys[0]);
        assert_non_null(eager.keys[0]);
        for (int i = 0; i < 20; i++) {
            kr_span span = kr_curve_span(&eager.curves[KR_WRAP_LOOP], random_between(0, 1));
            kr_affine got = kr_prepared_clip_blend(&lazy, &large, 0, &settings, &span);
            kr_affine wanted = kr_prepared_clip_blend(&eager, &small, 0, &settings, &span);
            assert_mat3_near(got.linear, wanted.linear, 0);
            assert_vec3_near(got.translation, wanted.translation, 0);
        }
        kr_prepared_clip_release(&lazy, &large);
        kr_prepared_clip_release(&eager, &small);
    }
    free(large.keys);
}

RUN_TESTS(T(steps_change_at_their_keys_and_the_ends_hold),
          T(linear_rotations_turn_evenly_the_shorter_way),
          T(cubic_splines_reproduce_a_cubic_at_uneven_times),
          T(a_cubic_rotation_is_normalised_and_other_properties_rest),
          T(a_large_clip_keeps_no_factored_keys_and_blends_as_if_it_did))
