// A clip: evenly spaced matrices for named joints, as in a .key file.
#ifndef KR_MODEL_CLIP_H
#define KR_MODEL_CLIP_H

#include "base/source.h"
#include "math/affine.h"

enum { KR_NO_TRACK = -1 };

#define KR_DEFAULT_FADE 0.25

typedef struct {
    char *name;
    kr_place place;
} kr_track;

typedef struct {
    kr_place place;
    kr_track *tracks;
    size_t track_count;
    const kr_track **by_name; // sorted ignoring case, then in file order
    size_t key_count;         // of each track
    double duration;          // seconds
    bool is_timed;            // it plays once, over earlier clips, rather than looping from zero
    double start, fade_in, fade_out; // seconds, if so
    kr_affine *keys;                 // [key * track_count + track]
} kr_clip;

static inline const kr_affine *kr_clip_key(const kr_clip *clip, size_t track, size_t key) {
    return &clip->keys[key * clip->track_count + track];
}

// Fills `by_name`, once the tracks are complete.
void kr_clip_index_names(kr_clip *clip);
// The first track of that name, or KR_NO_TRACK.
int32_t kr_clip_find_track(const kr_clip *clip, const char *name, bool ignore_case);
// The track of exactly that name, or failing that in any letter case; or KR_NO_TRACK.
int32_t kr_clip_match_track(const kr_clip *clip, const char *name);
void kr_clip_release(kr_clip *clip);

#endif
