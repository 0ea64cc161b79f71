// What the C tests share. Each test program runs in a scratch folder of its own.
#ifndef KR_TESTS_SUPPORT_SUPPORT_H
#define KR_TESTS_SUPPORT_SUPPORT_H

#include "base/log.h"
#include "image/picture.h"
#include "math/quaternion.h"

#include <keyrender/keyrender.h>

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(KR_UNUSED void **state)

#define T cmocka_unit_test
#define RUN_TESTS(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, enter_scratch_folder, leave_scratch_folder);          \
    }

int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);

// cmocka's own assert_float_equal lets NaN pass, and narrows doubles.
#define assert_near(got, wanted, tolerance) check_near(got, wanted, tolerance, __FILE__, __LINE__)
#define assert_vec3_near(got, wanted, tolerance)                                                   \
    assert_near(kr_vec3_distance(got, wanted), 0, tolerance)
#define assert_mat3_near(got, wanted, tolerance)                                                   \
    assert_near(kr_mat3_norm(kr_mat3_add_scaled(got, wanted, -1)), 0, tolerance)
#define assert_said(text) check_said(text, __FILE__, __LINE__)
#define assert_pixel(picture, x, y, red, green, blue)                                              \
    check_pixel(picture, x, y, kr_vec3_make(red, green, blue), __FILE__, __LINE__)

void check_near(double got, double wanted, double tolerance, const char *file, int line);
void check_said(const char *text, const char *file, int line);
// The colour is in 0..1, and may be a level and a half off.
void check_pixel(const kr_picture *picture, int x, int y, kr_vec3 colour, const char *file,
                 int line);

// Seeded: every run draws the same values.
double random_between(double low, double high);
kr_vec3 random_vector(double reach);
kr_mat3 random_rotation(void);
// Stretches by 0.4 to 1.2 along random axes, may mirror, and moves by up to `reach`.
kr_affine random_map(double reach);

// By Rodrigues' formula, which the product does not use.
kr_mat3 rotation_about(kr_vec3 axis, double degrees);

// Forgets what was said so far, and collects what is said from now on, as the program prints it.
kr_reporter collect_messages(void);
const char *said(void);

// Creates folders.
KR_PRINTF(2) void write_file(const char *path, const char *format, ...);

// `flags` is like "width=64 no-shadows".
kr_options *parse_options(const char *scene_path, const char *flags);

// 96x72 and one sample, unless the flags say otherwise; "adaptive" leaves the samples unset.
kr_picture render_text(const char *scene, const char *flags);

// The share of the pixels that differ by more than `levels`. Releases both pictures.
double share_differing(kr_picture a, kr_picture b, int levels);

#endif
