// What a surface is made of. Colours are red, green and blue, nominally 0..1.
#ifndef KR_MODEL_MATERIAL_H
#define KR_MODEL_MATERIAL_H

#include "math/vector.h"

#include <stdint.h>

enum { KR_NO_TEXTURE = -1 };

typedef struct {
    kr_vec3 emissive, ambient, diffuse;
    kr_vec3 specular;    // weighs both the highlight and the mirror ray
    kr_vec3 transparent; // weighs the refracted ray, and light that passes through
    double shininess;
    double refraction; // the index of refraction, above 0
    int32_t texture;
} kr_material;

static inline bool kr_material_is_glass(const kr_material *material) {
    kr_vec3 t = material->transparent;
    return t.x > 0 || t.y > 0 || t.z > 0;
}

// What the material shows with no light but the scene's ambient.
static inline kr_vec3 kr_material_glow(const kr_material *material, kr_vec3 ambient) {
    kr_vec3 own = material->ambient;
    return kr_vec3_add(material->emissive,
                       kr_vec3_make(own.x * ambient.x, own.y * ambient.y, own.z * ambient.z));
}

#endif
