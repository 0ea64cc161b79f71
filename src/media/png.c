#include "media/png.h"

#include "base/memory.h"
#include "base/threads.h"
#include "media/deflate.h"

#include <png.h>
#include <stdatomic.h>
#include <string.h>

// libpng writes the file, around pixels that media/deflate.c has compressed.
enum { FILTER_UP = 2 };

// A larger picture is compressed in strips, which stay in the cache and which threads can share.
enum { MOST_WHOLE_PIXELS = 1 << 18, STRIPS = 16 };

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} buffer;

struct kr_png_encoder {
    size_t threads;
    kr_deflate_part strips[STRIPS];
    buffer file;

    // Of the picture in hand.
    const uint8_t *rows;
    size_t row_bytes, row_count, strip_count;
    atomic_size_t next_strip;
};

kr_png_encoder *kr_png_encoder_create(void) {
    return kr_png_encoder_create_threaded(1);
}

kr_png_encoder *kr_png_encoder_create_threaded(size_t threads) {
    kr_png_encoder *encoder = KR_NEW(kr_png_encoder, 1);
    encoder->threads = threads;
    return encoder;
}

void kr_png_encoder_destroy(kr_png_encoder *encoder) {
    if (encoder) {
        for (size_t i = 0; i < STRIPS; i++) {
            kr_deflate_release(&encoder->strips[i]);
        }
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

static void compress_strips(void *context, KR_UNUSED size_t thread) {
    kr_png_encoder *e = context;
    uint8_t *filtered = kr_reallocate(NULL, e->row_count / e->strip_count + 1, e->row_bytes + 1);
    for (size_t strip = e->next_strip++; strip < e->strip_count; strip = e->next_strip++) {
        uint8_t *out = filtered;
        size_t end = (strip + 1) * e->row_count / e->strip_count;
        for (size_t y = strip * e->row_count / e->strip_count; y < end; y++, out += e->row_bytes) {
            const uint8_t *row = e->rows + y * e->row_bytes;
            *out++ = FILTER_UP;
            if (y == 0) {
                memcpy(out, row, e->row_bytes);
            } else {
                subtract_rows(out, row, row - e->row_bytes, e->row_bytes);
            }
        }
        kr_deflate_compress(&e->strips[strip], filtered, (size_t)(out - filtered), strip == 0,
                            strip + 1 == e->strip_count);
    }
    free(filtered);
}

static void compress_picture(kr_png_encoder *e, const kr_picture *picture, unsigned backdrop) {
    uint8_t *rgba = picture->alpha ? kr_picture_part_from_backdrop(picture, backdrop) : NULL;
    e->rows = rgba ? rgba : picture->pixels;
    e->row_bytes = (rgba ? 4 : 3) * (size_t)picture->width;
    e->row_count = (size_t)picture->height;
    e->strip_count = kr_picture_pixel_count(picture) > MOST_WHOLE_PIXELS ? STRIPS : 1;
    e->next_strip = 0;
    kr_threads_run(e->threads < e->strip_count ? e->threads : e->strip_count, compress_strips, e);
    kr_deflate_finish(e->strips, e->strip_count);
    free(rgba);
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
                         const char *stamp, const kr_png_encoder *encoder) {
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
    for (size_t i = 0; i < encoder->strip_count; i++) {
        png_write_chunk(png, (png_const_bytep) "IDAT", encoder->strips[i].bytes,
                        encoder->strips[i].size);
    }
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    return true;
}

const void *kr_png_encode(kr_png_encoder *encoder, const kr_picture *picture, unsigned backdrop,
                          const char *stamp, size_t *size) {
    compress_picture(encoder, picture, backdrop);
    png_structp png =
        kr_require_memory(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, NULL));
    png_infop info = kr_require_memory(png_create_info_struct(png));
    encoder->file.size = 0;
    png_set_write_fn(png, &encoder->file, append, flush);
    bool written = write_chunks(png, info, picture, stamp, encoder);
    png_destroy_write_struct(&png, &info);
    *size = encoder->file.size;
    return written ? encoder->file.bytes : NULL;
}
