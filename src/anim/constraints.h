// Looking, reaching, and following paths and the ground: changes to a pose in world space.
#ifndef KR_ANIM_CONSTRAINTS_H
#define KR_ANIM_CONSTRAINTS_H

#include "anim/rig_data.h"

// Applies `count` of the cast's bound constraints to `world`, which is by node. `chosen` has their
// indices, rising; NULL means the first `count`.
void kr_rig_constrain(const kr_rig *rig, const uint32_t *chosen, size_t count, double seconds,
                      kr_affine *world);

#endif
