// Moves a mass to the end of an interval, bouncing and sliding on what it meets. Each obstacle is
// swept in its own space, so neither a fast mass nor a fast shape can pass through the other.
#ifndef KR_SIM_COLLIDE_H
#define KR_SIM_COLLIDE_H

#include "sim/forces.h"
#include "sim/state.h"

// The flight is the last part of the interval, or all of it.
void kr_particle_move(kr_interval *interval, kr_flight flight, kr_vec3 acceleration, double radius,
                      kr_particle *particle);

// Whether the floor or an obstacle lies within `depth` below the point, as the interval starts.
// What hangs on `own` or holds it does not count.
bool kr_interval_finds_ground(kr_interval *interval, kr_vec3 point, double depth, uint32_t own);

#endif
