// Plays a layer on the joint that a sampler is posing.
#ifndef KR_ANIM_LAYER_H
#define KR_ANIM_LAYER_H

#include "anim/sampler.h"

// Puts the layer's track over the joint's key so far, which is returned while it is not playing.
kr_affine kr_layer_apply(kr_sampler *sampler, const kr_motion *layer, int32_t track, double seconds,
                         kr_affine under);

#endif
