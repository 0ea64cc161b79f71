// Decodes a local sound file into the one form that is mixed.
#ifndef KR_MEDIA_SOUND_READER_H
#define KR_MEDIA_SOUND_READER_H

#include "base/log.h"

enum { KR_SAMPLE_RATE = 48000, KR_CHANNELS = 2 };

// One instant. Full scale is 1.
typedef struct {
    float left, right;
} kr_sound_sample;

// Gets the samples in order, with the position of the first. Returns whether it wants more.
typedef bool (*kr_sound_sink)(const kr_sound_sample *samples, size_t count, int64_t position,
                              void *context);

// Passes over tags, padding and the seams of joined files. Reports a file that is missing, holds no
// sound, or is damaged in the part that was wanted.
bool kr_sound_read(const char *path, kr_place named_at, kr_log *log, kr_sound_sink sink,
                   void *context);

#endif
