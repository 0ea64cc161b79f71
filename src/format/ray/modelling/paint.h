// A paint is a named material that takes a colour. The two together give a kr_material.
#ifndef KR_FORMAT_RAY_MODELLING_PAINT_H
#define KR_FORMAT_RAY_MODELLING_PAINT_H

#include "model/material_properties.h"
#include "scene/texture.h"

typedef struct kr_finish kr_finish;
typedef struct kr_paint kr_paint;

struct kr_paint {
    const char *name;
    kr_place place;
    const kr_finish *finish; // of the built-in paint that it started from
    kr_vec3 colour;
    kr_vec3 values[KR_MATERIAL_PROPERTY_COUNT];
    kr_checker checker;
    kr_map maps[KR_MAP_COUNT];
    int32_t picture; // the courses' kind of texture, or KR_NO_TEXTURE
    bool has_colour;
    bool is_set[KR_MATERIAL_PROPERTY_COUNT]; // which values its definition fixes, whatever the
                                             // colour
};

enum { KR_BUILT_IN_PAINTS = 7 };

// The first is the default.
const kr_paint *kr_built_in_paint(size_t index);

// The material has the paint's picture and maps, but no texture for its checker.
kr_material kr_paint_mix(const kr_paint *paint, kr_vec3 colour);
// For flat shapes, which show the colour whatever the light.
kr_material kr_paint_mix_unlit(const kr_paint *paint, kr_vec3 colour);

#endif
