// Makes one material for each paint and colour that shapes use.
#ifndef KR_FORMAT_RAY_MODELLING_MATERIALS_H
#define KR_FORMAT_RAY_MODELLING_MATERIALS_H

#include "format/ray/modelling/state.h"

// A tiled surface repeats a checker of two squares.
typedef enum { KR_SHADE_LIT, KR_SHADE_TILED, KR_SHADE_UNLIT } kr_shading;

// The material for a shape in that style, marked with KR_MODELLED.
uint32_t kr_ray_shade(kr_ray_parser *parser, const kr_style *style, kr_shading shading);

// Adds the materials and textures to the prototype, after the numbered ones, and takes the marks
// off.
void kr_ray_finish_materials(kr_ray_parser *parser);

#endif
