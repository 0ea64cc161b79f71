// Works out the performers' plans from the cues. What is planned up to a time depends on no later
// cue, so a live film and its replay agree.
#ifndef KR_ACTORS_PLANNER_H
#define KR_ACTORS_PLANNER_H

#include "anim/rig.h"
#include "base/log.h"

// start.c. Gives the rig its plans, in which each performer stands at its start.
void kr_rig_place_actors(kr_rig *rig);
// Reports walls and grounds that pass the limit, and warns of actors that start in a wall.
bool kr_rig_check_surfaces(const kr_rig *rig, kr_log *log);

// Plans afresh. What loops goes on until `horizon`, or the last cue if that is later. `*end` is
// when the last action has ended and faded.
bool kr_rig_plan(kr_rig *rig, const kr_cues *cues, double horizon, kr_log *log, double *end);

#endif
