// #text: letters in a font's outlines, flat or drawn out in depth.
#ifndef KR_FORMAT_RAY_MODELLING_TEXT_H
#define KR_FORMAT_RAY_MODELLING_TEXT_H

#include "format/ray/modelling/state.h"

void kr_ray_read_text(kr_ray_parser *parser);

#endif
