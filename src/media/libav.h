// What the users of FFmpeg's libraries share.
#ifndef KR_MEDIA_LIBAV_H
#define KR_MEDIA_LIBAV_H

#include "base/log.h"
#include "base/shared_library.h"
#include "image/picture.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswscale/swscale.h>

// FFmpeg 7.1 replaced AVCodec's lists with a function.
#define KR_LIBAV_HAS_CONFIG_LISTS (LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100))
#if KR_LIBAV_HAS_CONFIG_LISTS
#define KR_LIBAV_NEWER_FUNCTIONS(F) F(avcodec_get_supported_config)
#else
#define KR_LIBAV_NEWER_FUNCTIONS(F)
#endif

// libavformat and libavcodec bring a hundred libraries with them, which take 35 ms to load. So they
// are loaded at their first use, and these functions are called through kr_libav.
// clang-format off
#define KR_LIBAV_FUNCTIONS(F) \
    F(av_find_best_stream) F(av_interleaved_write_frame) F(av_new_packet) F(av_packet_alloc) \
    F(av_packet_free) F(av_packet_make_writable) \
    F(av_packet_rescale_ts) F(av_packet_unref) F(av_read_frame) \
    F(av_write_trailer) F(avcodec_alloc_context3) F(avcodec_find_decoder) \
    F(avcodec_find_encoder) F(avcodec_find_encoder_by_name) F(avcodec_free_context) \
    F(avcodec_is_open) \
    F(avcodec_open2) F(avcodec_parameters_from_context) F(avcodec_parameters_to_context) \
    F(avcodec_receive_frame) F(avcodec_receive_packet) F(avcodec_send_frame) \
    F(avcodec_send_packet) F(avformat_alloc_output_context2) F(avformat_close_input) \
    F(avformat_find_stream_info) F(avformat_free_context) F(avformat_new_stream) \
    F(avformat_open_input) F(avformat_write_header) F(avio_closep) F(avio_open) \
    KR_LIBAV_NEWER_FUNCTIONS(F)
// clang-format on

typedef struct {
    KR_LIBAV_FUNCTIONS(KR_FUNCTION_POINTER)
} kr_libav_functions;

extern kr_libav_functions kr_libav;

// Call before using the libraries. It silences their own messages, since faults go to the log.
bool kr_libav_start(kr_log *log);

// The first error that libav described on this thread since kr_libav_forget_message, or else the
// meaning of `code`. The caller frees it.
char *kr_libav_explain(int code);
void kr_libav_forget_message(void);

// What an encoder takes, ending with AV_PIX_FMT_NONE; or NULL if it does not say.
const enum AVPixelFormat *kr_libav_pixel_formats(const AVCodec *codec);

// Full chroma resolution and exact rounding, with the same result on every CPU.
#define KR_EXACT_CONVERSION                                                                        \
    (SWS_BILINEAR | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP)

#endif
