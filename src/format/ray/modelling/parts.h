// Lit shapes. They are exact solids where that is possible, and else meshes.
#ifndef KR_FORMAT_RAY_MODELLING_PARTS_H
#define KR_FORMAT_RAY_MODELLING_PARTS_H

#include "format/ray/modelling/state.h"

enum { KR_READ_ROD, KR_READ_CAPSULE };

void kr_ray_read_plain_solid(kr_ray_parser *parser);
void kr_ray_read_rod(kr_ray_parser *parser);
void kr_ray_read_extrusion(kr_ray_parser *parser);
void kr_ray_read_lathe(kr_ray_parser *parser);

#endif
