// Works out the performers' plans from the cues. What is planned up to a time depends on no later
// cue, so a live film and its replay agree.
#ifndef KR_ANIM_DIRECT_H
#define KR_ANIM_DIRECT_H

#include "anim/rig.h"
#include "base/log.h"

// plan.c. Gives the rig its plans, with no takes yet.
void kr_plans_create(kr_rig *rig);
void kr_plans_destroy(kr_plan *plans, const kr_cast *cast);
void kr_plan_clear(kr_plan *plan, const kr_cast *cast);
// Reports walls and grounds that pass the limit, and warns of actors that start in a wall.
bool kr_rig_check_surfaces(const kr_rig *rig, kr_log *log);

// Plans afresh. What loops goes on until `horizon`, or the last cue if that is later. `*end` is
// when the last action has ended and faded.
bool kr_rig_direct(kr_rig *rig, double horizon, kr_log *log, double *end);

#endif
