// Where a performer's padded box meets its walls.
#ifndef KR_ACTORS_WALLS_H
#define KR_ACTORS_WALLS_H

#include "anim/takes.h"

// Sets the box in the plans of this actor's performers.
void kr_walls_measure_boxes(const kr_rig *rig, const kr_actor *actor, kr_plan *plans);

bool kr_walls_touch(kr_gait_source source, kr_placement at, double seconds);

// The last time at which the take is still clear, or INFINITY if it meets no wall. One that
// starts in a wall may leave it, but goes no deeper.
double kr_walls_find_contact(kr_gait_source source, const kr_take *take);

#endif
