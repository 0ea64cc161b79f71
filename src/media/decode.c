#include "media/decode.h"

#include "base/limits.h"
#include "media/libav.h"
#include "media/picture_header.h"

#include <libavutil/pixdesc.h>
#include <string.h>

// libswscale's vector code writes a little past the last pixel.
enum { SPARE_BYTES = 128 };

static int send_bytes(AVCodecContext *decoder, kr_bytes bytes) {
    AVPacket *packet = kr_require_memory(kr_libav.av_packet_alloc());
    int result = kr_libav.av_new_packet(packet, (int)bytes.size);
    if (result >= 0) {
        memcpy(packet->data, bytes.data, bytes.size);
        result = kr_libav.avcodec_send_packet(decoder, packet);
    }
    kr_libav.av_packet_free(&packet);
    return result < 0 ? result : kr_libav.avcodec_send_packet(decoder, NULL);
}

// Returns 0, or one of libav's error codes.
static int decode_frame(kr_bytes bytes, kr_picture_header header, AVFrame *frame) {
    const AVCodec *codec = kr_libav.avcodec_find_decoder(header.codec);
    if (!codec) {
        return AVERROR_DECODER_NOT_FOUND;
    }
    AVCodecContext *decoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    decoder->max_pixels = (header.width + 64) * (header.height + 64); // decoders round sizes up
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    decoder->idct_algo = FF_IDCT_SIMPLE;
    int result = kr_libav.avcodec_open2(decoder, codec, NULL);
    if (result >= 0) {
        result = send_bytes(decoder, bytes);
    }
    if (result >= 0) {
        result = kr_libav.avcodec_receive_frame(decoder, frame);
    }
    kr_libav.avcodec_free_context(&decoder);
    return result;
}

// `format` is RGB24 or RGBA.
static bool convert(const AVFrame *frame, enum AVCodecID codec, enum AVPixelFormat format,
                    uint8_t *pixels) {
    struct SwsContext *converter =
        sws_getContext(frame->width, frame->height, (enum AVPixelFormat)frame->format, frame->width,
                       frame->height, format, KR_EXACT_CONVERSION, NULL, NULL, NULL);
    if (!converter) {
        return false;
    }
    const int *matrix = sws_getCoefficients(SWS_CS_ITU601);
    bool is_full_range = codec != AV_CODEC_ID_WEBP; // lossy WebP is a frame of VP8 video
    sws_setColorspaceDetails(converter, matrix, is_full_range, matrix, 1, 0, 1 << 16, 1 << 16);
    uint8_t *planes[4] = {pixels};
    const int strides[4] = {frame->width * (format == AV_PIX_FMT_RGBA ? 4 : 3)};
    sws_scale(converter, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height,
              planes, strides);
    sws_freeContext(converter);
    return true;
}

static void keep_alpha(const AVFrame *frame, enum AVCodecID codec, kr_picture *picture) {
    if (!(av_pix_fmt_desc_get((enum AVPixelFormat)frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA)) {
        return;
    }
    size_t count = kr_picture_pixel_count(picture);
    uint8_t *rgba = KR_NEW(uint8_t, 4 * count + SPARE_BYTES);
    bool converted = convert(frame, codec, AV_PIX_FMT_RGBA, rgba);
    bool is_opaque = true;
    bool is_clear = true;
    for (size_t i = 0; i < count; i++) {
        is_opaque &= rgba[4 * i + 3] == 255;
        is_clear &= rgba[4 * i + 3] == 0;
    }
    // Many programs write 32-bit TGA and BMP files with a fourth byte that means nothing.
    bool is_unused = is_clear && (codec == AV_CODEC_ID_TARGA || codec == AV_CODEC_ID_BMP);
    if (converted && !is_opaque && !is_unused) {
        kr_picture_add_alpha(picture);
        for (size_t i = 0; i < count; i++) {
            picture->alpha[i] = rgba[4 * i + 3];
        }
    }
    free(rgba);
}

static int decode_picture(kr_bytes bytes, kr_picture_header header, bool keeps_alpha,
                          kr_picture *picture) {
    AVFrame *frame = kr_require_memory(av_frame_alloc());
    int result = header.is_cut_off ? AVERROR_INVALIDDATA : decode_frame(bytes, header, frame);
    if (result >= 0) {
        *picture = kr_picture_create(frame->width, frame->height);
        if (!convert(frame, header.codec, AV_PIX_FMT_RGB24, picture->pixels)) {
            kr_picture_release(picture);
            result = AVERROR_PATCHWELCOME;
        } else if (keeps_alpha) {
            keep_alpha(frame, header.codec, picture);
        }
    }
    av_frame_free(&frame);
    return result;
}

static bool check_header(kr_picture_header header, size_t pixels_left, const char *path,
                         kr_place place, kr_log *log) {
    if (header.codec == AV_CODEC_ID_NONE) {
        kr_log_error(log, "bad-picture", place,
                     "'%s' is not a BMP, JPEG or PNG picture, nor a TGA or WebP one", path);
        return false;
    }
    if (header.width > KR_MAX_PICTURE_SIDE || header.height > KR_MAX_PICTURE_SIDE ||
        header.width * header.height > KR_MAX_PICTURE_PIXELS) {
        kr_log_error(log, "limit", place,
                     "'%s' is %lldx%lld, past the limit of %d a side and %d pixels", path,
                     (long long)header.width, (long long)header.height, KR_MAX_PICTURE_SIDE,
                     KR_MAX_PICTURE_PIXELS);
        return false;
    }
    if ((size_t)(header.width * header.height) > pixels_left) {
        kr_log_error(log, "limit", place,
                     "with '%s', the textures pass the limit of %d pixels in all", path,
                     KR_MAX_TEXTURE_PIXELS);
        return false;
    }
    return true;
}

static void report_failure(kr_picture_header header, int result, const char *path, kr_place place,
                           kr_log *log) {
    const char *kind = header.rare_kind;
    if (!kind && (result == AVERROR_PATCHWELCOME || result == AVERROR_DECODER_NOT_FOUND)) {
        kind = "a rare kind of picture";
    }
    if (kind && !header.is_cut_off) {
        kr_log_error(log, "unsupported-picture", place,
                     "'%s' is %s, which is not supported; save it as PNG", path, kind);
    } else {
        kr_log_error(log, "bad-picture", place, "the picture '%s' is damaged or cut off", path);
    }
}

static bool decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                   bool keeps_alpha, kr_log *log, kr_picture *picture) {
    *picture = (kr_picture){0};
    kr_picture_header header = kr_picture_header_read(bytes);
    if (!check_header(header, pixels_left, path, named_at, log) || !kr_libav_start(log)) {
        return false;
    }
    int result = decode_picture(bytes, header, keeps_alpha, picture);
    if (result < 0) {
        report_failure(header, result, path, named_at, log);
    }
    return result >= 0;
}

static bool load(const char *path, kr_place named_at, size_t pixels_left, bool keeps_alpha,
                 kr_log *log, kr_picture *picture) {
    *picture = (kr_picture){0};
    kr_bytes bytes;
    bool loaded = kr_file_read(path, named_at, log, &bytes) &&
                  decode(bytes, path, named_at, pixels_left, keeps_alpha, log, picture);
    free(bytes.data);
    return loaded;
}

bool kr_picture_decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                       kr_log *log, kr_picture *picture) {
    return decode(bytes, path, named_at, pixels_left, false, log, picture);
}

bool kr_picture_decode_with_alpha(kr_bytes bytes, const char *path, kr_place named_at,
                                  size_t pixels_left, kr_log *log, kr_picture *picture) {
    return decode(bytes, path, named_at, pixels_left, true, log, picture);
}

bool kr_picture_load(const char *path, kr_place named_at, size_t pixels_left, kr_log *log,
                     kr_picture *picture) {
    return load(path, named_at, pixels_left, false, log, picture);
}

bool kr_picture_load_with_alpha(const char *path, kr_place named_at, size_t pixels_left,
                                kr_log *log, kr_picture *picture) {
    return load(path, named_at, pixels_left, true, log, picture);
}
