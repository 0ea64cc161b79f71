// Root motion: parts an action's keys for a performer's own joint into a way over the floor, and
// what is left.
#ifndef KR_ANIM_GAIT_H
#define KR_ANIM_GAIT_H

#include "anim/motion.h"

typedef struct {
    kr_sampler *sampler;
    const kr_performer *performer;
    const kr_plan *plan;
    int32_t action;
} kr_gait_source;

// Where a key puts the performer. The heading is its twist about the upright; upside down there is
// none, so `near` stays.
kr_placement kr_plan_locate(const kr_plan *plan, kr_affine key, double near);

kr_gait kr_gait_measure(kr_gait_source source);

// The rest need the gait in the plan.

// Where the performer is at `phase`, as seen from where it was at 0. A cycle goes on either way.
kr_placement kr_gait_placement(kr_gait_source source, double phase);
// The key of its joint, as if it stayed where it rests.
kr_affine kr_gait_sample_in_place(kr_gait_source source, double phase);

#endif
