// Materials as the older formats state them: MTL, FBX, COLLADA and glTF 1.
#ifndef KR_IMPORT_PHONG_H
#define KR_IMPORT_PHONG_H

#include "model/material.h"

// The glTF extension in which the helper program sends such a material.
#define KR_PHONG_EXTENSION "KEYRENDER_materials_phong"

// Colours are as a screen shows them, and all but `shininess` are 0..1.
typedef struct {
    kr_vec3 diffuse, specular, emissive;
    double shininess;
    double opacity;
    bool is_mirror; // `specular` weighs a reflection too, and not just a highlight
} kr_phong;

// Sets the material's Phong terms and its alpha. Its maps must be in place.
void kr_phong_apply(const kr_phong *phong, kr_material *material);

#endif
