// The values of a material that people set by name: in the modelling words, and in a shot's tracks.
#ifndef KR_MODEL_MATERIAL_PROPERTIES_H
#define KR_MODEL_MATERIAL_PROPERTIES_H

#include "model/material.h"

typedef enum {
    KR_MATERIAL_NUMBER,
    KR_MATERIAL_COLOUR,       // three numbers, or one for grey
    KR_MATERIAL_LINEAR_COLOUR // the same, written as a screen shows it but kept as light
} kr_material_shape;

typedef enum {
    KR_MATERIAL_PHONG,
    KR_MATERIAL_PHYSICAL, // after setting one, call kr_material_derive_phong
    KR_MATERIAL_COMMON
} kr_material_group;

typedef struct {
    const char *name;
    size_t field; // its offset in kr_material
    kr_material_shape shape;
    kr_material_group group;
    double least, most;
    const char *meaning;
} kr_material_property;

enum { KR_MATERIAL_PROPERTY_COUNT = 25 };

extern const kr_material_property kr_material_properties[];

// NULL if there is none.
const kr_material_property *kr_material_property_find(const char *name);

// Values are as people write them. A number is in all three components.
kr_vec3 kr_material_get(const kr_material *material, const kr_material_property *property);
// Clamps to the property's range. An alpha below 1 makes an opaque material blend.
void kr_material_set(kr_material *material, const kr_material_property *property, kr_vec3 value);

#endif
