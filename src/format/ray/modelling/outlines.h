// A statement's numbers as points in the xy plane.
#ifndef KR_FORMAT_RAY_MODELLING_OUTLINES_H
#define KR_FORMAT_RAY_MODELLING_OUTLINES_H

#include "format/ray/modelling/state.h"

// Without repeats. The caller frees them.
kr_outline kr_ray_take_points(const kr_ray_parser *parser);
// Likewise, but counter-clockwise. The statement is faulty if they enclose no plain area.
kr_outline kr_ray_take_outline(kr_ray_parser *parser);

#endif
