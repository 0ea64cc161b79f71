#include "media/video.h"

#include "base/staged_file.h"
#include "media/converter.h"
#include "media/gif.h"
#include "media/sound_track.h"
#include "media/video_encoder.h"

#include <string.h>

static const struct {
    const char *container;
    const char *options; // the container's; may be NULL
    const char *sound_encoder;
} formats[] = {[KR_VIDEO_MP4] = {"mp4", "movflags=+faststart", "aac"},
               [KR_VIDEO_MOV] = {"mov", "movflags=+faststart", "aac"},
               [KR_VIDEO_MKV] = {"matroska", NULL, "aac"},
               [KR_VIDEO_WEBM] = {"webm", NULL, "libopus"},
               [KR_VIDEO_Y4M] = {"yuv4mpegpipe", NULL, NULL},
               [KR_VIDEO_WEBP] = {"webp", "loop=0", NULL},
               [KR_VIDEO_APNG] = {"apng", "plays=0", NULL}};

struct kr_video {
    kr_log *log;
    char *label;
    kr_staged_file file; // not for standard output
    kr_gif *gif;         // in place of all that follows
    AVFormatContext *container;
    kr_stream pictures;
    kr_converter *converter;
    kr_sound_track *sound; // may be NULL
    int64_t frame_count;
};

struct kr_video_frame {
    AVFrame *pixels;
    kr_gif_frame for_gif; // instead
};

static bool check(const kr_video *video, int result) {
    if (result < 0) {
        kr_log_error(video->log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", video->label,
                     av_err2str(result));
    }
    return result >= 0;
}

static kr_status write_header(kr_video *video, const kr_video_request *request) {
    AVDictionary *options = NULL;
    av_dict_parse_string(&options, formats[request->format].options, "=", ":", 0);
    // Gives MP4 and MOV an exact length. Other formats ignore it.
    av_dict_set_int(&options, "movie_timescale", request->rate.frames, 0);
    kr_libav_forget_message();
    int result = kr_libav.avformat_write_header(video->container, &options);
    av_dict_free(&options);
    if (result == AVERROR(EINVAL) && request->encoder) {
        char *reason = kr_libav_explain(result);
        kr_log_error(video->log, "bad-encoder", KR_NOWHERE,
                     "'%s' cannot hold what %s makes; try another ending, such as .mkv (%s)",
                     video->label, request->encoder, reason);
        free(reason);
        return KR_ERROR_OUTPUT;
    }
    return check(video, result) ? KR_OK : KR_ERROR_OUTPUT;
}

static void note_changes(const kr_video *video, const kr_video_request *request) {
    const AVCodecContext *encoder = video->pictures.encoder;
    if (encoder->width != request->width || encoder->height != request->height) {
        kr_log_note(video->log, "padded-video", KR_NOWHERE,
                    "video needs even sizes, so '%s' is padded from %dx%d to %dx%d", video->label,
                    request->width, request->height, encoder->width, encoder->height);
    }
    if (request->alpha && !kr_video_encoder_has_alpha(encoder) &&
        kr_video_holds_alpha(request->format)) {
        kr_log_note(video->log, "alpha-dropped", KR_NOWHERE,
                    "%s keeps no transparency with these settings, so '%s' shows the background",
                    encoder->codec->name, video->label);
    }
}

static kr_status open_pictures(kr_video *video, const kr_video_request *request) {
    kr_status status = kr_video_encoder_open(request, video->container->oformat, video->label,
                                             video->log, &video->pictures.encoder);
    AVCodecContext *encoder = video->pictures.encoder;
    if (encoder && kr_libav.avcodec_is_open(encoder)) { // even if refused, it may need winding down
        bool keeps_alpha = request->alpha && kr_video_encoder_has_alpha(encoder);
        video->converter = kr_converter_create(encoder, keeps_alpha, request->backdrop);
    }
    if (status != KR_OK || !encoder) {
        return status;
    }
    if (!video->converter) {
        kr_log_error(video->log, "bad-encoder", KR_NOWHERE,
                     "%s takes its pixels in a form that keyrender cannot make",
                     encoder->codec->name);
        return KR_ERROR_USAGE;
    }
    note_changes(video, request);
    return check(video, kr_container_add(video->container, &video->pictures)) ? KR_OK
                                                                              : KR_ERROR_OUTPUT;
}

static kr_status open_streams(kr_video *video, const kr_video_request *request) {
    if (!check(video, kr_container_open(&video->container, formats[request->format].container,
                                        video->file.staging_path))) {
        return KR_ERROR_OUTPUT;
    }
    kr_status status = open_pictures(video, request);
    bool has_sound = request->audio_path || request->sounds.count > 0;
    if (status == KR_OK && has_sound && kr_video_holds_sound(request->format)) {
        status = kr_sound_track_open(request, formats[request->format].sound_encoder,
                                     video->container, video->log, &video->sound);
    }
    return status == KR_OK ? write_header(video, request) : status;
}

kr_status kr_video_open(const kr_video_request *request, kr_log *log, kr_video **video) {
    if (!kr_libav_start(log)) {
        *video = NULL;
        return KR_ERROR_OUTPUT;
    }
    kr_video *v = *video = KR_NEW(kr_video, 1);
    bool is_stream = strcmp(request->path, "-") == 0;
    *v = (kr_video){log,
                    .label = kr_text_format("%s", is_stream ? "standard output" : request->path)};
    if (!is_stream && !kr_staged_file_open(&v->file, request->path, log)) {
        return KR_ERROR_OUTPUT;
    }
    if (request->format != KR_VIDEO_GIF) {
        return open_streams(v, request);
    }
    v->gif = kr_gif_open(request, log);
    return v->gif ? KR_OK : KR_ERROR_OUTPUT;
}

kr_video_frame *kr_video_prepare(kr_video *video, const kr_picture *picture) {
    kr_video_frame *frame = KR_NEW(kr_video_frame, 1);
    if (video->gif) {
        frame->for_gif = kr_gif_prepare(video->gif, picture);
    } else {
        frame->pixels = kr_converter_run(video->converter, picture);
    }
    return frame;
}

void kr_video_frame_destroy(kr_video_frame *frame) {
    if (frame) {
        av_frame_free(&frame->pixels);
        kr_gif_frame_release(&frame->for_gif);
        free(frame);
    }
}

static int add_sound(kr_video *video, bool is_end) {
    double seconds = (double)video->frame_count * av_q2d(video->pictures.encoder->time_base);
    return video->sound ? kr_sound_track_write_until(video->sound, seconds, is_end) : 0;
}

static int add_pixels(kr_video *video, AVFrame *pixels) {
    pixels->pts = video->frame_count++;
    // Without a duration on its packet, players drop the last frame.
    int result = kr_container_send(video->container, &video->pictures, pixels, 1);
    return result < 0 ? result : add_sound(video, false);
}

bool kr_video_add_prepared(kr_video *video, kr_video_frame *frame) {
    int result =
        video->gif ? kr_gif_add(video->gif, &frame->for_gif) : add_pixels(video, frame->pixels);
    kr_video_frame_destroy(frame);
    return check(video, result);
}

bool kr_video_add(kr_video *video, const kr_picture *picture) {
    return kr_video_add_prepared(video, kr_video_prepare(video, picture));
}

static bool end_file(kr_video *video) {
    if (video->gif) {
        return check(video, kr_gif_write(video->gif, video->file.staging_path));
    }
    return check(video, kr_container_send(video->container, &video->pictures, NULL, 1)) &&
           check(video, add_sound(video, true)) &&
           check(video, kr_container_finish(video->container));
}

bool kr_video_finish(kr_video *video) {
    return end_file(video) &&
           (!video->file.staging_path || kr_staged_file_commit(&video->file, video->log));
}

// SVT-AV1 never returns from being closed unless it has had a frame, and been drained.
static void wind_down_encoder(kr_video *video) {
    AVCodecContext *encoder = video->pictures.encoder;
    if (!video->converter || strcmp(encoder->codec->name, "libsvtav1") != 0) {
        return;
    }
    if (video->frame_count == 0) {
        kr_picture black = kr_picture_create(encoder->width, encoder->height);
        AVFrame *frame = kr_converter_run(video->converter, &black);
        frame->pts = 0;
        (void)kr_libav.avcodec_send_frame(encoder, frame);
        av_frame_free(&frame);
        kr_picture_release(&black);
    }
    (void)kr_libav.avcodec_send_frame(encoder, NULL);
    AVPacket *packet = kr_require_memory(kr_libav.av_packet_alloc());
    while (kr_libav.avcodec_receive_packet(encoder, packet) >= 0) {
        kr_libav.av_packet_unref(packet);
    }
    kr_libav.av_packet_free(&packet);
}

void kr_video_destroy(kr_video *video) {
    if (video) {
        wind_down_encoder(video);
        kr_gif_destroy(video->gif);
        kr_sound_track_destroy(video->sound);
        kr_container_release(video->container);
        kr_staged_file_discard(&video->file);
        kr_stream_release(&video->pictures);
        kr_converter_destroy(video->converter);
        free(video->label);
        free(video);
    }
}
