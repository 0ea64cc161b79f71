// Meshes and solids as surfaces of doubles, under a map.
#ifndef KR_EXPORT_MESHING_H
#define KR_EXPORT_MESHING_H

#include "geom/solid.h"
#include "geom/surface.h"
#include "model/material.h"

// Round a curved solid. Its outline strays by 0.12% of the radius.
enum { KR_EXPORT_SEGMENTS = 64, KR_EXPORT_TORUS_SEGMENTS = 48 };

// Every vertex gets a normal, and texture coordinates that need no map's transform. `materials`
// are those that the triangles name. The caller releases the surface.
kr_surface kr_export_mesh_surface(const kr_mesh *mesh, const kr_affine *frame,
                                  const kr_material *materials);
kr_surface kr_export_solid_surface(const kr_solid *solid);
// Likewise, but facing inwards.
kr_surface kr_export_room_surface(const kr_solid *solid);

#endif
