#include "media/libav.h"

#include "base/memory.h"

#include <pthread.h>

#define LIBRARY "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)

kr_libav_functions kr_libav;
static kr_shared_library library;

static void load(void) {
    av_log_set_level(AV_LOG_QUIET);
    library = kr_shared_library_open(LIBRARY, NULL); // it brings libavcodec
#define BIND(name) KR_BIND_FUNCTION(&library, kr_libav, name);
    KR_LIBAV_FUNCTIONS(BIND)
#undef BIND
}

bool kr_libav_start(kr_log *log) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (!kr_shared_library_is_whole(&library)) {
        kr_log_error(log, "not-installed", KR_NOWHERE,
                     "textures, video, sound, JPEG and BMP need %s; install libavformat%d (%s)",
                     LIBRARY, LIBAVFORMAT_VERSION_MAJOR, library.fault);
        return false;
    }
    return true;
}

int kr_libav_input_open(kr_libav_input *input, const AVCodecContext *encoder) {
    AVFrame *frame = input->frame = kr_require_memory(av_frame_alloc());
    frame->format = encoder->pix_fmt;
    frame->width = encoder->width;
    frame->height = encoder->height;
    frame->quality = encoder->global_quality;
    frame->color_range = encoder->color_range;
    frame->colorspace = encoder->colorspace;
    input->converter =
        sws_getContext(frame->width, frame->height, AV_PIX_FMT_RGB24, frame->width, frame->height,
                       encoder->pix_fmt, KR_EXACT_CONVERSION, NULL, NULL, NULL);
    if (!input->converter) {
        return AVERROR(EINVAL);
    }
    // swscale assumes BT.601 whatever the stream's tags say.
    const int *matrix =
        sws_getCoefficients(encoder->colorspace == AVCOL_SPC_BT709 ? SWS_CS_ITU709 : SWS_CS_ITU601);
    sws_setColorspaceDetails(input->converter, matrix, 1, matrix,
                             encoder->color_range == AVCOL_RANGE_JPEG, 0, 1 << 16, 1 << 16);
    return av_frame_get_buffer(frame, 0);
}

int kr_libav_input_fill(kr_libav_input *input, const kr_picture *picture) {
    int result = av_frame_make_writable(input->frame);
    if (result >= 0) {
        const uint8_t *planes[4] = {picture->pixels};
        const int strides[4] = {(int)kr_picture_row_bytes(picture)};
        result = sws_scale(input->converter, planes, strides, 0, picture->height,
                           input->frame->data, input->frame->linesize);
    }
    return result < 0 ? result : 0;
}

void kr_libav_input_release(kr_libav_input *input) {
    av_frame_free(&input->frame);
    sws_freeContext(input->converter);
    input->converter = NULL;
}
