// Plays a layer or an action on one joint.
#ifndef KR_ANIM_MOTION_H
#define KR_ANIM_MOTION_H

#include "anim/rig.h"

// One thread's memory of the spans that it found last, since joint after joint asks for the same.
enum { KR_REMEMBERED_SPANS = 4 };

typedef struct {
    const kr_rig *rig;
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
