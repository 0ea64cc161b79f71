// Flat, unlit shapes. Each has two faces, a little further apart than those of the shape before,
// so that it covers that one from either side.
#ifndef KR_FORMAT_RAY_MODELLING_FLATS_H
#define KR_FORMAT_RAY_MODELLING_FLATS_H

#include "format/ray/modelling/state.h"

enum { KR_READ_STROKE, KR_READ_POLYGON, KR_READ_ELLIPSE };

void kr_ray_read_flat(kr_ray_parser *parser);
void kr_ray_read_line_width(kr_ray_parser *parser);
void kr_ray_read_layer_gap(kr_ray_parser *parser);

// Takes over a surface that lies in the xy plane and faces +z.
void kr_ray_add_flat(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface);
// Parts the faces, once the size of the scene is known.
void kr_ray_finish_flats(kr_ray_parser *parser);

#endif
