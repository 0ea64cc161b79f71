// Writes videos. A file appears under its name only when it is finished.
#ifndef KR_MEDIA_VIDEO_H
#define KR_MEDIA_VIDEO_H

#include "base/log.h"
#include "base/rate.h"
#include "image/picture.h"

typedef enum {
    KR_VIDEO_MP4,
    KR_VIDEO_MOV,
    KR_VIDEO_MKV,
    KR_VIDEO_WEBM,
    KR_VIDEO_GIF,
    KR_VIDEO_Y4M
} kr_video_format;

typedef struct {
    const char *path; // "-" for standard output
    kr_video_format format;
    int width, height;
    kr_rate rate;
    // The rest is not for GIF and Y4M.
    int quality; // 0..100
    bool hurried;
    const char *encoder;        // libav's name; NULL for the format's usual one
    const char *const *options; // "name=value", for the encoder
    size_t option_count;
    const char *audio_path; // may be NULL
    double audio_start;     // seconds into it
} kr_video_request;

typedef struct kr_video kr_video;

// Refuses what could not be finished. It keeps the log. Destroy the video even on failure.
kr_status kr_video_open(const kr_video_request *request, kr_log *log, kr_video **video);

// In order, from one thread at a time.
bool kr_video_add(kr_video *video, const kr_picture *picture);
bool kr_video_finish(kr_video *video);

// An unfinished video leaves nothing behind.
void kr_video_destroy(kr_video *video);

static inline bool kr_video_holds_sound(kr_video_format format) {
    return format != KR_VIDEO_GIF && format != KR_VIDEO_Y4M;
}

// Whether that is why it failed.
bool kr_video_has_damaged_sound(const kr_video *video);

#endif
