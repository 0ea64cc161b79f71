// Root motion: splits an action's keys for a performer's top joint into travel over the floor,
// which adds up from pass to pass, and a pose on the spot.
#ifndef KR_ANIM_ROOT_MOTION_H
#define KR_ANIM_ROOT_MOTION_H

#include "anim/sampler.h"

// One performer playing one action.
typedef struct {
    kr_sampler *sampler;
    const kr_performer *performer;
    const kr_plan *plan;
    int32_t action; // KR_NONE where only the performer matters
} kr_performance;

static inline const kr_motion *kr_performance_motion(kr_performance p) {
    return &p.sampler->rig->script->cast.actions.items[p.action];
}

// Where a key of the top joint puts the performer. The heading is the key's twist about the
// upright, within half a turn of `near`. Upside down there is no such twist, so it is `near`.
kr_placement kr_plan_locate(const kr_plan *plan, kr_affine key, double near);
// The top joint's key, once the performer is carried from one placement to another.
kr_affine kr_plan_move_key(const kr_plan *plan, kr_placement from, kr_placement to, kr_affine key);

// The action's track for the top joint; KR_NO_TRACK unless its keys carry the performer.
int32_t kr_root_track(kr_performance p);

// The rest need the action's gait in the plan.

// The top joint's key, travel and all.
kr_affine kr_root_sample(kr_performance p, double phase);
// Where the performer is at `phase`, as seen from where it was at 0. A cycle goes on either way.
kr_placement kr_root_placement(kr_performance p, double phase);

// A model's walk often travels in its hips, below the top joint. This is how far the cycle moves
// that joint's key from its first pose to its last; or zero.
kr_vec3 kr_performance_drift(kr_performance p, kr_joint_track joint);
// Any joint's key, with the travel taken out.
kr_affine kr_performance_sample(kr_performance p, kr_joint_track joint, double phase);

#endif
