#include "media/libav.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>

#define LIBRARY "libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR)

kr_libav_functions kr_libav;
static kr_shared_library library;

static _Thread_local char first_message[200];

__attribute__((format(printf, 3, 0))) static void keep_error(KR_UNUSED void *source, int level,
                                                             const char *format, va_list values) {
    if (level <= AV_LOG_ERROR && first_message[0] == '\0') {
        (void)vsnprintf(first_message, sizeof first_message, format, values);
    }
}

static void load(void) {
    av_log_set_level(AV_LOG_QUIET);
    av_log_set_callback(keep_error);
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

char *kr_libav_explain(int code) {
    if (first_message[0] == '\0') {
        return kr_text_format("%s", av_err2str(code));
    }
    return kr_text_printable(first_message, strcspn(first_message, "\n"));
}

void kr_libav_forget_message(void) {
    first_message[0] = '\0';
}

const enum AVPixelFormat *kr_libav_pixel_formats(const AVCodec *codec) {
#if KR_LIBAV_HAS_CONFIG_LISTS
    const void *formats = NULL;
    kr_libav.avcodec_get_supported_config(NULL, codec, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats,
                                          NULL);
    return formats;
#else
    return codec->pix_fmts;
#endif
}
