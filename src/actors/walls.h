// Where a performer's padded box meets its walls.
#ifndef KR_ACTORS_WALLS_H
#define KR_ACTORS_WALLS_H

#include "anim/lanes.h"
#include "anim/rig.h"

// From the plan's world to the film's, as what the performer hangs on has moved by then.
kr_affine kr_performer_carriage(kr_performance source, double seconds);

// Sets the box in the plan of each performer that has walls.
void kr_walls_measure_boxes(const kr_rig *rig, kr_plan *plans);

bool kr_walls_touch(kr_performance source, kr_placement at, double seconds);

// The last time at which the strip is still clear, or INFINITY if it meets no wall. One that
// starts in a wall may leave it, but goes no deeper.
double kr_walls_find_contact(kr_performance source, const kr_strip *strip);

#endif
