// Plays a layer or an action on one joint.
#ifndef KR_ANIM_MOTION_H
#define KR_ANIM_MOTION_H

#include "anim/rig.h"

enum { KR_REMEMBERED_SPANS = 4 };

typedef struct kr_fade_probe kr_fade_probe;

// One thread's means of sampling a joint.
typedef struct {
    const kr_rig *rig;
    uint32_t node;
    double seconds, clock; // the film's time, and that with the joint's offset
    kr_affine untracked;   // the joint's matrix before the shot's tracks
    kr_fade_probe *probe;  // see fade.c

    // The spans that it found last, since joint after joint asks for the same.
    size_t next;
    struct {
        const kr_curve *curve;
        double seconds;
        kr_span span;
    } spans[KR_REMEMBERED_SPANS];
} kr_sampler;

kr_affine kr_sampler_read_clip(kr_sampler *sampler, uint32_t clip, int32_t track, kr_wrap wrap,
                               double seconds);

// From `a` to `b`, in the rig's factor. A share of 0 or 1 gives that end exactly.
kr_affine kr_rig_blend(const kr_rig *rig, kr_affine a, kr_affine b, double share);

// fade.c. Likewise, for a fade that has run for `age` seconds and that `identity` tells from the
// joint's others. It keeps going the way round that it began, also once that is the long way.
kr_affine kr_sampler_fade(kr_sampler *sampler, const void *identity, double age, kr_affine a,
                          kr_affine b, double share);

// pose.c. The node's local matrix, before any constraint.
kr_affine kr_sampler_sample(kr_sampler *sampler, uint32_t node, double seconds);

// `phase` runs from 0 to 1 through a pass, whichever way the motion is to play.
kr_affine kr_motion_sample(kr_sampler *sampler, const kr_motion *motion, int32_t track,
                           kr_wrap wrap, double phase);

static inline kr_wrap kr_motion_wrap(const kr_motion *motion) {
    return motion->is_cycle ? KR_WRAP_LOOP : KR_WRAP_CLAMP;
}

// Puts the motion's `key` over the joint's matrix so far.
kr_affine kr_motion_apply(const kr_rig *rig, const kr_motion *motion, int32_t track, kr_affine key,
                          double weight, kr_affine under);

// Returns `under` itself while the layer is not playing.
kr_affine kr_layer_apply(kr_sampler *sampler, const kr_motion *layer, int32_t track, double seconds,
                         kr_affine under);

#endif
