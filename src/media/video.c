#include "media/video.h"

#include "base/staged_file.h"
#include "media/libav.h"

#include <libavformat/avformat.h>
#include <string.h>

struct kr_video {
    kr_log *log;
    kr_staged_file file;
    AVFormatContext *container;
    AVStream *stream;
    AVCodecContext *encoder;
    AVPacket *packet;
    kr_libav_input input;
    kr_picture padded; // only for odd sizes
    int64_t frame_count;
};

static bool check(const kr_video *video, int result) {
    if (result < 0) {
        kr_log_error(video->log, KR_NOWHERE, "cannot write '%s': %s", video->file.path,
                     av_err2str(result));
    }
    return result >= 0;
}

static int open_encoder(kr_video *video, const AVCodec *codec, int width, int height,
                        kr_rate rate) {
    AVCodecContext *encoder = video->encoder = kr_require_memory(avcodec_alloc_context3(codec));
    encoder->width = width;
    encoder->height = height;
    encoder->framerate = (AVRational){rate.frames, rate.seconds};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->color_range = AVCOL_RANGE_MPEG;
    encoder->colorspace = AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_IEC61966_2_1; // sRGB, as which viewers show the PNG files
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder->thread_count = 1; // x264's output changes with its thread count
    AVDictionary *options = NULL;
    av_dict_set(&options, "preset", "veryfast", 0);
    av_dict_set(&options, "crf", "18", 0);
    int result = avcodec_open2(encoder, codec, &options);
    av_dict_free(&options);
    return result < 0 ? result : kr_libav_input_open(&video->input, encoder);
}

static int open_container(kr_video *video) {
    char *url = kr_text_format("file:%s", video->file.staging_path); // never another protocol
    int result = avformat_alloc_output_context2(&video->container, NULL, "mp4", url);
    result = result < 0 ? result : avio_open(&video->container->pb, url, AVIO_FLAG_WRITE);
    free(url);
    if (result < 0) {
        return result;
    }
    video->stream = kr_require_memory(avformat_new_stream(video->container, NULL));
    video->stream->time_base = video->encoder->time_base;
    video->stream->avg_frame_rate = video->encoder->framerate;
    AVDictionary *options = NULL;
    av_dict_set(&options, "movflags", "+faststart", 0);
    av_dict_set_int(&options, "movie_timescale", video->encoder->time_base.den,
                    0); // an exact length
    result = avcodec_parameters_from_context(video->stream->codecpar, video->encoder);
    result = result < 0 ? result : avformat_write_header(video->container, &options);
    av_dict_free(&options);
    return result;
}

kr_video *kr_video_open(const char *path, int width, int height, kr_rate rate, kr_log *log) {
    kr_libav_start();
    const AVCodec *codec = avcodec_find_encoder_by_name("libx264");
    if (!codec) {
        kr_log_error(log, KR_NOWHERE, "cannot write '%s': this FFmpeg lacks the libx264 encoder",
                     path);
        return NULL;
    }
    kr_video *video = KR_NEW(kr_video, 1);
    video->log = log;
    video->packet = kr_require_memory(av_packet_alloc());
    int even_width = width + width % 2;
    int even_height = height + height % 2;
    if (!kr_staged_file_open(&video->file, path, log) ||
        !check(video, open_encoder(video, codec, even_width, even_height, rate)) ||
        !check(video, open_container(video))) {
        kr_video_destroy(video);
        return NULL;
    }
    if (even_width != width || even_height != height) {
        video->padded = kr_picture_create(even_width, even_height);
        kr_log_note(log, KR_NOWHERE,
                    "H.264 needs even sizes, so '%s' is padded from %dx%d to %dx%d", path, width,
                    height, even_width, even_height);
    }
    return video;
}

// A NULL frame drains the encoder.
static int send_frame(kr_video *video, const AVFrame *frame) {
    int result = avcodec_send_frame(video->encoder, frame);
    while (result >= 0) {
        result = avcodec_receive_packet(video->encoder, video->packet);
        if (result == AVERROR(EAGAIN) || result == AVERROR_EOF) {
            return 0;
        }
        if (result >= 0) {
            video->packet->duration = 1; // without it, players drop the last frame
            av_packet_rescale_ts(video->packet, video->encoder->time_base,
                                 video->stream->time_base);
            result = av_interleaved_write_frame(video->container, video->packet);
        }
    }
    return result;
}

// Repeats the last column and row.
static const kr_picture *pad(const kr_picture *picture, kr_picture *padded) {
    for (int y = 0; y < padded->height; y++) {
        int from = y < picture->height ? y : y - 1;
        memcpy(kr_picture_at(padded, 0, y), kr_picture_at(picture, 0, from),
               kr_picture_row_bytes(picture));
        memcpy(kr_picture_at(padded, padded->width - 1, y),
               kr_picture_at(picture, picture->width - 1, from), 3);
    }
    return padded;
}

bool kr_video_add(kr_video *video, const kr_picture *picture) {
    const kr_picture *even = video->padded.pixels ? pad(picture, &video->padded) : picture;
    int result = kr_libav_input_fill(&video->input, even);
    video->input.frame->pts = video->frame_count++;
    return check(video, result < 0 ? result : send_frame(video, video->input.frame));
}

bool kr_video_finish(kr_video *video) {
    return check(video, send_frame(video, NULL)) &&
           check(video, av_write_trailer(video->container)) &&
           check(video, avio_closep(&video->container->pb)) &&
           kr_staged_file_commit(&video->file, video->log);
}

void kr_video_destroy(kr_video *video) {
    if (!video) {
        return;
    }
    if (video->container) {
        avio_closep(&video->container->pb);
        avformat_free_context(video->container);
    }
    kr_staged_file_discard(&video->file);
    avcodec_free_context(&video->encoder);
    av_packet_free(&video->packet);
    kr_libav_input_release(&video->input);
    kr_picture_release(&video->padded);
    free(video);
}
