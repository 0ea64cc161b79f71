#include "media/decode.h"
#include "media/logging.h"

#include <stdio.h>

static bool decode(const void *bytes, size_t size, kr_picture *picture) {
    kr_bytes copy = {kr_text_copy(bytes, size), size};
    bool decoded =
        kr_picture_decode_with_alpha(copy, "p", KR_NOWHERE, SIZE_MAX, fresh_log(), picture);
    free(copy.data);
    return decoded;
}

// Eight pixels square, of (200, 100, 50), with an alpha of 64 in the right half.
static int make_pictures(void) {
    // NOLINTNEXTLINE(cert-env33-c): a fixed command
    return system("ffmpeg -nostdin -v error -y -f lavfi -i \"color=s=8x8:d=0.04,format=gbrap,"
                  "geq=r=200:g=100:b=50:a='255-191*gte(X,4)'\" -pix_fmt rgba a.png "
                  "-pix_fmt rgba64be deep.png -pix_fmt bgra a.tga -pix_fmt bgra -lossless 1 a.webp "
                  "-pix_fmt yuva420p lossy.webp -pix_fmt yuv420p opaque.webp -q:v 1 a.jpg");
}

TEST(alpha_is_kept_where_it_is_asked_for_and_colours_are_the_same) {
    assert_int_equal(make_pictures(), 0);
    const char *const names[] = {"a.png",  "deep.png",   "a.tga",
                                 "a.webp", "lossy.webp", "opaque.webp"};
    for (size_t i = 0; i < KR_COUNT(names); i++) {
        kr_picture with;
        kr_picture without;
        assert_true(kr_picture_load_with_alpha(names[i], KR_NOWHERE, 64, fresh_log(), &with));
        assert_true(kr_picture_load(names[i], KR_NOWHERE, 64, fresh_log(), &without));
        assert_null(without.alpha);
        assert_memory_equal(with.pixels, without.pixels, kr_picture_bytes(&with));
        for (size_t at = 0; at < kr_picture_bytes(&with); at++) {
            assert_near(with.pixels[at], 200 >> at % 3, 4);
        }
        assert_int_equal(!with.alpha, strcmp(names[i], "opaque.webp") == 0);
        assert_true(!with.alpha || (with.alpha[3] == 255 && with.alpha[4] == 64));
        kr_picture_release(&with);
        kr_picture_release(&without);
        assert_false(kr_picture_load(names[i], KR_NOWHERE, 63, fresh_log(), &with));
        assert_said("pass the limit");
    }
}

TEST(a_file_that_is_cut_off_is_damaged) {
    const char *const names[] = {"a.png", "a.tga", "a.webp", "lossy.webp", "a.jpg"};
    for (size_t i = 0; i < KR_COUNT(names); i++) {
        kr_bytes bytes;
        kr_picture picture;
        assert_true(kr_file_read(names[i], KR_NOWHERE, fresh_log(), &bytes));
        assert_false(decode(bytes.data, bytes.size / 2, &picture));
        assert_said("damaged or cut off");
        free(bytes.data);
    }
}

TEST(what_follows_a_jpeg_s_end_does_not_matter) {
    kr_bytes bytes;
    assert_true(kr_file_read("a.jpg", KR_NOWHERE, fresh_log(), &bytes));
    kr_text photo = {0};
    kr_text_append_bytes(&photo, bytes.data, bytes.size);
    kr_text_append_bytes(&photo, "ftypmp42 \xFF\xDA\0 and more", 21); // as a phone's video might
    kr_picture picture;
    assert_true(decode(photo.bytes, photo.length, &picture));
    kr_picture_release(&picture);

    char *frame_marker = memmem(bytes.data, bytes.size, "\xFF\xC0", 2);
    frame_marker[1] = '\xC9';
    assert_false(decode(bytes.data, bytes.size, &picture));
    assert_said("is an arithmetic-coded JPEG, which is not supported");
    free(photo.bytes);
    free(bytes.data);
}

TEST(a_bmp_with_ten_bits_a_channel_is_named_as_unsupported) {
    const uint32_t words[] = {70, 0, 66, 40, 1,          1,       32 << 16 | 1, 3,         4,
                              0,  0, 0,  0,  0x3FF00000, 0xFFC00, 0x3FF,        0x3FFFFFFF};
    uint8_t file[2 + sizeof words] = "BM";
    for (size_t i = 0; i < sizeof words; i++) {
        file[2 + i] = (uint8_t)(words[i / 4] >> 8 * (i % 4));
    }
    kr_picture picture;
    assert_false(decode(file, sizeof file, &picture));
    assert_said("is a BMP with unusual bit fields, which is not supported");
}

TEST(a_tga_s_rows_run_upwards_and_an_empty_fourth_byte_is_no_alpha) {
    const uint8_t file[] = {0,   0, 2, 0, 0, 0, 0,   0, 0, 0, 0, 0, 1, 0, 2, 0, 32, 0, // 1 x 2
                            255, 0, 0, 0, 0, 0, 255, 0}; // blue, and red above it
    kr_picture picture;
    assert_true(decode(file, sizeof file, &picture));
    assert_null(picture.alpha);
    assert_pixel(&picture, 0, 0, 1, 0, 0);
    assert_pixel(&picture, 0, 1, 0, 0, 1);
    kr_picture_release(&picture);
}

RUN_TESTS(T(alpha_is_kept_where_it_is_asked_for_and_colours_are_the_same),
          T(a_file_that_is_cut_off_is_damaged), T(what_follows_a_jpeg_s_end_does_not_matter),
          T(a_bmp_with_ten_bits_a_channel_is_named_as_unsupported),
          T(a_tga_s_rows_run_upwards_and_an_empty_fourth_byte_is_no_alpha))
