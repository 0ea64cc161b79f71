#include "media/video.h"

#include "base/staged_file.h"
#include "media/gif.h"
#include "media/sound_track.h"

#include <string.h>

// Quality 100 and 0 on the encoder's own scale, and its speed settings.
typedef struct {
    const char *encoder;
    double best, worst;
    const char *usual, *hurried;
} codec_plan;

static const codec_plan h264 = {"libx264", 10, 50, "preset=veryfast", "preset=ultrafast"};
static const codec_plan vp9 = {"libvpx-vp9", 15, 63, "b=0:cpu-used=5",
                               "b=0:deadline=realtime:cpu-used=8"};
static const codec_plan raw = {.encoder = "wrapped_avframe"};

static const struct {
    const char *container;
    const codec_plan *codec;
    const char *sound_encoder;
} formats[] = {[KR_VIDEO_MP4] = {"mp4", &h264, "aac"},
               [KR_VIDEO_MOV] = {"mov", &h264, "aac"},
               [KR_VIDEO_MKV] = {"matroska", &h264, "aac"},
               [KR_VIDEO_WEBM] = {"webm", &vp9, "libopus"},
               [KR_VIDEO_Y4M] = {"yuv4mpegpipe", &raw, NULL}};

struct kr_video {
    kr_log *log;
    char *label;
    kr_staged_file file; // not for standard output
    kr_gif *gif;         // in place of all that follows
    AVFormatContext *container;
    kr_stream pictures;
    kr_sound_track *sound;
    kr_libav_input input;
    kr_picture padded; // only for odd sizes
    int64_t frame_count;
};

bool kr_video_has_damaged_sound(const kr_video *video) {
    return video->sound && kr_sound_track_is_damaged(video->sound);
}

static bool check(const kr_video *video, int result) {
    if (result < 0 && !kr_video_has_damaged_sound(video)) {
        kr_log_error(video->log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", video->label,
                     av_err2str(result));
    }
    return result >= 0;
}

static void configure(AVCodecContext *encoder, const kr_video_request *request) {
    encoder->width = request->width + request->width % 2;
    encoder->height = request->height + request->height % 2;
    encoder->framerate = (AVRational){request->rate.frames, request->rate.seconds};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->color_range = AVCOL_RANGE_MPEG;
    // Y4M has no tag for it, and its readers assume BT.601.
    encoder->colorspace = request->format == KR_VIDEO_Y4M ? AVCOL_SPC_SMPTE170M : AVCOL_SPC_BT709;
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_IEC61966_2_1; // sRGB, as which viewers show the PNG files
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    encoder->thread_count = 1; // x264's output changes with its thread count
}

static AVDictionary *gather_options(const kr_video_request *request, const codec_plan *plan) {
    AVDictionary *options = NULL;
    if (plan->usual) {
        av_dict_parse_string(&options, request->hurried ? plan->hurried : plan->usual, "=", ":", 0);
        av_dict_set_int(&options, "crf",
                        lround(plan->worst + (plan->best - plan->worst) * request->quality / 100),
                        0);
    }
    for (size_t i = 0; plan != &raw && i < request->option_count; i++) {
        const char *value = strchrnul(request->options[i], '=');
        char *name = kr_text_copy(request->options[i], (size_t)(value - request->options[i]));
        av_dict_set(&options, name, *value ? value + 1 : "1", 0);
        free(name);
    }
    return options;
}

static kr_status open_encoder(kr_video *video, const kr_video_request *request) {
    const codec_plan *plan = formats[request->format].codec;
    codec_plan chosen = {.encoder = request->encoder};
    plan = plan != &raw && request->encoder && strcmp(request->encoder, plan->encoder) != 0
               ? &chosen
               : plan;
    const AVCodec *codec = kr_libav.avcodec_find_encoder_by_name(plan->encoder);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO) {
        kr_log_error(video->log, "cannot-write", KR_NOWHERE,
                     "cannot write '%s': this FFmpeg has no video encoder '%s'", video->label,
                     plan->encoder);
        return KR_ERROR_OUTPUT;
    }
    AVCodecContext *encoder = video->pictures.encoder =
        kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    configure(encoder, request);
    AVDictionary *options = gather_options(request, plan);
    const struct {
        int width, height;
        AVRational time_base;
    } before = {encoder->width, encoder->height, encoder->time_base};
    int result = kr_libav.avcodec_open2(encoder, codec, &options);
    const AVDictionaryEntry *unused = av_dict_get(options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    kr_status status = KR_ERROR_USAGE;
    if (result >= 0 && unused) {
        kr_log_error(video->log, "cannot-write", KR_NOWHERE,
                     "%s has no option '%s'; ffmpeg -h encoder=%s lists them", codec->name,
                     unused->key, codec->name);
    } else if (encoder->width != before.width || encoder->height != before.height ||
               av_cmp_q(encoder->time_base, before.time_base) != 0) {
        kr_log_error(
            video->log, "cannot-write", KR_NOWHERE,
            "an encoder option cannot change the size or rate; use --width, --height and --fps");
    } else if (result < 0 && (request->option_count > 0 || request->encoder)) {
        kr_log_error(video->log, "cannot-write", KR_NOWHERE,
                     "%s refuses these settings for '%s': %s", codec->name, video->label,
                     av_err2str(result));
    } else {
        status = check(video, result < 0 ? result : kr_libav_input_open(&video->input, encoder))
                     ? KR_OK
                     : KR_ERROR_OUTPUT;
    }
    av_dict_free(&options);
    return status;
}

static int write_header(kr_video *video) {
    AVDictionary *options = NULL; // formats without them ignore them
    av_dict_set(&options, "movflags", "+faststart", 0);
    av_dict_set_int(&options, "movie_timescale", video->pictures.encoder->time_base.den,
                    0); // an exact length
    int result = kr_libav.avformat_write_header(video->container, &options);
    av_dict_free(&options);
    return result;
}

static kr_status open_streams(kr_video *video, const kr_video_request *request) {
    kr_status status = open_encoder(video, request);
    if (status != KR_OK) {
        return status;
    }
    if (!check(video, kr_container_open(&video->container, formats[request->format].container,
                                        video->file.staging_path)) ||
        !check(video, kr_container_add(video->container, &video->pictures))) {
        return KR_ERROR_OUTPUT;
    }
    if (request->audio_path && kr_video_holds_sound(request->format)) {
        status = kr_sound_track_open(request->audio_path, request->audio_start,
                                     formats[request->format].sound_encoder, video->container,
                                     video->log, &video->sound);
    }
    const AVCodecContext *encoder = video->pictures.encoder;
    if (encoder->width != request->width || encoder->height != request->height) {
        video->padded = kr_picture_create(encoder->width, encoder->height);
        kr_log_note(video->log, "padded-video", KR_NOWHERE,
                    "video needs even sizes, so '%s' is padded from %dx%d to %dx%d", video->label,
                    request->width, request->height, encoder->width, encoder->height);
    }
    return status != KR_OK || check(video, write_header(video)) ? status : KR_ERROR_OUTPUT;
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

static int add_sound(kr_video *video, bool is_end) {
    double seconds = (double)video->frame_count * av_q2d(video->pictures.encoder->time_base);
    return video->sound ? kr_sound_track_write_until(video->sound, seconds, is_end) : 0;
}

bool kr_video_add(kr_video *video, const kr_picture *picture) {
    if (video->gif) {
        return check(video, kr_gif_add(video->gif, picture));
    }
    const kr_picture *even = video->padded.pixels ? pad(picture, &video->padded) : picture;
    int result = kr_libav_input_fill(&video->input, even);
    video->input.frame->pts = video->frame_count++;
    // Without a duration on its packet, players drop the last frame.
    result = result < 0
                 ? result
                 : kr_container_send(video->container, &video->pictures, video->input.frame, 1);
    return check(video, result < 0 ? result : add_sound(video, false));
}

bool kr_video_finish(kr_video *video) {
    bool written =
        video->gif ? check(video, kr_gif_write(video->gif, video->file.staging_path))
                   : check(video, kr_container_send(video->container, &video->pictures, NULL, 1)) &&
                         check(video, add_sound(video, true)) &&
                         check(video, kr_container_finish(video->container));
    return written &&
           (!video->file.staging_path || kr_staged_file_commit(&video->file, video->log));
}

void kr_video_destroy(kr_video *video) {
    if (video) {
        kr_gif_destroy(video->gif);
        kr_sound_track_destroy(video->sound);
        kr_container_release(video->container);
        kr_staged_file_discard(&video->file);
        kr_stream_release(&video->pictures);
        kr_libav_input_release(&video->input);
        kr_picture_release(&video->padded);
        free(video->label);
        free(video);
    }
}
