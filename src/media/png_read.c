#include "base/file.h"
#include "base/limits.h"
#include "media/png.h"

#include <png.h>
#include <string.h>

typedef struct {
    const uint8_t *rest;
    size_t left;
    png_structp png;
    png_infop info;
    uint8_t *rgba; // outlives a longjmp
} reading;

static void take_bytes(png_structp png, png_bytep bytes, size_t size) {
    reading *r = png_get_io_ptr(png);
    if (size > r->left) {
        png_error(png, "cut off");
    }
    memcpy(bytes, r->rest, size);
    r->rest += size;
    r->left -= size;
}

static void fail(png_structp png, KR_UNUSED png_const_charp message) {
    png_longjmp(png, 1);
}

static void ignore(KR_UNUSED png_structp png, KR_UNUSED png_const_charp message) {
}

static bool read_pixels(reading *r, kr_picture *picture) {
    if (setjmp(png_jmpbuf(r->png))) {
        return false;
    }
    png_set_user_limits(r->png, KR_MAX_PICTURE_SIDE, KR_MAX_PICTURE_SIDE);
    png_set_crc_action(r->png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(r->png, r->info);
    size_t width = png_get_image_width(r->png, r->info);
    size_t height = png_get_image_height(r->png, r->info);
    if (width * height > KR_MAX_PICTURE_PIXELS) {
        return false;
    }
    bool has_alpha = png_get_color_type(r->png, r->info) & PNG_COLOR_MASK_ALPHA ||
                     png_get_valid(r->png, r->info, PNG_INFO_tRNS);
    png_set_expand(r->png);
    png_set_scale_16(r->png);
    png_set_gray_to_rgb(r->png);
    png_set_add_alpha(r->png, 0xFF, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    r->rgba = KR_NEW(uint8_t, 4 * width * height);
    for (size_t row = 0; row < (size_t)passes * height; row++) {
        png_read_row(r->png, r->rgba + row % height * 4 * width, NULL);
    }
    png_read_end(r->png, r->info);
    *picture = kr_picture_create((int)width, (int)height);
    if (has_alpha) {
        kr_picture_add_alpha(picture);
    }
    kr_picture_copy_rgba(picture, r->rgba);
    return true;
}

bool kr_png_decode(const void *bytes, size_t size, kr_picture *picture, char **stamp) {
    reading r = {bytes, size,
                 .png = kr_require_memory(
                     png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore))};
    r.info = kr_require_memory(png_create_info_struct(r.png));
    png_set_read_fn(r.png, &r, take_bytes);
    *picture = (kr_picture){0};
    bool whole = read_pixels(&r, picture);
    png_textp texts = NULL;
    int count = whole && stamp ? png_get_text(r.png, r.info, &texts, NULL) : 0;
    for (int i = 0; i < count; i++) {
        if (strcmp(texts[i].key, KR_PNG_STAMP_KEY) == 0 && !*stamp) {
            *stamp = kr_text_format("%s", texts[i].text);
        }
    }
    png_destroy_read_struct(&r.png, &r.info, NULL);
    free(r.rgba);
    return whole;
}

bool kr_png_load(const char *path, kr_picture *picture, char **stamp) {
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){0});
    kr_bytes bytes;
    *picture = (kr_picture){0};
    bool whole = kr_file_read(path, KR_NOWHERE, &silent, &bytes) &&
                 kr_png_decode(bytes.data, bytes.size, picture, stamp);
    free(bytes.data);
    kr_log_close(&silent);
    return whole;
}
