// Both denoisers, on a made-up picture whose true light is known.
#include "base/random.h"
#include "display/frames.h"
#include "display/oidn.h"

enum { WIDTH = 100, HEIGHT = 72, SKY_ROWS = 8, SAMPLES = 16 };

static const kr_draw_settings builtin = {.denoiser = KR_DENOISE_BUILTIN};
static const kr_draw_settings oidn = {.denoiser = KR_DENOISE_OIDN};

// Under a strip of sky, a checkered wall meets a plain one at x = 50. A shadow, which no guide
// shows, covers the plain one from y = 50 down.
static kr_guide guide_at(int x, int y) {
    if (y < SKY_ROWS) {
        return (kr_guide){.albedo = {0.6F, 0.6F, 0.6F}};
    }
    float albedo = x < 50 && (x / 4 + y / 4) % 2 ? 0.2F : 0.7F;
    return (kr_guide){{albedo, albedo, albedo}, {(float)(x < 50), 0, (float)(x >= 50)}, 5, 0};
}

static double true_light(int x, int y) {
    if (y < SKY_ROWS) {
        return 0.6;
    }
    double plain_wall = y < 50 ? 0.5 : 0.1;
    return guide_at(x, y).albedo[0] * (x < 50 ? 0.8 + 0.1 * sin(y / 30.0) : plain_wall);
}

// Each path's light is exponentially distributed. As in the path tracer, the noise belongs to the
// pixel, so it stays put when the camera pans by `pan` pixels.
static kr_frame noisy_frame(int width, int height, int pan) {
    kr_frame frame = flat_frame(width, height, BLACK, 1);
    kr_frame_add_passes(&frame, KR_GUIDES);
    for (int i = 0; i < width * height; i++) {
        int x = i % width + pan;
        int y = i / width;
        double sum = 0;
        double squares = 0;
        for (uint64_t k = 0; k < SAMPLES; k++) {
            double luck =
                y < SKY_ROWS ? 1 : -log(1 - kr_random_fraction(kr_random_bits(7, (uint64_t)i), k));
            sum += luck;
            squares += luck * luck;
        }
        double light = true_light(x, y);
        double mean = sum / SAMPLES;
        kr_guide guide = guide_at(x, y);
        guide.variance = (float)(light * light * (squares / SAMPLES - mean * mean) / (SAMPLES - 1));
        memcpy(kr_plane_at(&frame.guides, i % width, y), &guide, sizeof guide);
        set_light(&frame, i % width, y, kr_vec3_splat(light * mean), 1);
    }
    return frame;
}

static double error_at(const kr_frame *frame, int x, int y, int pan) {
    return level_of(kr_plane_at(&frame->light, x, y)[1]) - level_of(true_light(x + pan, y));
}

// The root of the mean square, in levels.
static double error_in(const kr_frame *frame, kr_rectangle box) {
    double sum = 0;
    for (int i = 0; i < box.width * box.height; i++) {
        sum += pow(error_at(frame, box.x + i % box.width, box.y + i / box.width, 0), 2);
    }
    return sqrt(sum / (box.width * box.height));
}

static double total_light(const kr_frame *frame) {
    double sum = 0;
    for (size_t i = 0; i < count_values(&frame->light); i += 4) {
        sum += frame->light.values[i];
    }
    return sum;
}

// The error must fall by the factor `gain`.
static void check_quality(kr_draw_settings settings, double gain) {
    const kr_rectangle all = {0, 0, WIDTH, HEIGHT};
    const kr_rectangle corner = {48, SKY_ROWS, 4, HEIGHT - SKY_ROWS};
    const kr_rectangle shadow_edge = {54, 48, 46, 4};
    kr_frame noisy = noisy_frame(WIDTH, HEIGHT, 0);
    kr_frame clean = noisy_frame(WIDTH, HEIGHT, 0);
    finish(&clean, settings, BLACK);
    assert_near(error_in(&clean, all), 0, error_in(&noisy, all) / gain);
    assert_near(error_in(&clean, corner), 0, error_in(&noisy, corner) * 2 / gain);
    assert_near(error_in(&clean, shadow_edge), 0, error_in(&noisy, shadow_edge));
    assert_near(error_in(&clean, (kr_rectangle){0, 0, WIDTH, SKY_ROWS}), 0, 0.01);
    assert_near(total_light(&clean) / total_light(&noisy), 1, 0.02);
    kr_frame_release(&noisy);
    kr_frame_release(&clean);
}

static void check_same_pixels(kr_draw_settings first, kr_draw_settings second, int height) {
    kr_frame a = noisy_frame(67, height, 0);
    kr_frame b = noisy_frame(67, height, 0);
    finish_on(1, &a, first, BLACK);
    finish_on(3, &b, second, BLACK);
    assert_memory_equal(a.light.values, b.light.values, count_values(&a.light) * sizeof(float));
    kr_frame_release(&a);
    kr_frame_release(&b);
}

// A bright thing appears at the left of a wide picture, whose right must not change.
static void check_no_flicker(kr_draw_settings settings) {
    kr_frame before = noisy_frame(320, 16, 0);
    kr_frame after = noisy_frame(320, 16, 0);
    for (int i = 0; i < 64; i++) {
        set_light(&after, i % 8, 8 + i / 8, kr_vec3_splat(50), 1);
    }
    finish(&before, settings, BLACK);
    finish(&after, settings, BLACK);
    for (int y = 0; y < 16; y++) {
        assert_memory_equal(kr_plane_at(&before.light, 200, y), kr_plane_at(&after.light, 200, y),
                            sizeof(float) * 4 * 120);
    }
    kr_frame_release(&before);
    kr_frame_release(&after);
}

static void check_unsound_input(kr_draw_settings settings) {
    for (int side = 1; side < 30; side += 9) {
        kr_frame frame = noisy_frame(side, side, 0);
        set_light(&frame, 0, side - 1, kr_vec3_make(NAN, INFINITY, -1), 1);
        *(kr_guide *)kr_plane_at(&frame.guides, side / 2, side - 1) =
            (kr_guide){{NAN, -1, INFINITY}, {NAN, INFINITY, 1e30F}, NAN, INFINITY};
        finish(&frame, settings, BLACK);
        assert_sound(&frame.light);
        // NaN that had spread would be black now.
        assert_true(side == 1 || kr_plane_at(&frame.light, side - 1, side - 1)[0] > 0.01F);
        kr_frame_release(&frame);
    }
}

TEST(the_filter_removes_noise_and_keeps_edges_and_light) {
    check_quality(builtin, 4);
}

TEST(the_filter_gives_the_same_pixels_for_any_threads_and_instructions) {
    check_same_pixels(
        builtin, (kr_draw_settings){.denoiser = KR_DENOISE_BUILTIN, .simd = KR_SIMD_BASELINE}, 290);
}

TEST(the_filter_does_not_flicker) {
    check_no_flicker(builtin);
}

TEST(walls_do_not_boil_in_a_pan) {
    kr_frame first = noisy_frame(WIDTH, HEIGHT, 0);
    kr_frame next = noisy_frame(WIDTH, HEIGHT, 1);
    finish(&first, builtin, BLACK);
    finish(&next, builtin, BLACK);
    double sum = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x + 1 < WIDTH; x++) {
            sum += fabs(error_at(&first, x + 1, y, 0) - error_at(&next, x, y, 1));
        }
    }
    // A point on a wall changes by about a level from frame to frame; unfiltered, by over 15.
    assert_near(sum / (WIDTH * HEIGHT), 0, 1.5);
    kr_frame_release(&first);
    kr_frame_release(&next);
}

TEST(the_filter_leaves_a_converged_picture_alone) {
    kr_frame frame = flat_frame(40, 40, BLACK, 1);
    kr_frame_add_passes(&frame, KR_GUIDES);
    for (size_t i = 0; i < count_values(&frame.light); i++) {
        frame.light.values[i] = (float)kr_random_fraction(1, i);
        ((kr_guide *)frame.guides.values)[i / 4].depth = 1;
    }
    finish(&frame, builtin, BLACK);
    for (size_t i = 0; i < count_values(&frame.light); i++) {
        assert_near(frame.light.values[i], i % 4 == 3 ? 1 : kr_random_fraction(1, i), 1e-5);
    }
    kr_frame_release(&frame);
}

// What is left of one bright pixel on a wall of 0.2.
static double filtered_speck(float variance) {
    kr_frame frame = flat_frame(21, 21, kr_vec3_splat(0.2), 1);
    kr_frame_add_passes(&frame, KR_GUIDES);
    for (int i = 0; i < 21 * 21; i++) {
        ((kr_guide *)frame.guides.values)[i] = (kr_guide){{0.5F, 0.5F, 0.5F}, {0, 0, 1}, 1, 1e-4F};
    }
    set_light(&frame, 10, 10, kr_vec3_splat(10), 1);
    ((kr_guide *)kr_plane_at(&frame.guides, 10, 10))->variance = variance;
    finish(&frame, builtin, BLACK);
    double left = total_light(&frame) - 0.2 * 21 * 21;
    kr_frame_release(&frame);
    return left;
}

TEST(a_firefly_goes_and_a_small_lamp_stays) {
    assert_near(filtered_speck(96), 0, 0.2); // one path brought all of it
    assert_near(filtered_speck(0), 9.8, 0.01);
}

TEST(the_filter_takes_unsound_input_and_tiny_pictures) {
    check_unsound_input(builtin);
}

// The caller frees it. NULL if the display does not open.
static char *identity_of(kr_denoiser denoiser, bool is_linear) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_display *display;
    char *identity = NULL;
    kr_status status =
        kr_display_open(&(kr_draw_settings){.denoiser = denoiser}, is_linear, 1, &log, &display);
    if (status == KR_OK) {
        identity = kr_text_format("%s", kr_display_identity(display));
        assert_int_equal(kr_display_guides(display), identity[0] ? KR_GUIDES : 0);
    } else {
        assert_int_equal(status, KR_ERROR_USAGE);
    }
    kr_display_close(display);
    kr_log_close(&log);
    return identity;
}

static void assert_identity(kr_denoiser denoiser, bool is_linear, const char *first_word) {
    char *identity = identity_of(denoiser, is_linear);
    assert_non_null(identity);
    identity[strcspn(identity, " ")] = '\0';
    assert_string_equal(identity, first_word);
    free(identity);
}

TEST(open_image_denoise_does_as_well) {
    char *identity = identity_of(KR_DENOISE_OIDN, true);
    if (!identity && !getenv(KR_OIDN_VARIABLE)) {
        skip();
    }
    free(identity);
    assert_identity(KR_DENOISE_AUTO, true, "oidn");
    check_quality(oidn, 2); // it softens these edges, which are not antialiased;
    check_same_pixels(oidn, oidn, 40);
    check_no_flicker(oidn);
    check_unsound_input(oidn);
}

TEST(without_open_image_denoise_only_asking_for_it_fails) {
    setenv(KR_OIDN_VARIABLE, "./absent.so", 1);
    assert_identity(KR_DENOISE_AUTO, true, "builtin");
    assert_identity(KR_DENOISE_OFF, true, "");
    assert_identity(KR_DENOISE_OIDN, false, "");
    assert_null(identity_of(KR_DENOISE_OIDN, true));
    assert_said("--denoise oidn needs Open Image Denoise");
}

RUN_TESTS(T(the_filter_removes_noise_and_keeps_edges_and_light),
          T(the_filter_gives_the_same_pixels_for_any_threads_and_instructions),
          T(the_filter_does_not_flicker), T(walls_do_not_boil_in_a_pan),
          T(the_filter_leaves_a_converged_picture_alone), T(a_firefly_goes_and_a_small_lamp_stays),
          T(the_filter_takes_unsound_input_and_tiny_pictures), T(open_image_denoise_does_as_well),
          T(without_open_image_denoise_only_asking_for_it_fails))
