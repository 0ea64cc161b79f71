// Writes H.264 in MP4. The file appears under its name only when it is finished.
#ifndef KR_MEDIA_VIDEO_H
#define KR_MEDIA_VIDEO_H

#include "base/log.h"
#include "base/rate.h"
#include "image/picture.h"

typedef struct kr_video kr_video;

// NULL, with an error, if the encoder or the file is not to be had. It keeps the log.
kr_video *kr_video_open(const char *path, int width, int height, kr_rate rate, kr_log *log);

// In order, from one thread at a time.
bool kr_video_add(kr_video *video, const kr_picture *picture);
bool kr_video_finish(kr_video *video);

// An unfinished video leaves nothing behind.
void kr_video_destroy(kr_video *video);

#endif
