#include "media/gif.h"

#include "base/staged_file.h"
#include "media/container.h"
#include "media/filter.h"
#include "media/png.h"

#include <errno.h>
#include <libavutil/imgutils.h>
#include <stdio.h>
#include <unistd.h>

// Browsers show a shorter delay as a tenth of a second.
enum { TICKS_A_SECOND = 100, SHORTEST_DELAY = 2 };

struct kr_gif {
    kr_rate rate;
    FILE *spool; // each frame's size, and then its PNG bytes
    size_t frame_count;
    kr_png_encoder *png;
    kr_filter palette_maker;
    AVFrame *frame;
    char *format; // of the frames, as libavfilter's source takes it
};

kr_gif *kr_gif_open(const kr_video_request *request, kr_log *log) {
    kr_staged_file spool;
    if (!kr_filter_load(log) || !kr_staged_file_open(&spool, request->path, log)) {
        return NULL;
    }
    kr_gif *gif = KR_NEW(kr_gif, 1);
    *gif = (kr_gif){request->rate, fopen(spool.staging_path, "w+be"),
                    .png = kr_png_encoder_create(), .frame = kr_require_memory(av_frame_alloc()),
                    .format = kr_text_format("video_size=%dx%d:pix_fmt=rgb24:time_base=1/100",
                                             request->width, request->height)};
    kr_staged_file_discard(&spool);
    char *graph = kr_text_format("buffer@pictures=%s,palettegen,buffersink@out", gif->format);
    if (!gif->spool || kr_filter_open(&gif->palette_maker, graph) < 0) {
        kr_log_error(log, "cannot-write", KR_NOWHERE,
                     "cannot write '%s': its palette cannot be made", request->path);
        kr_gif_destroy(gif);
        gif = NULL;
    }
    free(graph);
    return gif;
}

static int send_picture(kr_gif *gif, kr_filter *filter, const kr_picture *picture, int64_t tick) {
    AVFrame *frame = gif->frame;
    av_frame_unref(frame);
    frame->format = AV_PIX_FMT_RGB24;
    frame->width = picture->width;
    frame->height = picture->height;
    frame->pts = tick;
    int result = av_frame_get_buffer(frame, 0);
    if (result < 0) {
        return result;
    }
    int row = (int)kr_picture_row_bytes(picture);
    av_image_copy_plane(frame->data[0], frame->linesize[0], picture->pixels, row, row,
                        picture->height);
    return kr_filter_send(filter, "buffer@pictures", frame);
}

int kr_gif_add(kr_gif *gif, const kr_picture *picture) {
    size_t size = 0;
    const void *bytes = kr_png_encode(
        gif->png, &(kr_picture){picture->width, picture->height, picture->pixels, NULL}, 0, NULL,
        &size);
    if (!bytes || fwrite(&size, sizeof size, 1, gif->spool) != 1 ||
        fwrite(bytes, size, 1, gif->spool) != 1) {
        return AVERROR(bytes ? errno : EIO);
    }
    int result = send_picture(gif, &gif->palette_maker, picture, (int64_t)gif->frame_count++);
    result = result < 0 ? result : kr_filter_receive(&gif->palette_maker, gif->frame); // counts it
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

static int start_file(const kr_gif *gif, gif_file *file, const char *path, int width, int height) {
    const AVCodec *codec = kr_libav.avcodec_find_encoder(AV_CODEC_ID_GIF);
    AVCodecContext *encoder = file->stream.encoder =
        kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    encoder->width = width;
    encoder->height = height;
    encoder->pix_fmt = AV_PIX_FMT_PAL8;
    encoder->time_base = (AVRational){1, TICKS_A_SECOND};
    size_t last = 0;
    for (size_t next = 0; next < gif->frame_count; next = next_shown(gif, next)) {
        last = next;
    }
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "final_delay",
                    FFMAX(SHORTEST_DELAY, tick_of(gif, gif->frame_count) - tick_of(gif, last)), 0);
    int result = kr_libav.avcodec_open2(encoder, codec, NULL);
    result = result < 0 ? result : kr_container_open(&file->container, "gif", path);
    result = result < 0 ? result : kr_container_add(file->container, &file->stream);
    result = result < 0 ? result : kr_libav.avformat_write_header(file->container, &options);
    av_dict_free(&options);
    return result;
}

// Ordered dithering, since an error that spreads would make still pixels change.
static int start_mapper(kr_gif *gif, kr_filter *mapper) {
    int result = kr_filter_send(&gif->palette_maker, "buffer@pictures", NULL);
    result = result < 0 ? result : kr_filter_receive(&gif->palette_maker, gif->frame);
    char *graph = kr_text_format(
        "buffer@pictures=%s[a];buffer@palette=video_size=16x16:pix_fmt=%d:time_base=1/100[b];"
        "[a][b]paletteuse=dither=bayer:bayer_scale=4,buffersink@out",
        gif->format, gif->frame->format);
    gif->frame->pts = 0;
    result = result < 0 ? result : kr_filter_open(mapper, graph);
    result = result < 0 ? result : kr_filter_send(mapper, "buffer@palette", gif->frame);
    free(graph);
    return result < 0 ? result : kr_filter_send(mapper, "buffer@palette", NULL);
}

static int write_mapped(kr_gif *gif, gif_file *file) {
    int result = 0;
    while (result >= 0 && (result = kr_filter_receive(&file->mapper, gif->frame)) >= 0) {
        result = kr_container_send(file->container, &file->stream, gif->frame, 0);
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ? 0 : result;
}

int kr_gif_write(kr_gif *gif, const char *path) {
    gif_file file = {0};
    int result =
        fseek(gif->spool, 0, SEEK_SET) == 0 ? start_mapper(gif, &file.mapper) : AVERROR(errno);
    for (size_t frame = 0, shown = 0; result >= 0 && frame < gif->frame_count; frame++) {
        kr_picture picture = {0};
        result = read_spooled(gif, &picture) ? 0 : AVERROR(EIO);
        result = result < 0 || frame > 0
                     ? result
                     : start_file(gif, &file, path, picture.width, picture.height);
        if (result >= 0 && frame == shown) {
            result = send_picture(gif, &file.mapper, &picture, tick_of(gif, frame));
            result = result < 0 ? result : write_mapped(gif, &file);
            shown = next_shown(gif, shown);
        }
        kr_picture_release(&picture);
    }
    result = result < 0 ? result : kr_filter_send(&file.mapper, "buffer@pictures", NULL);
    result = result < 0 ? result : write_mapped(gif, &file);
    result = result < 0 ? result : kr_container_send(file.container, &file.stream, NULL, 0);
    result = result < 0 ? result : kr_container_finish(file.container);
    kr_container_release(file.container);
    kr_stream_release(&file.stream);
    kr_filter_release(&file.mapper);
    return result;
}

void kr_gif_destroy(kr_gif *gif) {
    if (gif) {
        if (gif->spool) {
            (void)fclose(gif->spool);
        }
        kr_png_encoder_destroy(gif->png);
        kr_filter_release(&gif->palette_maker);
        av_frame_free(&gif->frame);
        free(gif->format);
        free(gif);
    }
}
