#include "media/decode.h"

#include "base/limits.h"
#include "media/libav.h"

#include <libavutil/pixdesc.h>
#include <string.h>

typedef struct {
    enum AVCodecID codec;
    int64_t width, height;
} header;

static int64_t read_number(kr_bytes bytes, size_t offset, size_t size, bool big_endian) {
    uint32_t value = 0;
    for (size_t i = 0; i < size && offset + size <= bytes.size; i++) {
        value = value << 8 | (uint8_t)bytes.data[offset + (big_endian ? i : size - 1 - i)];
    }
    return llabs((int32_t)value); // a BMP stored from the top has a negative height
}

static header read_jpeg_header(kr_bytes bytes) {
    for (size_t at = 2; at + 4 < bytes.size;) {
        unsigned marker = (uint8_t)bytes.data[at + 1];
        if (bytes.data[at] != '\xFF' || marker == 0xFF) {
            at++;
        } else if ((marker & 0xF0U) == 0xC0 && marker != 0xC4 && marker != 0xC8 && marker != 0xCC) {
            return (header){AV_CODEC_ID_MJPEG, read_number(bytes, at + 7, 2, true),
                            read_number(bytes, at + 5, 2, true)};
        } else {
            at += 2 + (size_t)read_number(bytes, at + 2, 2, true);
        }
    }
    return (header){.codec = AV_CODEC_ID_MJPEG};
}

// The size is read here, so that a limit is refused by name and before any memory is taken.
static header read_header(kr_bytes bytes) {
    if (strncmp(bytes.data, "\x89PNG", 4) == 0) {
        return (header){AV_CODEC_ID_PNG, read_number(bytes, 16, 4, true),
                        read_number(bytes, 20, 4, true)};
    }
    if (strncmp(bytes.data, "BM", 2) == 0) {
        size_t size = read_number(bytes, 14, 4, false) == 12 ? 2 : 4; // OS/2's header is shorter
        return (header){AV_CODEC_ID_BMP, read_number(bytes, 18, size, false),
                        read_number(bytes, 18 + size, size, false)};
    }
    return strncmp(bytes.data, "\xFF\xD8", 2) == 0 ? read_jpeg_header(bytes)
                                                   : (header){.codec = AV_CODEC_ID_NONE};
}

// The JPEG decoder fills in a cut-off file without complaint.
static bool is_cut_off(kr_bytes bytes, header h) {
    if (h.codec != AV_CODEC_ID_MJPEG) {
        return false;
    }
    const char *end = bytes.data + bytes.size;
    const char *last_scan = bytes.data;
    // Whatever a camera appends, the first scan of full size is followed by an end marker.
    for (const char *at = bytes.data; (at = memmem(at, (size_t)(end - at), "\xFF\xDA\0", 3));
         at++) {
        last_scan = at;
    }
    return !memmem(last_scan, (size_t)(end - last_scan), "\xFF\xD9", 2);
}

static bool decode_frame(kr_bytes bytes, header h, AVFrame *frame) {
    const AVCodec *codec = kr_libav.avcodec_find_decoder(h.codec);
    AVCodecContext *decoder = kr_require_memory(kr_libav.avcodec_alloc_context3(codec));
    AVPacket *packet = kr_require_memory(kr_libav.av_packet_alloc());
    decoder->max_pixels = (h.width + 64) * (h.height + 64); // decoders round sizes up
    decoder->flags |= AV_CODEC_FLAG_BITEXACT;
    decoder->idct_algo = FF_IDCT_SIMPLE;
    bool decoded = codec && kr_libav.av_new_packet(packet, (int)bytes.size) >= 0;
    if (decoded) {
        memcpy(packet->data, bytes.data, bytes.size);
        decoded = kr_libav.avcodec_open2(decoder, codec, NULL) >= 0 &&
                  kr_libav.avcodec_send_packet(decoder, packet) >= 0 &&
                  kr_libav.avcodec_send_packet(decoder, NULL) >= 0 &&
                  kr_libav.avcodec_receive_frame(decoder, frame) >= 0;
    }
    kr_libav.av_packet_free(&packet);
    kr_libav.avcodec_free_context(&decoder);
    return decoded;
}

static bool convert_frame(const AVFrame *frame, kr_picture *picture) {
    struct SwsContext *converter =
        sws_getContext(frame->width, frame->height, (enum AVPixelFormat)frame->format, frame->width,
                       frame->height, AV_PIX_FMT_RGB24, KR_EXACT_CONVERSION, NULL, NULL, NULL);
    if (!converter) {
        return false;
    }
    const int *matrix = sws_getCoefficients(SWS_CS_ITU601);
    sws_setColorspaceDetails(converter, matrix, 1, matrix, 1, 0, 1 << 16, 1 << 16);
    *picture = kr_picture_create(frame->width, frame->height);
    uint8_t *planes[4] = {picture->pixels};
    const int strides[4] = {(int)kr_picture_row_bytes(picture)};
    sws_scale(converter, (const uint8_t *const *)frame->data, frame->linesize, 0, frame->height,
              planes, strides);
    sws_freeContext(converter);
    return true;
}

static bool check_header(header h, size_t pixels_left, const char *path, kr_place place,
                         kr_log *log) {
    if (h.codec == AV_CODEC_ID_NONE) {
        kr_log_error(log, "bad-picture", place, "'%s' is not a BMP, JPEG or PNG picture", path);
    } else if (h.width > KR_MAX_PICTURE_SIDE || h.height > KR_MAX_PICTURE_SIDE ||
               h.width * h.height > KR_MAX_PICTURE_PIXELS) {
        kr_log_error(log, "limit", place,
                     "'%s' is %lldx%lld, past the limit of %d a side and %d pixels", path,
                     (long long)h.width, (long long)h.height, KR_MAX_PICTURE_SIDE,
                     KR_MAX_PICTURE_PIXELS);
    } else if ((size_t)(h.width * h.height) > pixels_left) {
        kr_log_error(log, "limit", place,
                     "with '%s', the textures pass the limit of %d pixels in all", path,
                     KR_MAX_TEXTURE_PIXELS);
    } else {
        return true;
    }
    return false;
}

bool kr_picture_decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                       kr_log *log, kr_picture *picture) {
    *picture = (kr_picture){0};
    header h = read_header(bytes);
    if (check_header(h, pixels_left, path, named_at, log) && kr_libav_start(log)) {
        AVFrame *frame = kr_require_memory(av_frame_alloc());
        if (is_cut_off(bytes, h) || !decode_frame(bytes, h, frame) ||
            !convert_frame(frame, picture)) {
            kr_log_error(log, "bad-picture", named_at, "the picture '%s' is damaged or cut off",
                         path);
        }
        av_frame_free(&frame);
    }
    return picture->pixels != NULL;
}

bool kr_picture_load(const char *path, kr_place named_at, size_t pixels_left, kr_log *log,
                     kr_picture *picture) {
    *picture = (kr_picture){0};
    kr_bytes bytes;
    bool loaded = kr_file_read(path, named_at, log, &bytes) &&
                  kr_picture_decode(bytes, path, named_at, pixels_left, log, picture);
    free(bytes.data);
    return loaded;
}
