#include "media/converter.h"

#include "base/memory.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <string.h>

// libswscale's vector code reads and writes a little past the last pixel.
enum { SPARE_BYTES = 128, ROW_ALIGNMENT = 64 };

struct kr_converter {
    AVFrame *pattern; // the frames' settings, without pixels
    bool keeps_alpha;
    unsigned backdrop;
    AVBufferPool *buffers; // fresh memory for each frame would cost as much as converting it
    pthread_mutex_t lock;
    KR_ARRAY(struct SwsContext *) idle_scalers; // each serves one thread at a time
};

static struct SwsContext *create_scaler(const kr_converter *converter) {
    const AVFrame *to = converter->pattern;
    struct SwsContext *scaler = sws_getContext(
        to->width, to->height, converter->keeps_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24,
        to->width, to->height, (enum AVPixelFormat)to->format, KR_EXACT_CONVERSION, NULL, NULL,
        NULL);
    if (scaler) {
        // libswscale numbers its matrices as the tags do, and takes BT.601 for any other tag.
        const int *matrix = sws_getCoefficients(to->colorspace == AVCOL_SPC_RGB ||
                                                        to->colorspace == AVCOL_SPC_UNSPECIFIED
                                                    ? SWS_CS_ITU601
                                                    : (int)to->colorspace);
        sws_setColorspaceDetails(scaler, matrix, 1, matrix, to->color_range == AVCOL_RANGE_JPEG, 0,
                                 1 << 16, 1 << 16);
    }
    return scaler;
}

kr_converter *kr_converter_create(const AVCodecContext *encoder, bool keeps_alpha,
                                  unsigned backdrop) {
    kr_converter *converter = KR_NEW(kr_converter, 1);
    AVFrame *pattern = converter->pattern = kr_require_memory(av_frame_alloc());
    pattern->format = encoder->pix_fmt;
    pattern->width = encoder->width;
    pattern->height = encoder->height;
    pattern->quality = encoder->global_quality;
    pattern->color_range = encoder->color_range;
    pattern->colorspace = encoder->colorspace;
    pattern->color_primaries = encoder->color_primaries;
    pattern->color_trc = encoder->color_trc;
    converter->keeps_alpha = keeps_alpha;
    converter->backdrop = backdrop;
    pthread_mutex_init(&converter->lock, NULL);
    // Some encoders read whole blocks, past the last row.
    int size = av_image_get_buffer_size(encoder->pix_fmt, encoder->width,
                                        FFALIGN(encoder->height, 32), ROW_ALIGNMENT);
    struct SwsContext *scaler = size < 0 ? NULL : create_scaler(converter);
    if (!scaler) {
        kr_converter_destroy(converter);
        return NULL;
    }
    KR_PUSH(converter->idle_scalers, scaler);
    converter->buffers =
        kr_require_memory(av_buffer_pool_init((size_t)size + SPARE_BYTES, av_buffer_allocz));
    return converter;
}

void kr_converter_destroy(kr_converter *converter) {
    if (converter) {
        for (size_t i = 0; i < converter->idle_scalers.count; i++) {
            sws_freeContext(converter->idle_scalers.items[i]);
        }
        free(converter->idle_scalers.items);
        av_buffer_pool_uninit(&converter->buffers); // it lasts until its last frame is freed
        av_frame_free(&converter->pattern);
        pthread_mutex_destroy(&converter->lock);
        free(converter);
    }
}

static void colour_clear_neighbours(uint8_t *rgba, int width, int height, int x, int y) {
    enum { REACH = 2 };
    const uint8_t *colour = rgba + 4 * ((size_t)y * (size_t)width + (size_t)x);
    for (int v = FFMAX(0, y - REACH); v <= FFMIN(height - 1, y + REACH); v++) {
        for (int u = FFMAX(0, x - REACH); u <= FFMIN(width - 1, x + REACH); u++) {
            uint8_t *neighbour = rgba + 4 * ((size_t)v * (size_t)width + (size_t)u);
            if (neighbour[3] == 0) {
                memcpy(neighbour, colour, 3);
            }
        }
    }
}

// Clear pixels are black. Lossy coding and coarse chroma would smear that into the visible edge, so
// those near an edge take its colour.
static void bleed_edges(uint8_t *rgba, const kr_picture *picture) {
    int width = picture->width;
    for (int y = 0; y < picture->height; y++) {
        const uint8_t *row = picture->alpha + (size_t)y * (size_t)width;
        const uint8_t *above = y > 0 ? row - width : row;
        const uint8_t *below = y + 1 < picture->height ? row + width : row;
        for (int x = 0; x < width; x++) {
            if (row[x] > 0 && (above[x] == 0 || below[x] == 0 || row[FFMAX(0, x - 1)] == 0 ||
                               row[FFMIN(width - 1, x + 1)] == 0)) {
                colour_clear_neighbours(rgba, width, picture->height, x, y);
            }
        }
    }
}

// Straight alpha. The caller frees it.
static uint8_t *make_rgba(const kr_converter *converter, const kr_picture *picture) {
    size_t count = kr_picture_pixel_count(picture);
    if (!picture->alpha) {
        uint8_t *opaque = KR_NEW(uint8_t, 4 * count);
        for (size_t i = 0; i < count; i++) {
            memcpy(&opaque[4 * i], &picture->pixels[3 * i], 3);
            opaque[4 * i + 3] = 255;
        }
        return opaque;
    }
    uint8_t *rgba = kr_picture_part_from_backdrop(picture, converter->backdrop);
    const AVPixFmtDescriptor *format =
        av_pix_fmt_desc_get((enum AVPixelFormat)converter->pattern->format);
    if (!(format->flags & AV_PIX_FMT_FLAG_RGB)) {
        bleed_edges(rgba, picture);
    }
    return rgba;
}

// A copy of the frame's size, with spare bytes. The caller frees it.
static uint8_t *pad(const uint8_t *pixels, size_t pixel_bytes, const kr_picture *picture,
                    const AVFrame *frame) {
    size_t row_bytes = pixel_bytes * (size_t)picture->width;
    size_t padded_row_bytes = pixel_bytes * (size_t)frame->width;
    uint8_t *padded = KR_NEW(uint8_t, padded_row_bytes * (size_t)frame->height + SPARE_BYTES);
    for (int y = 0; y < frame->height; y++) {
        uint8_t *row = padded + (size_t)y * padded_row_bytes;
        memcpy(row, pixels + (size_t)FFMIN(y, picture->height - 1) * row_bytes, row_bytes);
        for (size_t at = row_bytes; at < padded_row_bytes; at++) {
            row[at] = row[at - pixel_bytes];
        }
    }
    return padded;
}

static AVFrame *create_frame(const kr_converter *converter) {
    const AVFrame *pattern = converter->pattern;
    AVFrame *frame = kr_require_memory(av_frame_alloc());
    av_frame_copy_props(frame, pattern);
    frame->format = pattern->format;
    frame->width = pattern->width;
    frame->height = pattern->height;
    frame->buf[0] = kr_require_memory(av_buffer_pool_get(converter->buffers));
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data,
                         (enum AVPixelFormat)frame->format, frame->width,
                         FFALIGN(frame->height, 32), ROW_ALIGNMENT);
    return frame;
}

static void scale(kr_converter *converter, const uint8_t *pixels, int stride, AVFrame *frame) {
    pthread_mutex_lock(&converter->lock);
    struct SwsContext *scaler = converter->idle_scalers.count > 0
                                    ? converter->idle_scalers.items[--converter->idle_scalers.count]
                                    : kr_require_memory(create_scaler(converter));
    pthread_mutex_unlock(&converter->lock);
    const uint8_t *planes[4] = {pixels};
    const int strides[4] = {stride};
    sws_scale(scaler, planes, strides, 0, frame->height, frame->data, frame->linesize);
    pthread_mutex_lock(&converter->lock);
    KR_PUSH(converter->idle_scalers, scaler);
    pthread_mutex_unlock(&converter->lock);
}

AVFrame *kr_converter_run(kr_converter *converter, const kr_picture *picture) {
    AVFrame *frame = create_frame(converter);
    uint8_t *padded = NULL;
    if (converter->keeps_alpha) {
        uint8_t *rgba = make_rgba(converter, picture);
        padded = pad(rgba, 4, picture, frame);
        free(rgba);
    } else if (picture->width != frame->width || picture->height != frame->height) {
        padded = pad(picture->pixels, 3, picture, frame);
    }
    scale(converter, padded ? padded : picture->pixels,
          frame->width * (converter->keeps_alpha ? 4 : 3), frame);
    free(padded);
    return frame;
}
