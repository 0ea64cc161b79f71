// Fades between two motions that both move. A plain blend takes the shorter way round, so it would
// flip when the two pass half a turn apart. A fade keeps to the way that it began.
#ifndef KR_ANIM_FADE_H
#define KR_ANIM_FADE_H

#include "anim/sampler.h"

// From key `a` to key `b`, for the joint that is being posed. The fade has run for `age` seconds,
// and `identity` is any address that tells it from the joint's other fades.
kr_affine kr_sampler_fade(kr_sampler *sampler, const void *identity, double age, kr_affine a,
                          kr_affine b, double share);

#endif
