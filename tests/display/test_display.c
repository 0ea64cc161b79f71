// Exposure, tone, dither and glow.
#include "display/frames.h"
#include "display/half.h"
#include "display/srgb.h"
#include "display/tone.h"

static const kr_draw_settings plain = {.tone = KR_TONE_NONE};

static double mean_level(const kr_picture *picture, int top, int rows) {
    double sum = 0;
    for (int i = 0; i < rows * picture->width; i++) {
        int y = top + i / picture->width;
        sum += kr_picture_at(picture, i % picture->width, y)[0];
    }
    return sum / (rows * picture->width);
}

static double shown(double light, kr_draw_settings settings) {
    kr_frame frame = flat_frame(32, 32, kr_vec3_splat(light), 1);
    finish(&frame, settings, BLACK);
    double level = mean_level(&frame.picture, 0, 32);
    kr_frame_release(&frame);
    return level;
}

TEST(the_table_follows_the_standard) {
    for (int i = 0; i < 20000; i++) {
        double light = pow(random_between(0, 1), 4);
        assert_near(255 * kr_srgb_curve_encode(kr_srgb_curve_get(), (float)light), level_of(light),
                    0.001);
    }
}

TEST(halves_round_to_the_nearest_and_ties_to_even) {
    assert_near(kr_half_to_float(0x3C00), 1, 0);
    assert_near(kr_half_to_float(0xC000), -2, 0);
    assert_near(kr_half_to_float(0x0001), 0x1p-24, 0);
    assert_near(kr_half_to_float(0x7BFF), 65504, 0);
    assert_true(isinf(kr_half_to_float(0x7C00)) && isnan(kr_half_to_float(0x7E00)));
    for (uint16_t half = 0; half < 0x7BFF; half++) {
        float low = kr_half_to_float(half);
        float high = kr_half_to_float((uint16_t)(half + 1));
        assert_near(kr_half_round(low + (high - low) / 4), low, 0);
        assert_near(kr_half_round((low + high) / 2), half % 2 ? high : low, 0);
    }
}

TEST(tone_none_clips_and_encodes) {
    assert_near(shown(0.5, plain), 187.5, 0.1);
    assert_near(shown(0, plain), 0, 0);
    assert_near(shown(1, plain), 255, 0);
    assert_near(shown(1e30, plain), 255, 0);
}

TEST(a_stop_doubles_the_light) {
    assert_near(shown(0.125, (kr_draw_settings){.tone = KR_TONE_NONE, .exposure = 2}), 187.5, 0.1);
    assert_near(shown(4, (kr_draw_settings){.tone = KR_TONE_NONE, .exposure = -3}), 187.5, 0.1);
}

TEST(bytes_are_exposed_as_srgb) {
    kr_frame frame = {.picture = kr_picture_create(32, 32)};
    memset(frame.picture.pixels, 255, kr_picture_bytes(&frame.picture));
    finish(&frame, (kr_draw_settings){.exposure = -1}, BLACK);
    assert_near(mean_level(&frame.picture, 0, 32), 187.5, 0.1);
    kr_frame_release(&frame);
}

TEST(filmic_keeps_mid_tones_and_tells_highlights_apart) {
    const kr_draw_settings filmic = {.tone = KR_TONE_FILMIC};
    assert_near(shown(0.18, filmic), level_of(0.18), 0.1);
    assert_near(shown(0.5, filmic), level_of(0.5), 0.1);
    assert_true(shown(1, filmic) > 230 && shown(2, filmic) > shown(1, filmic) + 5);
    assert_true(shown(4, filmic) > shown(2, filmic) + 2);
    assert_near(shown(1e4, filmic), 255, 0);
}

TEST(a_sunlit_orange_does_not_turn_pink) {
    float orange[3] = {2, 0.18F, 0};
    kr_tone_apply(KR_TONE_FILMIC, orange);
    assert_true(orange[0] > 0.9F && orange[1] > 0.15F && orange[2] < 0.01F);
}

TEST(filmic_is_smooth_and_rising_and_keeps_the_order_of_channels) {
    for (int i = 0; i < 3000; i++) {
        float red = (float)exp2(random_between(-3, 12));
        float green = red * (float)random_between(0, 1);
        float blue = green * (float)random_between(0, 1);
        float colour[3] = {red, green, blue};
        float brighter[3] = {red * 1.01F, green * 1.01F, blue * 1.01F};
        kr_tone_apply(KR_TONE_FILMIC, colour);
        kr_tone_apply(KR_TONE_FILMIC, brighter);
        assert_true(colour[0] <= 1 && colour[0] >= colour[1] && colour[1] >= colour[2] - 1e-6F);
        for (int c = 0; c < 3; c++) {
            assert_true(brighter[c] > colour[c] - 1e-6F && brighter[c] < colour[c] + 0.01F);
        }
    }
}

TEST(a_dark_gradient_has_no_bands) {
    kr_frame frame = flat_frame(32, 720, BLACK, 1);
    for (int i = 0; i < 32 * 720; i++) {
        int y = i / 32;
        set_light(&frame, i % 32, y, kr_vec3_splat(0.019 + 0.005 * y / 720), 1);
    }
    finish(&frame, plain, BLACK);
    // Rounding would be off by half a level at the edge of each band.
    for (int y = 0; y < 720; y += 8) {
        assert_near(mean_level(&frame.picture, y, 8), level_of(0.019 + 0.005 * (y + 3.5) / 720),
                    0.1);
    }
    kr_frame_release(&frame);
}

TEST(a_whole_level_stays_flat) {
    for (int level = 0; level < 256; level++) {
        double value = level / 255.0;
        double light = value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
        kr_frame frame = flat_frame(16, 16, kr_vec3_splat(light), 1);
        finish(&frame, plain, BLACK);
        assert_true(kr_picture_is_one_colour(&frame.picture));
        assert_int_equal(frame.picture.pixels[0], level);
        kr_frame_release(&frame);
    }
}

TEST(unsound_light_does_not_spread) {
    kr_frame frame = flat_frame(32, 32, kr_vec3_splat(0.2), 1);
    kr_picture_add_alpha(&frame.picture);
    set_light(&frame, 3, 3, kr_vec3_make(NAN, INFINITY, -INFINITY), NAN);
    set_light(&frame, 9, 3, kr_vec3_make(-1, 3e38, 0), 7);
    finish(&frame, (kr_draw_settings){.glow = 10, .exposure = 200}, GREEN);
    assert_sound(&frame.light);
    kr_frame_release(&frame);
}

static double halo_of(double light, int height) {
    kr_frame frame = flat_frame(height, height, BLACK, 1);
    int side = height / 60;
    for (int i = 0; i < side * side; i++) {
        set_light(&frame, height / 2 + i % side, height / 2 + i / side, kr_vec3_splat(light), 1);
    }
    finish(&frame, (kr_draw_settings){.glow = 0.5}, BLACK);
    double halo = kr_plane_at(&frame.light, height / 2 + height / 20, height / 2)[0];
    kr_frame_release(&frame);
    return halo;
}

TEST(glow_follows_real_brightness_and_not_the_size_of_the_picture) {
    assert_near(halo_of(0.4, 240), 0, 0);
    assert_true(halo_of(16, 240) > 3 * halo_of(4, 240) && halo_of(4, 240) > 3 * halo_of(1, 240));
    assert_near(halo_of(8, 480) / halo_of(8, 240), 1, 0.1);
    assert_near(halo_of(8, 120) / halo_of(8, 240), 1, 0.25);
    assert_near(halo_of(8, 360) / halo_of(8, 240), 1, 0.25);
}

TEST(the_backdrop_is_not_exposed_and_comes_out_again) {
    // Half covered by a grey of light 0.25, over green.
    kr_frame frame = flat_frame(2, 1, kr_vec3_make(0.125, 0.625, 0.125), 0.5);
    set_light(&frame, 1, 0, GREEN, 0);
    kr_picture_add_alpha(&frame.picture);
    finish(&frame, (kr_draw_settings){.exposure = 1}, GREEN);
    assert_pixel(&frame.picture, 1, 0, 0, 1, 0);
    uint8_t *rgba = kr_picture_part_from_backdrop(&frame.picture, 0x00FF00);
    for (int c = 0; c < 3; c++) {
        assert_near(rgba[c], 187.5, 2);
    }
    assert_int_equal(rgba[3], 128);
    assert_int_equal(rgba[7], 0);
    free(rgba);
    kr_frame_release(&frame);
}

// An orange square in the middle, as RGBA.
static uint8_t *glow_over(unsigned backdrop, kr_frame_encoding encoding) {
    kr_vec3 behind = kr_vec3_make(backdrop >> 16 & 1, backdrop >> 8 & 1, backdrop & 1);
    kr_frame frame = flat_frame(64, 64, behind, 0);
    frame.encoding = encoding;
    kr_picture_add_alpha(&frame.picture);
    for (int i = 0; i < 36; i++) {
        int x = 29 + i % 6;
        int y = 29 + i / 6;
        set_light(&frame, x, y, kr_vec3_make(1, 0.2, 0), 1);
        memcpy(kr_picture_at(&frame.picture, x, y), (uint8_t[]){255, 128, 0}, 3);
        frame.picture.alpha[y * 64 + x] = 255;
    }
    kr_picture_blend_backdrop(&frame.picture, backdrop);
    finish(&frame, (kr_draw_settings){.glow = 0.5}, behind);
    uint8_t *rgba = kr_picture_part_from_backdrop(&frame.picture, backdrop);
    kr_frame_release(&frame);
    return rgba;
}

TEST(a_backdrop_that_is_removed_does_not_glow) {
    for (int encoding = 0; encoding < 2; encoding++) {
        uint8_t *white = glow_over(0xFFFFFF, (kr_frame_encoding)encoding);
        uint8_t *black = glow_over(0, (kr_frame_encoding)encoding);
        assert_int_equal(white[3], 0);
        assert_true(white[4 * (32 * 64 + 35) + 3] > 0);
        for (int i = 0; i < 4 * 64 * 64; i++) {
            assert_near(white[i] * white[i | 3] / 255.0, black[i] * black[i | 3] / 255.0, 1.5);
        }
        free(white);
        free(black);
    }
}

RUN_TESTS(T(the_table_follows_the_standard), T(halves_round_to_the_nearest_and_ties_to_even),
          T(tone_none_clips_and_encodes), T(a_stop_doubles_the_light), T(bytes_are_exposed_as_srgb),
          T(filmic_keeps_mid_tones_and_tells_highlights_apart),
          T(a_sunlit_orange_does_not_turn_pink),
          T(filmic_is_smooth_and_rising_and_keeps_the_order_of_channels),
          T(a_dark_gradient_has_no_bands), T(a_whole_level_stays_flat),
          T(unsound_light_does_not_spread),
          T(glow_follows_real_brightness_and_not_the_size_of_the_picture),
          T(the_backdrop_is_not_exposed_and_comes_out_again),
          T(a_backdrop_that_is_removed_does_not_glow))
