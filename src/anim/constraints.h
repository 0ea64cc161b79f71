// Looking, reaching, and following paths and the ground: changes to a pose in world space.
#ifndef KR_ANIM_CONSTRAINTS_H
#define KR_ANIM_CONSTRAINTS_H

#include "anim/rig.h"

// Applies the cast's bound_constraints in order to `world`, which is by node.
void kr_rig_constrain(const kr_rig *rig, double seconds, kr_affine *world);

#endif
