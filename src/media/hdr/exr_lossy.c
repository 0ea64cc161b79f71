#include "media/hdr/exr_lossy.h"

#include "base/memory.h"
#include "media/libav.h"

#include <string.h>

static bool decode(kr_bytes bytes, const kr_plane *plane, AVFrame *frame) {
    const AVCodec *codec = kr_libav.avcodec_find_decoder(AV_CODEC_ID_EXR);
    AVCodecContext *decoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    AVPacket *packet = kr_require_memory(kr_libav.av_packet_alloc());
    decoder->max_pixels = ((int64_t)plane->width + 64) * (plane->height + 64); // it rounds sizes up
    bool decoded = codec && kr_libav.av_new_packet(packet, (int)bytes.size) >= 0;
    if (decoded) {
        memcpy(packet->data, bytes.data, bytes.size);
        decoded = kr_libav.avcodec_open2(decoder, codec, NULL) >= 0 &&
                  kr_libav.avcodec_send_packet(decoder, packet) >= 0 &&
                  kr_libav.avcodec_receive_frame(decoder, frame) >= 0;
    }
    kr_libav.av_packet_free(&packet);
    kr_libav.avcodec_free_context(&decoder);
    return decoded;
}

static bool copy_planes(const AVFrame *frame, const kr_plane *plane) {
    static const int sources[4] = {2, 0, 1, 3}; // it has green, blue, red and alpha
    bool has_alpha = frame->format == AV_PIX_FMT_GBRAPF32;
    if (frame->width != plane->width || frame->height != plane->height ||
        (frame->format != AV_PIX_FMT_GBRPF32 && !has_alpha)) {
        return false;
    }
    for (int c = 0; c < (has_alpha ? plane->channels : 3); c++) {
        for (int y = 0; y < plane->height; y++) {
            const uint8_t *row =
                frame->data[sources[c]] + (ptrdiff_t)y * frame->linesize[sources[c]];
            for (int x = 0; x < plane->width; x++, row += sizeof(float)) {
                memcpy(&kr_plane_at(plane, x, y)[c], row, sizeof(float));
            }
        }
    }
    return true;
}

kr_hdr_result kr_exr_read_lossy(kr_bytes bytes, kr_hdr_reading *reading, const kr_plane *plane) {
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){0});
    AVFrame *frame = kr_require_memory(av_frame_alloc());
    bool read = kr_libav_start(&silent) && decode(bytes, plane, frame) && copy_planes(frame, plane);
    av_frame_free(&frame);
    kr_log_close(&silent);
    return read ? KR_HDR_READ
                : kr_hdr_refuse(reading, "is compressed as DWA, and libavcodec cannot read it; "
                                         "save it as ZIP or PIZ");
}
