// What the users of FFmpeg's libraries share.
#ifndef KR_MEDIA_LIBAV_H
#define KR_MEDIA_LIBAV_H

#include "image/picture.h"

#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>

// Silences the libraries' own messages, since faults go to the log. Call before using them.
void kr_libav_start(void);

// Full chroma resolution and exact rounding, with the same result on every CPU.
#define KR_EXACT_CONVERSION                                                                        \
    (SWS_BILINEAR | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT | SWS_FULL_CHR_H_INP)

// Gives a frame that suits the encoder, and the converter that fills it from RGB pictures.
typedef struct {
    AVFrame *frame;
    struct SwsContext *converter;
} kr_libav_input;

// These return 0, or one of libav's error codes. Release the input even on failure.
int kr_libav_input_open(kr_libav_input *input, const AVCodecContext *encoder);
int kr_libav_input_fill(kr_libav_input *input, const kr_picture *picture);
void kr_libav_input_release(kr_libav_input *input);

#endif
