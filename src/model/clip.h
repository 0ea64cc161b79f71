// A clip: one named piece of motion, with a track for each joint that it moves. Its keys are either
// evenly spaced matrices, as in a .key file, or channels with their own times, as in glTF.
//
// A morph target's weight travels as the x translation of a joint of its own, so that layers, fades
// and actions serve it as they serve a bone.
#ifndef KR_MODEL_CLIP_H
#define KR_MODEL_CLIP_H

#include "base/name_index.h"
#include "base/source.h"
#include "math/quaternion.h"

enum { KR_NO_TRACK = -1 };

#define KR_DEFAULT_FADE 0.25

// The matrix is translation * rotation * scale.
typedef struct {
    kr_vec3 translation;
    kr_quat rotation;
    kr_vec3 scale;
} kr_trs;

#define KR_TRS_IDENTITY ((kr_trs){.rotation = {.w = 1}, .scale = {{1, 1, 1}}})

typedef enum {
    KR_CLIP_TRANSLATION, // x, y, z
    KR_CLIP_ROTATION,    // a quaternion's x, y, z, w
    KR_CLIP_SCALE,       // x, y, z
    KR_CLIP_WEIGHT,      // of one morph target
    KR_CLIP_PATHS
} kr_clip_path;

// As in glTF 2.0, appendix C. Linear rotations follow the shorter great arc.
typedef enum { KR_CLIP_LINEAR, KR_CLIP_STEP, KR_CLIP_CUBIC } kr_clip_interpolation;

// The keys of one property of one joint. It owns both arrays.
typedef struct {
    size_t key_count; // 0 if the clip leaves the property at rest
    kr_clip_interpolation interpolation;
    float *times;  // seconds; finite, and never falling
    float *values; // a cubic key has three in a row: in-tangent, value, out-tangent
} kr_clip_channel;

typedef struct {
    char *name;
    kr_place place;

    // Only in a clip of channels.
    kr_trs rest; // for the properties that have no keys
    kr_clip_channel channels[KR_CLIP_PATHS];
} kr_track;

typedef struct {
    char *name; // NULL for the one clip of a .key or BVH file
    kr_place place;
    kr_track *tracks;
    size_t track_count;
    kr_name_index by_name;
    double duration; // seconds
    bool is_timed;   // it plays once, over earlier clips, rather than looping from zero
    double start, fade_in, fade_out; // seconds, if so
    bool has_channels;               // rather than matrices

    size_t key_count; // of each track; in a clip of channels, of the longest channel
    kr_affine *keys;  // [key * track_count + track]; NULL in a clip of channels
} kr_clip;

kr_affine kr_trs_to_affine(kr_trs trs);

// How many numbers one value has.
static inline size_t kr_clip_path_width(kr_clip_path path) {
    static const size_t widths[KR_CLIP_PATHS] = {3, 4, 3, 1};
    return widths[path];
}

// Not for a clip of channels.
static inline const kr_affine *kr_clip_key(const kr_clip *clip, size_t track, size_t key) {
    return &clip->keys[key * clip->track_count + track];
}

// The joint's whole local matrix, from its channels. Outside their times, the nearest keys hold.
kr_affine kr_track_sample(const kr_track *track, double seconds);
// The track's matrix at time 0, in either kind of clip.
kr_affine kr_clip_first_pose(const kr_clip *clip, size_t track);

// Whether its keys differ. A clip of channels is taken to move all that it names.
bool kr_clip_track_moves(const kr_clip *clip, size_t track);
// Whether a channel clip's track ends in the pose that it starts in, to within what the eye misses.
bool kr_track_closes(const kr_track *track, double duration);
// Whether all of a channel clip's tracks close, but for the translation of one, which may travel.
bool kr_clip_is_cycle(const kr_clip *clip);

// Fills `by_name`, once the tracks are complete.
void kr_clip_index_names(kr_clip *clip);
// Likewise for a clip of channels, and sets `has_channels`, `key_count` and `duration`.
void kr_clip_finish_channels(kr_clip *clip);
// Gives `copy` its own copies of the rest pose and the channels of `track`.
void kr_track_copy_channels(const kr_track *track, kr_track *copy);

// The first track of that name, or KR_NO_TRACK.
int32_t kr_clip_find_track(const kr_clip *clip, const char *name, bool ignore_case);
// The track of exactly that name, or failing that in any letter case; or KR_NO_TRACK.
int32_t kr_clip_match_track(const kr_clip *clip, const char *name);
void kr_clip_release(kr_clip *clip);

#endif
