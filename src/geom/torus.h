// Where a line crosses the unit torus of solid.h.
#ifndef KR_GEOM_TORUS_H
#define KR_GEOM_TORUS_H

#include "geom/bounds.h"

// Fills `distances` in rising order and returns 0, 2 or 4.
int kr_torus_cross(double tube, kr_ray line, double distances[4]);

#endif
