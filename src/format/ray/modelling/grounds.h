// Floors and height fields.
#ifndef KR_FORMAT_RAY_MODELLING_GROUNDS_H
#define KR_FORMAT_RAY_MODELLING_GROUNDS_H

#include "format/ray/modelling/state.h"

void kr_ray_read_floor(kr_ray_parser *parser);
void kr_ray_read_height_field(kr_ray_parser *parser);

#endif
