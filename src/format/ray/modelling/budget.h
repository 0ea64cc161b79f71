// The limits on what a short text may grow to, through modules, repeats and outlines.
#ifndef KR_FORMAT_RAY_MODELLING_BUDGET_H
#define KR_FORMAT_RAY_MODELLING_BUDGET_H

#include "format/ray/modelling/state.h"

// These two count towards a limit. Past it they abandon the file, with an error, and return false.
// Work is measured in bytes of text read.
bool kr_ray_charge(kr_ray_parser *parser, double bytes);
bool kr_ray_count_shapes(kr_ray_parser *parser, size_t count);

// Reads on from another place, and charges for the text read since the last jump.
void kr_ray_jump(kr_ray_parser *parser, kr_place place);

#endif
