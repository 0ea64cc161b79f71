// Plays a performer's plan.
#ifndef KR_ANIM_TAKES_H
#define KR_ANIM_TAKES_H

#include "anim/gait.h"

// In its action. Past its end a take stands still, unless it `runs_on`.
double kr_take_phase(const kr_take *take, double seconds, bool runs_on);
// The source's action is not used.
kr_placement kr_take_placement(kr_gait_source source, const kr_take *take, double seconds);

// How far the performer has gone by then.
double kr_plan_distance(const kr_plan *plan, double seconds);

// Seconds since the action last began, or `otherwise` if it has yet to.
double kr_takes_age(const kr_takes *takes, int32_t action, double seconds, double otherwise);

// Puts every lane over the joint's matrix so far.
kr_affine kr_plan_apply(kr_gait_source source, uint32_t node, double seconds, kr_affine under);
// From the plan's world to the film's, as what the performer hangs on has moved by then.
kr_affine kr_plan_carriage(kr_gait_source source, double seconds);

// Carries the key of the performer's own joint to where the performer then is.
kr_affine kr_plan_place(kr_gait_source source, double seconds, kr_affine key);

#endif
