#include "media/still.h"

#include "base/staged_file.h"
#include "media/converter.h"

static void configure(AVCodecContext *encoder, kr_still_format format, const kr_picture *picture,
                      int quality) {
    encoder->width = picture->width;
    encoder->height = picture->height;
    encoder->time_base = (AVRational){1, 1};
    encoder->pix_fmt = AV_PIX_FMT_BGR24;
    encoder->color_range = AVCOL_RANGE_JPEG;
    encoder->flags |= AV_CODEC_FLAG_BITEXACT;
    if (format == KR_STILL_JPEG) {
        encoder->pix_fmt = AV_PIX_FMT_YUV444P;
        encoder->flags |= AV_CODEC_FLAG_QSCALE;
        encoder->qmin = 1; // the quantiser runs from 1 to 31, and quality 80 gives 2
        encoder->global_quality = (int)lround(pow(31, 1 - quality / 100.0)) * FF_QP2LAMBDA;
    }
}

static int send_picture(AVCodecContext *encoder, const kr_picture *picture) {
    kr_converter *converter = kr_converter_create(encoder, false, 0);
    if (!converter) {
        return AVERROR(EINVAL);
    }
    AVFrame *frame = kr_converter_run(converter, picture);
    int result = kr_libav.avcodec_send_frame(encoder, frame);
    av_frame_free(&frame);
    kr_converter_destroy(converter);
    return result < 0 ? result : kr_libav.avcodec_send_frame(encoder, NULL);
}

static int encode(kr_still_format format, const kr_picture *picture, int quality,
                  AVPacket *packet) {
    const AVCodec *codec = kr_libav.avcodec_find_encoder(format == KR_STILL_JPEG ? AV_CODEC_ID_MJPEG
                                                                                 : AV_CODEC_ID_BMP);
    if (!codec) {
        return AVERROR_ENCODER_NOT_FOUND;
    }
    AVCodecContext *encoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    configure(encoder, format, picture, quality);
    int result = kr_libav.avcodec_open2(encoder, codec, NULL);
    if (result >= 0) {
        result = send_picture(encoder, picture);
    }
    if (result >= 0) {
        result = kr_libav.avcodec_receive_packet(encoder, packet);
    }
    kr_libav.avcodec_free_context(&encoder);
    return result;
}

bool kr_still_save(const char *path, kr_still_format format, const kr_picture *picture,
                   const kr_still_settings *settings, kr_log *log) {
    if (format == KR_STILL_PNG) {
        size_t size = 0;
        const void *bytes =
            kr_png_encode(settings->png, picture, settings->backdrop, settings->stamp, &size);
        if (!bytes) {
            kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot write '%s': libpng failed", path);
        }
        return bytes && kr_staged_file_write(path, bytes, size, log);
    }
    if (!kr_libav_start(log)) {
        return false;
    }
    AVPacket *packet = kr_require_memory(kr_libav.av_packet_alloc());
    int result = encode(format, picture, settings->quality, packet);
    if (result < 0) {
        kr_log_error(log, "cannot-write", KR_NOWHERE, "cannot write '%s': %s", path,
                     av_err2str(result));
    }
    bool saved = result >= 0 && kr_staged_file_write(path, packet->data, (size_t)packet->size, log);
    kr_libav.av_packet_free(&packet);
    return saved;
}
