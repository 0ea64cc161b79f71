#include "media/video_encoder.h"

#include "base/memory.h"

#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <string.h>

// A format's usual encoder, and how --quality and --preset set it.
typedef struct {
    const char *encoder;
    const char *usual, *hurried; // options; may be NULL
    const char *quality_option;  // may be NULL
    double best, worst;          // its values at qualities 100 and 0
} recipe;

static const recipe h264 = {"libx264", "preset=veryfast", "preset=ultrafast", "crf", 10, 50};
// Against deadline=good, this takes at most a third of the work, and shares it among threads by
// rows. Files of the same quality are about a fifth larger.
static const recipe vp9 = {"libvpx-vp9",
                           "b=0:deadline=realtime:cpu-used=5",
                           "b=0:deadline=realtime:cpu-used=8",
                           "crf",
                           15,
                           63};
// A fixed quantiser is several times as fast as ProRes's search for a bit rate.
static const recipe prores = {"prores_ks",      "flags=+qscale", "flags=+qscale",
                              "global_quality", FF_QP2LAMBDA,    16 * FF_QP2LAMBDA};
// libwebp finds what changed between frames in RGB, so that is what it gets.
static const recipe webp = {"libwebp_anim",
                            "pixel_format=rgb32:compression_level=3",
                            "pixel_format=rgb32:compression_level=0",
                            "quality",
                            100,
                            25};
static const recipe lossless_webp = {"libwebp_anim", .usual = "pixel_format=rgb32:lossless=1",
                                     .hurried =
                                         "pixel_format=rgb32:lossless=1:compression_level=0"};
static const recipe apng = {"apng", .usual = "pred=up", .hurried = "pred=up:compression_level=1"};
static const recipe raw = {.encoder = "wrapped_avframe"};

static const recipe *usual_recipe(const kr_video_request *request) {
    switch (request->format) {
    case KR_VIDEO_MOV:
        return request->alpha ? &prores : &h264;
    case KR_VIDEO_WEBM:
        return &vp9;
    case KR_VIDEO_WEBP:
        return request->quality == 100 ? &lossless_webp : &webp;
    case KR_VIDEO_APNG:
        return &apng;
    case KR_VIDEO_Y4M:
        return &raw;
    default:
        return &h264;
    }
}

// An encoder's output changes with its number of threads, so that is the same on every machine.
// Encoders that are not listed get one.
static const struct {
    const char *encoder, *options;
    const char *list_option, *list; // settings of its own library, to which the user's are added
} threaded[] = {
    {"libx264", "threads=8", "x264-params", "cpu-independent=1:lookahead-threads=4"},
    {"libx264rgb", "threads=8", "x264-params", "cpu-independent=1:lookahead-threads=4"},
    {"libx265", "threads=3", "x265-params", "pools=8:log-level=none"},
    {"libvpx-vp9", "threads=8:row-mt=1", NULL, NULL},
    {"libaom-av1", "threads=8:row-mt=1", NULL, NULL},
    {"prores_ks", "threads=8:thread_type=frame", NULL, NULL},
    {"prores", "threads=8", NULL, NULL},
};

static void add_options(AVDictionary **options, const char *text) {
    if (text) {
        av_dict_parse_string(options, text, "=", ":", 0);
    }
}

static void add_typed_options(AVDictionary **options, const kr_video_request *request) {
    for (size_t i = 0; i < request->option_count; i++) {
        const char *value = strchrnul(request->options[i], '=');
        char *name = kr_text_copy(request->options[i], (size_t)(value - request->options[i]));
        // The ffmpeg program calls it pix_fmt.
        av_dict_set(options, strcmp(name, "pix_fmt") == 0 ? "pixel_format" : name,
                    *value ? value + 1 : "1", 0);
        free(name);
    }
}

static void prepend_to_list(AVDictionary **options, const char *name, const char *list) {
    const AVDictionaryEntry *typed = av_dict_get(*options, name, NULL, 0);
    char *joined = kr_text_format("%s%s%s", list, typed ? ":" : "", typed ? typed->value : "");
    av_dict_set(options, name, joined, 0);
    free(joined);
}

static AVDictionary *gather_options(const kr_video_request *request, const recipe *r) {
    AVDictionary *options = NULL;
    size_t row = 0;
    while (row < KR_COUNT(threaded) && strcmp(threaded[row].encoder, r->encoder) != 0) {
        row++;
    }
    add_options(&options, row < KR_COUNT(threaded) ? threaded[row].options : "threads=1");
    add_options(&options, request->hurried ? r->hurried : r->usual);
    if (r->quality_option) {
        av_dict_set_int(&options, r->quality_option,
                        lround(r->worst + (r->best - r->worst) * request->quality / 100), 0);
    }
    if (kr_video_takes_encoder(request->format)) {
        add_typed_options(&options, request);
    }
    if (row < KR_COUNT(threaded) && threaded[row].list_option) {
        prepend_to_list(&options, threaded[row].list_option, threaded[row].list);
    }
    return options;
}

static bool has_alpha(enum AVPixelFormat format) {
    return av_pix_fmt_desc_get(format)->flags & AV_PIX_FMT_FLAG_ALPHA;
}

// Whether a fourth channel that the encoder takes can reach the file.
static bool stores_alpha(const AVCodec *codec, const kr_video_request *request) {
    bool is_vpx = codec->id == AV_CODEC_ID_VP8 || codec->id == AV_CODEC_ID_VP9;
    return !is_vpx || request->format == KR_VIDEO_WEBM || request->format == KR_VIDEO_MKV;
}

static bool is_true_colour(enum AVPixelFormat format) {
    const AVPixFmtDescriptor *description = av_pix_fmt_desc_get(format);
    return description->nb_components >= 3 && description->comp[0].depth >= 8;
}

static int merit_of(enum AVPixelFormat format, bool wants_alpha) {
    if (!sws_isSupportedOutput(format)) {
        return -1;
    }
    bool plays_anywhere = format == AV_PIX_FMT_YUV420P || format == AV_PIX_FMT_YUVA420P;
    return 4 * is_true_colour(format) + 2 * (has_alpha(format) == wants_alpha) + plays_anywhere;
}

// Among equals, the encoder's first.
static enum AVPixelFormat choose_pixel_format(const AVCodec *codec, bool wants_alpha) {
    const enum AVPixelFormat *formats = kr_libav_pixel_formats(codec);
    if (!formats) { // it takes any, but in a container only raw RGB is sure to be read back
        return codec->id == AV_CODEC_ID_RAWVIDEO ? AV_PIX_FMT_RGB24 : AV_PIX_FMT_YUV420P;
    }
    enum AVPixelFormat best = formats[0];
    for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++) {
        if (merit_of(*format, wants_alpha) > merit_of(best, wants_alpha)) {
            best = *format;
        }
    }
    return best;
}

// The other codecs' streams cannot say which matrix they use, and their decoders assume BT.601.
static bool can_state_bt709(enum AVCodecID codec) {
    return codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC || codec == AV_CODEC_ID_VP9 ||
           codec == AV_CODEC_ID_AV1 || codec == AV_CODEC_ID_PRORES || codec == AV_CODEC_ID_DNXHD ||
           codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_DIRAC;
}

static void tag_colours(AVCodecContext *encoder) {
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(encoder->pix_fmt);
    bool is_rgb = format->flags & AV_PIX_FMT_FLAG_RGB;
    bool is_full_range =
        is_rgb || format->nb_components < 3 || strncmp(format->name, "yuvj", 4) == 0 ||
        encoder->codec_id == AV_CODEC_ID_MJPEG || encoder->codec_id == AV_CODEC_ID_LJPEG;
    encoder->color_range = is_full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    encoder->colorspace =
        can_state_bt709(encoder->codec_id) ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
    if (is_rgb) {
        encoder->colorspace = AVCOL_SPC_RGB;
    }
    encoder->color_primaries = AVCOL_PRI_BT709;
    encoder->color_trc = AVCOL_TRC_IEC61966_2_1; // sRGB, as which viewers show the PNG files
}

static void configure(AVCodecContext *encoder, const kr_video_request *request,
                      const AVDictionary *options) {
    const AVDictionaryEntry *named = av_dict_get(options, "pixel_format", NULL, 0);
    encoder->pix_fmt = named ? av_get_pix_fmt(named->value) : AV_PIX_FMT_NONE;
    if (encoder->pix_fmt == AV_PIX_FMT_NONE) { // a name that is wrong is refused on opening
        encoder->pix_fmt = choose_pixel_format(
            encoder->codec, request->alpha && stores_alpha(encoder->codec, request));
    }
    tag_colours(encoder);
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(encoder->pix_fmt);
    int multiple = format->log2_chroma_w > 0 ? 2 : 1;
    encoder->width = FFALIGN(request->width, multiple);
    encoder->height = FFALIGN(request->height, multiple);
    encoder->framerate = (AVRational){request->rate.frames, request->rate.seconds};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    if (encoder->codec_id == AV_CODEC_ID_VP8 && has_alpha(encoder->pix_fmt)) {
        av_opt_set_int(encoder->priv_data, "auto-alt-ref", 0, 0); // libvpx cannot do both
    }
}

static kr_status open_configured(AVCodecContext *encoder, AVDictionary **options, bool is_custom,
                                 const char *label, kr_log *log) {
    const char *name = encoder->codec->name;
    int width = encoder->width;
    int height = encoder->height;
    AVRational time_base = encoder->time_base;
    int result = kr_libav.avcodec_open2(encoder, encoder->codec, options);
    const AVDictionaryEntry *unused = av_dict_get(*options, "", NULL, AV_DICT_IGNORE_SUFFIX);
    if (result >= 0 && unused) {
        kr_log_error(log, "bad-encoder", KR_NOWHERE,
                     "%s has no option '%s'; ffmpeg -h encoder=%s lists them", name, unused->key,
                     name);
        return KR_ERROR_USAGE;
    }
    if (encoder->width != width || encoder->height != height ||
        av_cmp_q(encoder->time_base, time_base) != 0) {
        kr_log_error(
            log, "bad-encoder", KR_NOWHERE,
            "an encoder option cannot change the size or rate; use --width, --height and --fps");
        return KR_ERROR_USAGE;
    }
    if (result < 0) {
        char *reason = kr_libav_explain(result);
        kr_log_error(log, "bad-encoder", KR_NOWHERE, "%s refuses these settings for '%s': %s", name,
                     label, reason);
        free(reason);
        return is_custom ? KR_ERROR_USAGE : KR_ERROR_OUTPUT;
    }
    return KR_OK;
}

kr_status kr_video_encoder_open(const kr_video_request *request, const AVOutputFormat *container,
                                const char *label, kr_log *log, AVCodecContext **encoder) {
    bool takes_encoder = kr_video_takes_encoder(request->format);
    recipe r = *usual_recipe(request);
    if (takes_encoder && request->encoder && strcmp(request->encoder, r.encoder) != 0) {
        r = (recipe){.encoder = request->encoder};
    }
    const AVCodec *codec = kr_libav.avcodec_find_encoder_by_name(r.encoder);
    if (!codec || codec->type != AVMEDIA_TYPE_VIDEO) {
        kr_log_error(log, "cannot-write", KR_NOWHERE,
                     "cannot write '%s': this FFmpeg has no video encoder '%s'", label, r.encoder);
        return KR_ERROR_OUTPUT;
    }
    *encoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    AVDictionary *options = gather_options(request, &r);
    configure(*encoder, request, options);
    if (container->flags & AVFMT_GLOBALHEADER) {
        (*encoder)->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    }
    bool is_custom = takes_encoder && (request->encoder || request->option_count > 0);
    if (!av_dict_get(options, "pixel_format", NULL, 0) && !is_true_colour((*encoder)->pix_fmt)) {
        kr_log_warning(log, "few-colours", KR_NOWHERE,
                       "%s holds few colours, so those of '%s' will be wrong; a .gif output gets a "
                       "palette of its own",
                       codec->name, label);
    }
    kr_libav_forget_message();
    kr_status status = open_configured(*encoder, &options, is_custom, label, log);
    av_dict_free(&options);
    return status;
}

bool kr_video_encoder_has_alpha(const AVCodecContext *encoder) {
    return has_alpha(encoder->pix_fmt);
}
