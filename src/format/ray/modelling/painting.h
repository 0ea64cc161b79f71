// The words that define paints, and choose the paint and the colour of what follows.
#ifndef KR_FORMAT_RAY_MODELLING_PAINTING_H
#define KR_FORMAT_RAY_MODELLING_PAINTING_H

#include "format/ray/modelling/state.h"

void kr_ray_apply_paint_clauses(kr_ray_parser *parser, kr_style *style);

void kr_ray_read_definition(kr_ray_parser *parser);
void kr_ray_read_paint(kr_ray_parser *parser);
void kr_ray_read_paint_colour(kr_ray_parser *parser);

#endif
