// Writes videos. A file appears under its name only when it is finished.
#ifndef KR_MEDIA_VIDEO_H
#define KR_MEDIA_VIDEO_H

#include "base/log.h"
#include "base/rate.h"
#include "image/picture.h"
#include "media/sound.h"

typedef enum {
    KR_VIDEO_MP4,
    KR_VIDEO_MOV,
    KR_VIDEO_MKV,
    KR_VIDEO_WEBM,
    KR_VIDEO_GIF,
    KR_VIDEO_Y4M,
    KR_VIDEO_WEBP,
    KR_VIDEO_APNG
} kr_video_format;

typedef struct {
    const char *path; // "-" for standard output
    kr_video_format format;
    int width, height;
    kr_rate rate;
    bool alpha;        // keeps the pictures' alpha, if kr_video_holds_alpha
    unsigned backdrop; // 0xRRGGBB: what the colours of a picture with alpha include
    int quality;       // 0..100
    bool hurried;
    // The rest is for MP4, MOV, MKV and WebM.
    const char *encoder;        // libav's name; NULL for the format's usual one
    const char *const *options; // "name=value", for the encoder
    size_t option_count;
    kr_sound_list sounds;
    const char *audio_path; // one more sound, played as it is from the film's start; may be NULL
    double audio_start;     // the time in the film of the video's first frame, in seconds
} kr_video_request;

typedef struct kr_video kr_video;

// Refuses what could not be finished, damaged sound included. It keeps the log, and nothing of the
// request. Destroy the video even on failure.
kr_status kr_video_open(const kr_video_request *request, kr_log *log, kr_video **video);

// A picture that is ready for one video's encoder.
typedef struct kr_video_frame kr_video_frame;

// Does the work that needs no order, such as converting colours. Any number of threads may call it
// at once, also while another adds frames. It keeps nothing of the picture. Never NULL.
kr_video_frame *kr_video_prepare(kr_video *video, const kr_picture *picture);
// For a frame that will not be added. It may be NULL.
void kr_video_frame_destroy(kr_video_frame *frame);

// In order, from one thread at a time. The first destroys the frame, and the second does both
// steps.
bool kr_video_add_prepared(kr_video *video, kr_video_frame *frame);
bool kr_video_add(kr_video *video, const kr_picture *picture);
bool kr_video_finish(kr_video *video);

// An unfinished video leaves nothing behind.
void kr_video_destroy(kr_video *video);

// The other formats have one encoder each, and no options.
static inline bool kr_video_takes_encoder(kr_video_format format) {
    return format == KR_VIDEO_MP4 || format == KR_VIDEO_MOV || format == KR_VIDEO_MKV ||
           format == KR_VIDEO_WEBM;
}

static inline bool kr_video_holds_sound(kr_video_format format) {
    return kr_video_takes_encoder(format);
}

// With its usual encoder. kr_video_open notes it if a chosen encoder drops the alpha.
static inline bool kr_video_holds_alpha(kr_video_format format) {
    return format != KR_VIDEO_MP4 && format != KR_VIDEO_MKV && format != KR_VIDEO_Y4M;
}

#endif
