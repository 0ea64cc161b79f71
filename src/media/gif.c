#include "media/gif.h"

#include "media/container.h"
#include "media/filter.h"
#include "media/png.h"
#include "media/spool.h"

#include <errno.h>
#include <libavutil/opt.h>
#include <string.h>

// Browsers show a shorter delay as a tenth of a second.
enum { TICKS_A_SECOND = 100, SHORTEST_DELAY = 2 };

// A pixel of a GIF is either there or not. It is there if it is at least half covered.
enum { LEAST_VISIBLE_ALPHA = 128 };

#define SINK "buffersink@out"

struct kr_gif {
    int width, height;
    kr_rate rate;
    bool keeps_alpha;
    unsigned backdrop;
    FILE *spool; // each frame's size, and then its PNG bytes
    size_t frame_count;
    kr_filter palette_maker;
    AVFrame *frame;
    char *format; // of the frames, as libavfilter's source takes it
};

kr_gif *kr_gif_open(const kr_video_request *request, kr_log *log) {
    FILE *spool = kr_filter_load(log) ? kr_spool_open(request->path, log) : NULL;
    if (!spool) {
        return NULL;
    }
    kr_gif *gif = KR_NEW(kr_gif, 1);
    *gif = (kr_gif){request->width,
                    request->height,
                    request->rate,
                    request->alpha,
                    request->backdrop,
                    spool,
                    .frame = kr_require_memory(av_frame_alloc()),
                    .format = kr_text_format("video_size=%dx%d:pix_fmt=rgb32:time_base=1/100",
                                             request->width, request->height)};
    char *graph = kr_text_format("buffer@pictures=%s,palettegen," SINK, gif->format);
    if (kr_filter_open(&gif->palette_maker, graph, SINK) < 0) {
        kr_log_error(log, "cannot-write", KR_NOWHERE,
                     "cannot write '%s': its palette cannot be made", request->path);
        kr_gif_destroy(gif);
        gif = NULL;
    }
    free(graph);
    return gif;
}

// As 0xAARRGGBB, which the palette filters take. The picture's alpha, if any, is straight.
static AVFrame *create_frame(const kr_picture *picture) {
    AVFrame *frame = kr_require_memory(av_frame_alloc());
    frame->format = AV_PIX_FMT_RGB32;
    frame->width = picture->width;
    frame->height = picture->height;
    kr_require_memory(av_frame_get_buffer(frame, 0) < 0 ? NULL : frame);
    for (int y = 0; y < picture->height; y++) {
        uint32_t *row = (uint32_t *)(frame->data[0] + (size_t)y * (size_t)frame->linesize[0]);
        const uint8_t *rgb = kr_picture_at(picture, 0, y);
        size_t first = (size_t)y * (size_t)picture->width;
        for (size_t x = 0; x < (size_t)picture->width; x++, rgb += 3) {
            bool is_visible = !picture->alpha || picture->alpha[first + x] >= LEAST_VISIBLE_ALPHA;
            row[x] = is_visible ? 0xFF000000 | (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) : 0;
        }
    }
    return frame;
}

static AVFrame *create_parted_frame(const kr_picture *picture, unsigned backdrop) {
    uint8_t *rgba = kr_picture_part_from_backdrop(picture, backdrop);
    kr_picture parted = kr_picture_create(picture->width, picture->height);
    kr_picture_add_alpha(&parted);
    kr_picture_copy_rgba(&parted, rgba);
    AVFrame *frame = create_frame(&parted);
    kr_picture_release(&parted);
    free(rgba);
    return frame;
}

kr_gif_frame kr_gif_prepare(const kr_gif *gif, const kr_picture *picture) {
    kr_picture shown = *picture;
    if (!gif->keeps_alpha) {
        shown.alpha = NULL;
    }
    kr_gif_frame frame = {.pixels = shown.alpha ? create_parted_frame(&shown, gif->backdrop)
                                                : create_frame(&shown)};
    kr_png_encoder *encoder = kr_png_encoder_create();
    const void *png = kr_png_encode(encoder, &shown, gif->backdrop, NULL, &frame.png_size);
    frame.png = png ? kr_duplicate(png, frame.png_size, 1) : NULL;
    kr_png_encoder_destroy(encoder);
    return frame;
}

void kr_gif_frame_release(kr_gif_frame *frame) {
    av_frame_free(&frame->pixels);
    free(frame->png);
    *frame = (kr_gif_frame){0};
}

int kr_gif_add(kr_gif *gif, kr_gif_frame *frame) {
    if (!frame->png) {
        return AVERROR(EIO);
    }
    if (fwrite(&frame->png_size, sizeof frame->png_size, 1, gif->spool) != 1 ||
        fwrite(frame->png, frame->png_size, 1, gif->spool) != 1) {
        return AVERROR(errno);
    }
    frame->pixels->pts = (int64_t)gif->frame_count++;
    int result = kr_filter_send(&gif->palette_maker, "buffer@pictures", frame->pixels);
    if (result >= 0) {
        result = kr_filter_receive(&gif->palette_maker, gif->frame); // makes it count the colours
    }
    return result == AVERROR(EAGAIN) ? 0 : result;
}

static bool read_spooled(kr_gif *gif, kr_picture *picture) {
    size_t size = 0;
    if (fread(&size, sizeof size, 1, gif->spool) != 1) {
        return false;
    }
    void *bytes = kr_allocate(size, 1);
    bool read = fread(bytes, size, 1, gif->spool) == 1 && kr_png_decode(bytes, size, picture, NULL);
    free(bytes);
    return read;
}

static int64_t tick_of(const kr_gif *gif, size_t frame) {
    return llround(kr_rate_time_of(gif->rate, frame) * TICKS_A_SECOND);
}

// The next frame that has room on both sides, or the count if none is left.
static size_t next_shown(const kr_gif *gif, size_t shown) {
    size_t next = shown + 1;
    while (next < gif->frame_count &&
           (tick_of(gif, next) - tick_of(gif, shown) < SHORTEST_DELAY ||
            tick_of(gif, gif->frame_count) - tick_of(gif, next) < SHORTEST_DELAY)) {
        next++;
    }
    return next;
}

typedef struct {
    AVFormatContext *container;
    kr_stream stream;
    kr_filter mapper;
} gif_file;

// A frame's graphic control extension (GIF89a, section 23), or NULL.
static uint8_t *find_control(const AVPacket *packet) {
    enum { HEADER_BYTES = 13, FLAGS_AT = 10, CONTROL_BYTES = 8 };
    size_t size = (size_t)packet->size;
    size_t start = 0;
    if (size > HEADER_BYTES && memcmp(packet->data, "GIF", 3) == 0) {
        uint8_t flags = packet->data[FLAGS_AT];
        start = HEADER_BYTES + (flags & 0x80 ? 6U << (flags & 7) : 0); // past the palette
    }
    return start + CONTROL_BYTES < size
               ? memmem(packet->data + start, size - start - CONTROL_BYTES, "\x21\xF9\x04", 3)
               : NULL;
}

// Has a frame wiped clear before the next is drawn. libavcodec asks for that only if the frame
// itself has clear pixels, so an opaque frame would show through the one after it.
static int dispose_to_background(AVPacket *packet) {
    enum { FLAGS_AT = 3, CLEAR_INDEX_AT = 6, HAS_CLEAR_INDEX = 1, TO_BACKGROUND = 2 << 2 };
    int result = kr_libav.av_packet_make_writable(packet);
    uint8_t *control = result < 0 ? NULL : find_control(packet);
    if (control) {
        if (!(control[FLAGS_AT] & HAS_CLEAR_INDEX)) {
            control[CLEAR_INDEX_AT] = 255; // palettegen keeps its last entry for that
        }
        control[FLAGS_AT] = TO_BACKGROUND | HAS_CLEAR_INDEX;
    }
    return result;
}

static int open_encoder(const kr_gif *gif, kr_stream *stream) {
    const AVCodec *codec = kr_libav.avcodec_find_encoder(AV_CODEC_ID_GIF);
    if (!codec) {
        return AVERROR_ENCODER_NOT_FOUND;
    }
    AVCodecContext *encoder = stream->encoder =
        kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    encoder->width = gif->width;
    encoder->height = gif->height;
    encoder->pix_fmt = AV_PIX_FMT_PAL8;
    encoder->time_base = (AVRational){1, TICKS_A_SECOND};
    if (gif->keeps_alpha) {
        av_opt_set_int(encoder->priv_data, "gifflags", 0, 0); // whole frames, not differences
        stream->amend = dispose_to_background;
    }
    return kr_libav.avcodec_open2(encoder, codec, NULL);
}

static int write_header(const kr_gif *gif, gif_file *file) {
    size_t last = 0;
    for (size_t next = 0; next < gif->frame_count; next = next_shown(gif, next)) {
        last = next;
    }
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "final_delay",
                    FFMAX(SHORTEST_DELAY, tick_of(gif, gif->frame_count) - tick_of(gif, last)), 0);
    int result = kr_libav.avformat_write_header(file->container, &options);
    av_dict_free(&options);
    return result;
}

static int start_file(const kr_gif *gif, gif_file *file, const char *path) {
    int result = open_encoder(gif, &file->stream);
    if (result >= 0) {
        result = kr_container_open(&file->container, "gif", path);
    }
    if (result >= 0) {
        result = kr_container_add(file->container, &file->stream);
    }
    return result < 0 ? result : write_header(gif, file);
}

// Leaves it in the GIF's frame.
static int make_palette(kr_gif *gif) {
    int result = kr_filter_send(&gif->palette_maker, "buffer@pictures", NULL);
    return result < 0 ? result : kr_filter_receive(&gif->palette_maker, gif->frame);
}

// Ordered dithering, since an error that spreads would make still pixels change.
static int start_mapper(kr_gif *gif, kr_filter *mapper) {
    int result = make_palette(gif);
    if (result < 0) {
        return result;
    }
    char *graph = kr_text_format(
        "buffer@pictures=%s[a];buffer@palette=video_size=16x16:pix_fmt=%d:time_base=1/100[b];"
        "[a][b]paletteuse=dither=bayer:bayer_scale=4," SINK,
        gif->format, gif->frame->format);
    result = kr_filter_open(mapper, graph, SINK);
    free(graph);
    if (result >= 0) {
        gif->frame->pts = 0;
        result = kr_filter_send(mapper, "buffer@palette", gif->frame);
    }
    return result < 0 ? result : kr_filter_send(mapper, "buffer@palette", NULL);
}

// A NULL frame drains the mapper.
static int map_and_write(kr_gif *gif, gif_file *file, AVFrame *frame) {
    int result = kr_filter_send(&file->mapper, "buffer@pictures", frame);
    while (result >= 0 && (result = kr_filter_receive(&file->mapper, gif->frame)) >= 0) {
        result = kr_container_send(file->container, &file->stream, gif->frame, 0);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

static int write_frames(kr_gif *gif, gif_file *file) {
    int result = fseek(gif->spool, 0, SEEK_SET) == 0 ? 0 : AVERROR(errno);
    for (size_t number = 0, shown = 0; result >= 0 && number < gif->frame_count; number++) {
        kr_picture picture = {0};
        if (!read_spooled(gif, &picture)) {
            return AVERROR(EIO);
        }
        if (number == shown) {
            AVFrame *frame = create_frame(&picture);
            frame->pts = tick_of(gif, number);
            result = map_and_write(gif, file, frame);
            av_frame_free(&frame);
            shown = next_shown(gif, shown);
        }
        kr_picture_release(&picture);
    }
    return result < 0 ? result : map_and_write(gif, file, NULL);
}

static int end_file(gif_file *file) {
    int result = kr_container_send(file->container, &file->stream, NULL, 0);
    return result < 0 ? result : kr_container_finish(file->container);
}

int kr_gif_write(kr_gif *gif, const char *path) {
    gif_file file = {0};
    int result = start_mapper(gif, &file.mapper);
    if (result >= 0) {
        result = start_file(gif, &file, path);
    }
    if (result >= 0) {
        result = write_frames(gif, &file);
    }
    if (result >= 0) {
        result = end_file(&file);
    }
    kr_container_release(file.container);
    kr_stream_release(&file.stream);
    kr_filter_release(&file.mapper);
    return result;
}

void kr_gif_destroy(kr_gif *gif) {
    if (gif) {
        (void)fclose(gif->spool);
        kr_filter_release(&gif->palette_maker);
        av_frame_free(&gif->frame);
        free(gif->format);
        free(gif);
    }
}
