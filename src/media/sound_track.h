// A video's sound track, from a local file: cut where the film ends, or padded with silence.
#ifndef KR_MEDIA_SOUND_TRACK_H
#define KR_MEDIA_SOUND_TRACK_H

#include "base/log.h"
#include "media/container.h"

typedef struct kr_sound_track kr_sound_track;

// Adds a stream to the container, which it borrows. Destroy the sound even on failure.
kr_status kr_sound_track_open(const char *path, double start, const char *encoder,
                              AVFormatContext *container, kr_log *log, kr_sound_track **sound);
// Returns 0, or one of libav's error codes.
int kr_sound_track_write_until(kr_sound_track *sound, double seconds, bool is_end);
// That has been reported, if so.
bool kr_sound_track_is_damaged(const kr_sound_track *sound);
void kr_sound_track_destroy(kr_sound_track *sound);

#endif
