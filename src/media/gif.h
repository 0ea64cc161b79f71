// GIF with one palette for the whole film, so that still pixels do not flicker. That is known only
// at the end, so the frames wait in a nameless file beside the output, not in memory.
#ifndef KR_MEDIA_GIF_H
#define KR_MEDIA_GIF_H

#include "media/video.h"

typedef struct kr_gif kr_gif;

// A zeroed one is empty.
typedef struct {
    struct AVFrame *pixels; // for the palette
    void *png;              // for the spool; NULL if libpng failed
    size_t png_size;
} kr_gif_frame;

// NULL with an error on failure.
kr_gif *kr_gif_open(const kr_video_request *request, kr_log *log);
void kr_gif_destroy(kr_gif *gif);

// Any number of threads may call it at once.
kr_gif_frame kr_gif_prepare(const kr_gif *gif, const kr_picture *picture);
void kr_gif_frame_release(kr_gif_frame *frame);

// These return 0, or one of libav's error codes.
int kr_gif_add(kr_gif *gif, kr_gif_frame *frame);
int kr_gif_write(kr_gif *gif, const char *path);

#endif
