// A video's sound track: the film's sounds, cut where the video ends or padded with silence.
#ifndef KR_MEDIA_SOUND_TRACK_H
#define KR_MEDIA_SOUND_TRACK_H

#include "media/container.h"
#include "media/video.h"

typedef struct kr_sound_track kr_sound_track;

// Adds a stream to the container, which it borrows. Destroy the track even on failure.
kr_status kr_sound_track_open(const kr_video_request *request, const char *encoder,
                              AVFormatContext *container, kr_log *log, kr_sound_track **track);
// `seconds` is from the video's start. Returns 0, or one of libav's error codes.
int kr_sound_track_write_until(kr_sound_track *track, double seconds, bool is_end);
void kr_sound_track_destroy(kr_sound_track *track);

#endif
