// Samples a clip, a layer or an action for one joint. What comes back is the joint's key: its
// matrix within its node's offset.
#ifndef KR_ANIM_SAMPLER_H
#define KR_ANIM_SAMPLER_H

#include "anim/rig_data.h"

enum { KR_REMEMBERED_SPANS = 4 };

typedef struct kr_sampler kr_sampler;
typedef struct kr_fade_probe kr_fade_probe;

// One thread's. Only `rig` need be set to start with.
struct kr_sampler {
    const kr_rig *rig;

    // Of the joint that is being posed.
    uint32_t node;
    double seconds, clock; // the film's time, and that with the joint's offset
    kr_affine untracked;   // its key before the shot's tracks

    // A fade looks at its own past by posing the joint again, with a probe set.
    kr_affine (*pose_joint)(kr_sampler *sampler, uint32_t node, double seconds);
    kr_fade_probe *probe;

    // The spans that it found last, since joint after joint asks for the same.
    size_t next;
    struct {
        const kr_curve *curve;
        double seconds;
        kr_span span;
    } spans[KR_REMEMBERED_SPANS];
};

// A node, and the track that a clip or a motion has for it.
typedef struct {
    uint32_t node;
    int32_t track;
} kr_joint_track;

kr_affine kr_sampler_read_clip(kr_sampler *sampler, uint32_t clip, kr_joint_track joint,
                               kr_wrap wrap, double seconds);

// For a looping clip that plays `rate` laps a second, in a rig from kr_rig_for_frame: if the track
// jumps at the end of a lap, limits `*laps` to the frame's own lap, from 0 to 1, and returns true.
bool kr_sampler_hold_lap(const kr_sampler *sampler, uint32_t clip, int32_t track, double rate,
                         double *laps);

// `phase` runs from 0 to 1 through a pass, whichever way the motion is to play.
kr_affine kr_motion_sample(kr_sampler *sampler, const kr_motion *motion, kr_joint_track joint,
                           kr_wrap wrap, double phase);

static inline kr_wrap kr_motion_wrap(const kr_motion *motion) {
    return motion->is_cycle ? KR_WRAP_LOOP : KR_WRAP_CLAMP;
}

// The factor that blends one motion into another at that node. --factor is an exercise for key
// files; a model's joints and clips always turn along great arcs, so that no limb shrinks.
kr_factor kr_rig_fade_factor(const kr_rig *rig, uint32_t node);
// From key `a` to key `b`, in that factor. A share of 0 or 1 gives that end exactly.
kr_affine kr_rig_blend(const kr_rig *rig, uint32_t node, kr_affine a, kr_affine b, double share);

// Puts the motion's `key` over the joint's key so far.
kr_affine kr_motion_apply(const kr_rig *rig, const kr_motion *motion, kr_joint_track joint,
                          kr_affine key, double weight, kr_affine under);

#endif
