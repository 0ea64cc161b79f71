// The sounds that a shot or a sequence lists, and their times once its events are known.
#ifndef KR_SHOT_SOUNDS_H
#define KR_SHOT_SOUNDS_H

#include "shot/events.h"

#include <math.h>

enum { KR_MAX_TIMED_SOUNDS = 100000 }; // of one shot, counting each time that a trigger fires

// One playing of one file.
typedef struct {
    char *path;
    kr_place place;           // where the file is named
    double start;             // seconds; below 0, the file's opening is not heard
    double duration;          // seconds at most; INFINITY for the whole file, or a loop to the end
    double volume;            // multiplies the samples
    double fade_in, fade_out; // seconds
    bool loops;

    // A sequence sets these, when it trims a shot.
    double offset;   // seconds of the file that are skipped
    double cut_fade; // seconds over which it fades, if its duration cuts it short
} kr_timed_sound;

typedef KR_ARRAY(kr_timed_sound) kr_timed_sounds;

// The whole file, as it is, from time 0.
static inline kr_timed_sound kr_timed_sound_default(char *path) {
    return (kr_timed_sound){.path = path, .duration = INFINITY, .volume = 1};
}

// An entry of a "sound" list. It owns its path and its trigger.
typedef struct {
    kr_timed_sound sound;
    kr_trigger trigger; // if it is set, it gives the start, and a loop ends with its event
} kr_sound_cue;

typedef KR_ARRAY(kr_sound_cue) kr_sound_cues;

void kr_sound_cue_release(kr_sound_cue *cue);
void kr_sound_cues_release(kr_sound_cues *cues);

// Adds each playing to `sounds`, whose paths still belong to the cues. False past the limit.
bool kr_sound_cues_expand(const kr_sound_cues *cues, const kr_events *events, kr_log *log,
                          kr_timed_sounds *sounds);

#endif
