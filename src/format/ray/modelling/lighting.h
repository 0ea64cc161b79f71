// The camera and the lights, in few numbers. The transforms in force place them.
#ifndef KR_FORMAT_RAY_MODELLING_LIGHTING_H
#define KR_FORMAT_RAY_MODELLING_LIGHTING_H

#include "format/ray/modelling/state.h"

void kr_ray_read_view(kr_ray_parser *parser);
void kr_ray_read_sun(kr_ray_parser *parser);
void kr_ray_read_lamp(kr_ray_parser *parser);
void kr_ray_read_studio(kr_ray_parser *parser);

#endif
