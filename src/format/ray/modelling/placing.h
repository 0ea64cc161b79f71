// Transforms in plain words, and putting shapes where those say.
#ifndef KR_FORMAT_RAY_MODELLING_PLACING_H
#define KR_FORMAT_RAY_MODELLING_PLACING_H

#include "format/ray/modelling/state.h"

void kr_ray_move_scope(kr_ray_parser *parser, kr_scope *scope, kr_affine map);
// As kr_ray_begin_shape, under the statement's clauses.
kr_scope kr_ray_begin_part(kr_ray_parser *parser);

// These two add to the prototype. The second takes over the surface.
void kr_ray_add_solid(kr_ray_parser *parser, const kr_scope *scope, kr_solid solid);
void kr_ray_add_surface(kr_ray_parser *parser, const kr_scope *scope, kr_surface *surface,
                        uint32_t material);

void kr_ray_read_translate(kr_ray_parser *parser);
void kr_ray_read_rotate(kr_ray_parser *parser);
void kr_ray_read_scale(kr_ray_parser *parser);
void kr_ray_read_identity(kr_ray_parser *parser);

#endif
