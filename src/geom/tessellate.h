// The unit shapes of solid.h as triangles.
#ifndef KR_GEOM_TESSELLATE_H
#define KR_GEOM_TESSELLATE_H

#include "geom/mesh.h"
#include "geom/solid.h"

// `segments` go round the y axis. One mesh serves every torus: its positions lie on the unit
// ring, and a point of the surface is position * (1 - tube) + normal * tube.
kr_mesh kr_tessellate(kr_solid_kind kind, int segments);

#endif
