// Turns pictures into the frames that one encoder takes. Any number of threads may use it at once.
#ifndef KR_MEDIA_CONVERTER_H
#define KR_MEDIA_CONVERTER_H

#include "media/libav.h"

typedef struct kr_converter kr_converter;

// Copies the encoder's size, pixel format and colour tags. If `keeps_alpha`, pictures are parted
// from their backdrop, 0xRRGGBB. NULL if libswscale cannot write that pixel format.
kr_converter *kr_converter_create(const AVCodecContext *encoder, bool keeps_alpha,
                                  unsigned backdrop);
void kr_converter_destroy(kr_converter *converter);

// A picture that is smaller than the frame has its last column and row repeated. Free the frame
// with av_frame_free.
AVFrame *kr_converter_run(kr_converter *converter, const kr_picture *picture);

#endif
