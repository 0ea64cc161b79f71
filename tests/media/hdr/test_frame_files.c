// Frames and passes as EXR and 16-bit PNG files.
#include "display/foreground.h"
#include "display/frames.h"
#include "image/difference.h"
#include "media/hdr/deep_png.h"
#include "media/hdr/exr.h"
#include "media/hdr/exr_file.h"
#include "media/hdr/passes.h"

typedef struct {
    kr_bytes (*encode)(const kr_frame *frame, unsigned backdrop, const char *stamp);
    bool (*decode)(kr_bytes bytes, kr_frame *frame, char **stamp);
} format;

static const format exr = {kr_exr_encode, kr_exr_decode};
static const format deep_png = {kr_deep_png_encode, kr_deep_png_decode};

// Over green, if it has alpha.
static kr_frame random_frame(int width, int height, bool has_alpha, kr_tone tone) {
    kr_frame frame = flat_frame(width, height, BLACK, 1);
    if (has_alpha) {
        kr_picture_add_alpha(&frame.picture);
    }
    for (int i = 0; i < width * height; i++) {
        double alpha = has_alpha ? fmin(fmax(random_between(-0.5, 1.5), 0), 1) : 1;
        kr_vec3 colour = kr_vec3_make(0, 1 - alpha, 0);
        for (int c = 0; c < 3; c++) {
            colour.at[c] += alpha * exp2(random_between(-12, 4));
        }
        set_light(&frame, i % width, i / width, colour, alpha);
    }
    finish(&frame, (kr_draw_settings){.tone = tone}, GREEN);
    return frame;
}

// The largest difference in levels that a trip through the file makes. Releases the frame.
static int change_by(format f, kr_frame frame) {
    kr_bytes bytes = f.encode(&frame, 0x00FF00, "a stamp");
    kr_frame back;
    char *stamp = NULL;
    assert_true(f.decode(bytes, &back, &stamp));
    assert_string_equal(stamp, "a stamp");
    assert_int_equal(back.picture.alpha != NULL, frame.picture.alpha != NULL);
    kr_frame_blend_backdrop(&back, GREEN);
    int largest = kr_difference_measure(&frame.picture, &back.picture, 0).largest;
    free(stamp);
    free(bytes.data);
    kr_frame_release(&back);
    kr_frame_release(&frame);
    return largest;
}

TEST(an_exr_frame_gives_the_same_picture_again) {
    for (int i = 0; i < 8; i++) {
        assert_int_equal(
            change_by(exr, random_frame(1 + 9 * i, 1 + 7 * i, i % 2, (kr_tone)(i / 2 % 2))), 0);
    }
}

TEST(a_deep_png_frame_gives_it_within_a_level) {
    for (int i = 0; i < 8; i++) {
        assert_in_range(
            change_by(deep_png, random_frame(1 + 9 * i, 1 + 7 * i, i % 2, (kr_tone)(i / 2 % 2))), 0,
            1);
    }
}

static kr_frame all_levels(void) {
    kr_frame frame = {.picture = kr_picture_create(256, 9)};
    for (size_t i = 0; i < kr_picture_bytes(&frame.picture); i++) {
        frame.picture.pixels[i] = (uint8_t)i;
    }
    return frame;
}

TEST(a_frame_of_bytes_comes_back_unchanged) {
    assert_int_equal(change_by(exr, all_levels()), 0);
    assert_int_equal(change_by(deep_png, all_levels()), 0);
}

TEST(exr_holds_premultiplied_light_without_the_backdrop) {
    kr_frame frame = flat_frame(1, 1, kr_vec3_make(6, 0.75 + 0.5, 0.125), 0.25);
    kr_picture_add_alpha(&frame.picture);
    finish(&frame, (kr_draw_settings){.exposure = 1}, GREEN);
    kr_bytes bytes = kr_exr_encode(&frame, 0x00FF00, NULL);
    kr_exr_image image;
    assert_int_equal(kr_exr_read(bytes, 4, &(kr_hdr_reading){.most_pixels = 1}, &image),
                     KR_HDR_READ);
    assert_memory_equal(image.plane.values, ((float[]){12, 1, 0.25F, 0.25F}), 4 * sizeof(float));
    assert_string_equal(image.tone, "filmic");
    kr_exr_image_release(&image);
    free(bytes.data);
    kr_frame_release(&frame);
}

TEST(a_file_that_is_cut_off_anywhere_is_refused) {
    kr_frame frame = random_frame(3, 20, true, KR_TONE_NONE);
    for (int i = 0; i < 2; i++) {
        format f = i ? exr : deep_png;
        kr_bytes whole = f.encode(&frame, 0, "a stamp");
        assert_int_equal(kr_png_is_deep(whole), i == 0);
        for (size_t size = 0; size < whole.size; size++) {
            kr_bytes part = {kr_text_copy(whole.data, size), size};
            kr_frame back;
            char *stamp = NULL;
            assert_false(f.decode(part, &back, &stamp));
            assert_null(stamp);
            free(part.data);
        }
        free(whole.data);
    }
    kr_frame_release(&frame);
}

// Three pixels: one that sees nothing, a near one and a far one.
static kr_frame frame_with_passes(void) {
    kr_frame frame = {.picture = kr_picture_create(3, 1)};
    kr_frame_add_passes(&frame, (1U << KR_PASS_COUNT) - 1);
    memcpy(frame.passes[KR_PASS_DEPTH].values, (float[]){0, 1e-3F, 123456.7F}, 3 * sizeof(float));
    memcpy(frame.passes[KR_PASS_ID].values, (float[]){0, 1, 100001}, 3 * sizeof(float));
    kr_plane_at(&frame.passes[KR_PASS_NORMAL], 1, 0)[1] = -1;
    kr_plane_at(&frame.passes[KR_PASS_ALBEDO], 1, 0)[2] = 0.5F;
    return frame;
}

TEST(passes_keep_their_values_in_exr) {
    kr_frame frame = frame_with_passes();
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        const kr_plane *plane = &frame.passes[pass];
        kr_bytes bytes = kr_pass_encode_exr(&frame, (kr_pass)pass, "a stamp");
        kr_exr_image image;
        assert_int_equal(kr_exr_read(bytes, 3, &(kr_hdr_reading){.most_pixels = 3}, &image),
                         KR_HDR_READ);
        for (int i = 0; i < 9; i++) {
            assert_near(image.plane.values[i], plane->values[plane->channels == 1 ? i / 3 : i], 0);
        }
        kr_exr_image_release(&image);
        free(bytes.data);
    }
    kr_frame_release(&frame);
}

TEST(passes_are_drawn_for_people) {
    kr_frame frame = frame_with_passes();
    kr_picture pictures[KR_PASS_COUNT];
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        pictures[pass] = kr_pass_draw(&frame, (kr_pass)pass);
        assert_pixel(&pictures[pass], 0, 0, 0, 0, 0);
    }
    assert_pixel(&pictures[KR_PASS_DEPTH], 1, 0, 1, 1, 1);
    assert_pixel(&pictures[KR_PASS_DEPTH], 2, 0, 0.125, 0.125, 0.125);
    assert_pixel(&pictures[KR_PASS_NORMAL], 1, 0, 0.5, 0, 0.5);
    assert_pixel(&pictures[KR_PASS_ALBEDO], 1, 0, 0, 0, 188 / 255.0);
    assert_memory_not_equal(kr_picture_at(&pictures[KR_PASS_ID], 1, 0),
                            kr_picture_at(&pictures[KR_PASS_ID], 2, 0), 3);
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        kr_picture_release(&pictures[pass]);
    }
    kr_frame_release(&frame);
}

RUN_TESTS(T(an_exr_frame_gives_the_same_picture_again), T(a_deep_png_frame_gives_it_within_a_level),
          T(a_frame_of_bytes_comes_back_unchanged),
          T(exr_holds_premultiplied_light_without_the_backdrop),
          T(a_file_that_is_cut_off_anywhere_is_refused), T(passes_keep_their_values_in_exr),
          T(passes_are_drawn_for_people))
