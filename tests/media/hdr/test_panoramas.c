// Radiance and OpenEXR panoramas.
#include "display/frames.h"
#include "media/hdr/exr_file.h"
#include "media/hdr/panorama.h"

#define HEADER "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"
#define BYTES(text) ((kr_bytes){(char *)(text), sizeof(text) - 1})

// Red is 1 all along; green is 0 to 7 eighths; blue is 0 and then 0.5.
#define CODED_ROW                                                                                  \
    "\x02\x02\x00\x08"                                                                             \
    "\x88\x80"                                                                                     \
    "\x08\x00\x10\x20\x30\x40\x50\x60\x70"                                                         \
    "\x84\x00\x84\x40"                                                                             \
    "\x88\x81"

static bool decode_within(size_t pixels, kr_bytes bytes, kr_plane *light, kr_picture *picture) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    bool decoded = kr_panorama_decode(bytes, "sky", KR_NOWHERE, pixels, &log, light, picture);
    assert_int_equal(log.errors, !decoded);
    kr_log_close(&log);
    return decoded;
}

static kr_plane decode(kr_bytes bytes) {
    kr_plane light;
    assert_true(kr_panorama_is_hdr(bytes));
    assert_true(decode_within(1000, bytes, &light, NULL));
    return light;
}

static void assert_texel(const kr_plane *light, int x, int y, float red, float green, float blue) {
    assert_memory_equal(kr_plane_at(light, x, y), ((float[]){red, green, blue}), 3 * sizeof(float));
}

TEST(radiance_rows_may_be_coded_in_runs) {
    kr_plane light = decode(BYTES(HEADER "-Y 2 +X 8\n" CODED_ROW CODED_ROW));
    for (int x = 0; x < 8; x++) {
        assert_texel(&light, x, 1, 1, (float)x / 8, x < 4 ? 0 : 0.5F);
    }
    kr_plane_release(&light);
}

TEST(radiance_rows_may_be_flat_and_run_either_way) {
    kr_plane light =
        decode(BYTES("#?RGBE\r\n\r\n+Y 2 -X 2\r\n"
                     "\x80\x40\x20\x8B\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x80\x7F"));
    assert_texel(&light, 1, 1, 1024, 512, 256);
    assert_texel(&light, 0, 1, 0, 0, 0);
    assert_texel(&light, 0, 0, 0, 0, 0.25F);
    kr_plane_release(&light);
}

TEST(renderers_of_bytes_get_a_picture) {
    kr_picture picture;
    assert_true(decode_within(1, BYTES(HEADER "-Y 1 +X 1\n\x80\x40\x00\x80"), NULL, &picture));
    assert_pixel(&picture, 0, 0, level_of(0.5) / 255, level_of(0.25) / 255, 0);
    kr_picture_release(&picture);
}

TEST(a_radiance_file_that_is_cut_off_anywhere_is_refused) {
    kr_bytes whole = BYTES(HEADER "-Y 2 +X 8\n" CODED_ROW CODED_ROW);
    for (size_t size = 2; size < whole.size; size++) {
        kr_bytes part = {kr_text_copy(whole.data, size), size};
        kr_plane light;
        assert_false(decode_within(1000, part, &light, NULL));
        assert_said("'sky' is damaged or cut off");
        assert_null(light.values);
        free(part.data);
    }
}

TEST(faults_are_named) {
    const struct {
        kr_bytes bytes;
        const char *message;
    } cases[] = {
        {BYTES(HEADER "-Y 8192 +X 16384\n"), "is 16384x8192, past the limit"},
        {BYTES(HEADER "-Y 99999999999999999999 +X 99999999999999999999\n"), "past the limit"},
        {BYTES(HEADER "-Y 100 +X 100\n"), "the textures pass the limit"},
        {BYTES(HEADER "-Y -1 +X 1\n\0\0\0\0"), "damaged"},
        {BYTES(HEADER "-Y 1 +X 9\n" CODED_ROW), "damaged"},
        {BYTES(HEADER "-Y 1 +X 8\n\x02\x02\x00\x08\x89\x01"), "damaged"},
        {BYTES(HEADER "+X 1 -Y 1\n\0\0\0\0"), "stored in columns"},
        {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\0\0\0\0"), "XYZ"},
        {BYTES("\x76\x2F\x31\x01\x02\0\0\0nothing"), "damaged"},
    };
    for (size_t i = 0; i < KR_COUNT(cases); i++) {
        assert_false(decode_within(1000, cases[i].bytes, NULL, NULL));
        assert_said(cases[i].message);
    }
}

TEST(unsound_texels_are_mended) {
    float values[] = {NAN, 1, -3, 40, INFINITY, -INFINITY, 0.5F, 0.25F, 2};
    kr_bytes bytes = kr_exr_write(&(kr_exr_image){.plane = {3, 1, 3, values}});
    kr_plane light = decode(bytes);
    assert_said("has 2 negative, infinite or NaN pixels");
    assert_texel(&light, 0, 0, 0, 1, 0);
    assert_texel(&light, 1, 0, 40, 40, 0);
    assert_texel(&light, 2, 0, 0.5F, 0.25F, 2);
    kr_plane_release(&light);
    free(bytes.data);
}

// OpenEXR's own exrmaketiled wrote these, in tiles of 32x16 that do not fill the picture evenly.
static void check_ramp(const char *path, double tolerance) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_bytes bytes;
    assert_true(kr_file_read(path, KR_NOWHERE, &log, &bytes));
    kr_log_close(&log);
    kr_plane light = decode(bytes);
    assert_true(light.width == 40 && light.height == 20);
    for (int y = 0; y < 20; y++) {
        for (int x = 0; x < 40; x++) {
            const float *texel = kr_plane_at(&light, x, y);
            assert_near(texel[0] / (1.0 + x), 1, tolerance);
            assert_near(texel[1] / (2 + y / 4.0), 1, tolerance);
            assert_near(texel[2] / 100.0, 1, tolerance);
        }
    }
    kr_plane_release(&light);
    bytes.size -= 10;
    assert_false(decode_within(1000, bytes, NULL, NULL));
    free(bytes.data);
}

TEST(tiled_and_lossy_exr_files_are_read) {
    check_ramp(DATA "/../tests/media/hdr/data/ramp-piz.exr", 0);
    check_ramp(DATA "/../tests/media/hdr/data/ramp-dwab.exr", 0.05);
}

RUN_TESTS(T(tiled_and_lossy_exr_files_are_read), T(radiance_rows_may_be_coded_in_runs),
          T(radiance_rows_may_be_flat_and_run_either_way), T(renderers_of_bytes_get_a_picture),
          T(a_radiance_file_that_is_cut_off_anywhere_is_refused), T(faults_are_named),
          T(unsound_texels_are_mended))
