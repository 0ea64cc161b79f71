#include "media/hdr/deep_png.h"

#include "base/limits.h"
#include "base/memory.h"
#include "display/backdrop.h"
#include "display/foreground.h"
#include "display/tone.h"
#include "media/png.h"
#include "model/light_encoding.h"

#include <endian.h>
#include <png.h>
#include <string.h>

// The low bytes are close to noise, so more effort gains little.
enum { ZIP_LEVEL = 1 };

bool kr_png_is_deep(kr_bytes bytes) {
    enum { DEPTH_OFFSET = 24 };
    return bytes.size > DEPTH_OFFSET && memcmp(bytes.data, "\x89PNG", 4) == 0 &&
           bytes.data[DEPTH_OFFSET] == 16;
}

static void fail(png_structp png, KR_UNUSED png_const_charp message) {
    png_longjmp(png, 1);
}

static void ignore(KR_UNUSED png_structp png, KR_UNUSED png_const_charp message) {
}

static void append(png_structp png, png_bytep bytes, size_t size) {
    kr_text_append_bytes(png_get_io_ptr(png), bytes, size);
}

static void flush(KR_UNUSED png_structp png) {
}

static void write_rows(png_structp png, const kr_foreground *foreground, uint16_t *row) {
    const kr_plane *light = &foreground->light;
    int channels = foreground->has_alpha ? 4 : 3;
    for (int y = 0; y < light->height; y++) {
        kr_tone_make_deep_levels(foreground->tone, kr_plane_at(light, 0, y), light->width, channels,
                                 row);
        for (int i = 0; i < channels * light->width; i++) {
            row[i] = htobe16(row[i]);
        }
        png_write_row(png, (png_const_bytep)row);
    }
}

static bool write_file(png_structp png, png_infop info, const kr_foreground *foreground,
                       const char *stamp, uint16_t *row) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, (png_uint_32)foreground->light.width,
                 (png_uint_32)foreground->light.height, 16,
                 foreground->has_alpha ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, ZIP_LEVEL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    if (stamp) {
        png_set_text(png, info,
                     &(png_text){.compression = PNG_TEXT_COMPRESSION_NONE,
                                 .key = (png_charp)KR_PNG_STAMP_KEY,
                                 .text = (png_charp)stamp},
                     1);
    }
    png_write_info(png, info);
    write_rows(png, foreground, row);
    png_write_end(png, NULL);
    return true;
}

kr_bytes kr_deep_png_encode(const kr_frame *frame, unsigned backdrop, const char *stamp) {
    kr_foreground foreground = kr_frame_copy_foreground(frame, kr_backdrop_unpack(backdrop));
    uint16_t *row = KR_NEW(uint16_t, 4 * (size_t)foreground.light.width);
    png_structp png =
        kr_require_memory(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore));
    png_infop info = kr_require_memory(png_create_info_struct(png));
    kr_text file = {0};
    png_set_write_fn(png, &file, append, flush);
    if (!write_file(png, info, &foreground, stamp, row)) {
        free(file.bytes);
        file = (kr_text){0};
    }
    png_destroy_write_struct(&png, &info);
    free(row);
    kr_plane_release(&foreground.light);
    return (kr_bytes){file.bytes, file.length};
}

typedef struct {
    kr_bytes rest;
    png_structp png;
    png_infop info;
    int width, height;
    bool has_alpha;
    uint16_t *levels; // RGBA, big-endian; it outlives a longjmp
} reader;

static void take_bytes(png_structp png, png_bytep bytes, size_t size) {
    kr_bytes *rest = png_get_io_ptr(png);
    if (size > rest->size) {
        png_error(png, "cut off");
    }
    memcpy(bytes, rest->data, size);
    *rest = (kr_bytes){rest->data + size, rest->size - size};
}

static bool read_levels(reader *r) {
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
    r->width = (int)width;
    r->height = (int)height;
    r->has_alpha = png_get_color_type(r->png, r->info) & PNG_COLOR_MASK_ALPHA ||
                   png_get_valid(r->png, r->info, PNG_INFO_tRNS);
    png_set_expand_16(r->png);
    png_set_gray_to_rgb(r->png);
    png_set_add_alpha(r->png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(r->png);
    png_read_update_info(r->png, r->info);
    r->levels = KR_NEW(uint16_t, 4 * width * height);
    for (size_t row = 0; row < (size_t)passes * height; row++) {
        png_read_row(r->png, (png_bytep)(r->levels + row % height * 4 * width), NULL);
    }
    png_read_end(r->png, r->info);
    return true;
}

static kr_plane light_of(const reader *r) {
    float *table = KR_NEW(float, UINT16_MAX + 1);
    for (int level = 0; level <= UINT16_MAX; level++) {
        table[level] = (float)kr_srgb_decode((double)level / UINT16_MAX);
    }
    kr_plane light = kr_plane_create(r->width, r->height, 4);
    for (size_t i = 0; i < 4 * (size_t)r->width * (size_t)r->height; i += 4) {
        float alpha = light.values[i + 3] = (float)be16toh(r->levels[i + 3]) / UINT16_MAX;
        for (size_t c = 0; c < 3; c++) {
            light.values[i + c] = table[be16toh(r->levels[i + c])] * alpha;
        }
    }
    free(table);
    return light;
}

static char *copy_stamp(const reader *r) {
    png_textp texts = NULL;
    int count = png_get_text(r->png, r->info, &texts, NULL);
    for (int i = 0; i < count; i++) {
        if (strcmp(texts[i].key, KR_PNG_STAMP_KEY) == 0) {
            return kr_text_format("%s", texts[i].text);
        }
    }
    return NULL;
}

bool kr_deep_png_decode(kr_bytes bytes, kr_frame *frame, char **stamp) {
    *frame = (kr_frame){0};
    reader r = {bytes, .png = kr_require_memory(
                           png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore))};
    r.info = kr_require_memory(png_create_info_struct(r.png));
    png_set_read_fn(r.png, &r.rest, take_bytes);
    bool whole = read_levels(&r);
    if (whole) {
        *frame = kr_frame_from_foreground((kr_foreground){light_of(&r), r.has_alpha, KR_TONE_NONE});
    }
    if (whole && stamp) {
        *stamp = copy_stamp(&r);
    }
    png_destroy_read_struct(&r.png, &r.info, NULL);
    free(r.levels);
    return whole;
}
