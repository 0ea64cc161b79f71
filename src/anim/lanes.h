// Plays a performer's plan. The performance's action is not used.
#ifndef KR_ANIM_LANES_H
#define KR_ANIM_LANES_H

#include "anim/root_motion.h"

kr_placement kr_strip_placement(kr_performance source, const kr_strip *strip, double seconds);

// Puts every lane over the joint's key so far.
kr_affine kr_plan_apply(kr_performance source, uint32_t node, double seconds, kr_affine under);

// Carries the key of the performer's top joint to where the performer then is.
kr_affine kr_plan_place(kr_performance source, double seconds, kr_affine key);

#endif
