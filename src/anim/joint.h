// One joint's key at one time. From the bottom up, it is the joint's looping clip, key files with a
// #START, layers, lanes, the shot's own tracks, and its performer's place on the floor.
#ifndef KR_ANIM_JOINT_H
#define KR_ANIM_JOINT_H

#include "anim/sampler.h"

// Before any constraint.
kr_affine kr_sampler_sample(kr_sampler *sampler, uint32_t node, double seconds);

// Whether its own "visible" track hides it.
bool kr_joint_hides_itself(const kr_rig *rig, uint32_t node, double seconds);

#endif
