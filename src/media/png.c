#include "media/png.h"

#include "base/memory.h"

#include <libdeflate.h>
#include <png.h>
#include <string.h>

// libpng writes the file, around pixels that libdeflate has compressed: on rendered frames its
// fastest level takes half the time of zlib's, and gives smaller files.
enum { DEFLATE_LEVEL = 1, FILTER_UP = 2 };

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} buffer;

struct kr_png_encoder {
    struct libdeflate_compressor *compressor;
    buffer filtered, compressed, file;
};

kr_png_encoder *kr_png_encoder_create(void) {
    kr_png_encoder *encoder = KR_NEW(kr_png_encoder, 1);
    encoder->compressor = kr_require_memory(libdeflate_alloc_compressor(DEFLATE_LEVEL));
    return encoder;
}

void kr_png_encoder_destroy(kr_png_encoder *encoder) {
    if (encoder) {
        libdeflate_free_compressor(encoder->compressor);
        free(encoder->filtered.bytes);
        free(encoder->compressed.bytes);
        free(encoder->file.bytes);
        free(encoder);
    }
}

static void resize(buffer *b, size_t size) {
    if (size > b->capacity) {
        b->capacity = size + size / 4;
        b->bytes = kr_reallocate(b->bytes, b->capacity, 1);
    }
    b->size = size;
}

static void subtract_rows(uint8_t *restrict out, const uint8_t *restrict row,
                          const uint8_t *restrict above, size_t size) {
    for (size_t i = 0; i < size; i++) {
        out[i] = (uint8_t)(row[i] - above[i]);
    }
}

// `rows` are `row_bytes` long, and have no padding.
static void compress_rows(kr_png_encoder *encoder, const uint8_t *rows, size_t row_bytes,
                          size_t count) {
    resize(&encoder->filtered, (row_bytes + 1) * count);
    for (size_t y = 0; y < count; y++) {
        uint8_t *out = encoder->filtered.bytes + y * (row_bytes + 1);
        const uint8_t *row = rows + y * row_bytes;
        out[0] = FILTER_UP;
        if (y == 0) {
            memcpy(out + 1, row, row_bytes);
        } else {
            subtract_rows(out + 1, row, row - row_bytes, row_bytes);
        }
    }
    buffer *compressed = &encoder->compressed;
    resize(compressed, libdeflate_zlib_compress_bound(encoder->compressor, encoder->filtered.size));
    compressed->size =
        libdeflate_zlib_compress(encoder->compressor, encoder->filtered.bytes,
                                 encoder->filtered.size, compressed->bytes, compressed->size);
}

static void append(png_structp png, png_bytep bytes, size_t size) {
    buffer *file = png_get_io_ptr(png);
    resize(file, file->size + size);
    memcpy(file->bytes + file->size - size, bytes, size);
}

static void flush(KR_UNUSED png_structp png) {
}

static void fail(png_structp png, KR_UNUSED png_const_charp message) {
    png_longjmp(png, 1);
}

static bool write_chunks(png_structp png, png_infop info, const kr_picture *picture,
                         const char *stamp, const buffer *pixels) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 picture->alpha ? PNG_COLOR_TYPE_RGB_ALPHA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (stamp) {
        png_set_text(png, info,
                     &(png_text){.compression = PNG_TEXT_COMPRESSION_NONE,
                                 .key = (png_charp)KR_PNG_STAMP_KEY,
                                 .text = (png_charp)stamp},
                     1);
    }
    png_write_info(png, info);
    png_write_chunk(png, (png_const_bytep) "IDAT", pixels->bytes, pixels->size);
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

const void *kr_png_encode(kr_png_encoder *encoder, const kr_picture *picture, unsigned backdrop,
                          const char *stamp, size_t *size) {
    uint8_t *rgba = picture->alpha ? kr_picture_part_from_backdrop(picture, backdrop) : NULL;
    compress_rows(encoder, rgba ? rgba : picture->pixels, (rgba ? 4 : 3) * (size_t)picture->width,
                  (size_t)picture->height);
    free(rgba);
    png_structp png =
        kr_require_memory(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL));
    png_infop info = kr_require_memory(png_create_info_struct(png));
    encoder->file.size = 0;
    png_set_write_fn(png, &encoder->file, append, flush);
    bool written = write_chunks(png, info, picture, stamp, &encoder->compressed);
    png_destroy_write_struct(&png, &info);
    *size = encoder->file.size;
    return written ? encoder->file.bytes : NULL;
}
