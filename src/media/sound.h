// The sounds of a film: which file plays when. All times are in seconds.
#ifndef KR_MEDIA_SOUND_H
#define KR_MEDIA_SOUND_H

#include "base/log.h"

enum {
    KR_MAX_SOUNDS = 1000000,         // in one film
    KR_MAX_SOUND_SECONDS = 12 * 3600 // of one file
};

typedef struct {
    const char *path;
    kr_place named_at; // for messages
    double start;      // in the film; below 0, the sound is already playing when the film starts
    double offset;     // into the file
    double length;     // the longest that it plays; 0 for no limit
    double volume;     // a factor: 1 plays the file as it is
    double fade_in;    // from `start`
    double fade_out;   // up to where the length, the file or the film ends, whichever is first
    bool loops;        // at its end, the file starts again from its very beginning
} kr_sound;

typedef struct {
    const kr_sound *items; // in any order. A file that several name is decoded once
    size_t count;
    double film_length; // of the whole film, even if a video shows only a part; 0 if not known
} kr_sound_list;

// Decodes a whole file, and gives its length. Reports a file that is missing, holds no sound or is
// damaged. Any thread may call it.
bool kr_sound_check(const char *path, kr_place named_at, kr_log *log, double *seconds);

#endif
