// GIF with one palette for the whole film, so that still pixels do not flicker. That is known only
// at the end, so the frames wait in a nameless file beside the output, not in memory.
#ifndef KR_MEDIA_GIF_H
#define KR_MEDIA_GIF_H

#include "media/video.h"

typedef struct kr_gif kr_gif;

// NULL with an error on failure.
kr_gif *kr_gif_open(const kr_video_request *request, kr_log *log);
// These return 0, or one of libav's error codes.
int kr_gif_add(kr_gif *gif, const kr_picture *picture);
int kr_gif_write(kr_gif *gif, const char *path);
void kr_gif_destroy(kr_gif *gif);

#endif
