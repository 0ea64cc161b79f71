#include "model/material_properties.h"

#include "base/memory.h"
#include "model/light_encoding.h"

#include <string.h>

#define MOST 1e9
#define ROW(name, field, shape, group, least, most, meaning)                                       \
    {                                                                                              \
        name, offsetof(kr_material, field), KR_MATERIAL_##shape, KR_MATERIAL_##group, least, most, \
            meaning                                                                                \
    }

// clang-format off
const kr_material_property kr_material_properties[] = {
    ROW("ambient", ambient, COLOUR, PHONG, 0, MOST, "the colour in ambient light"),
    ROW("diffuse", diffuse, COLOUR, PHONG, 0, MOST, "the colour in a lamp's light"),
    ROW("specular", specular, COLOUR, PHONG, 0, MOST, "the weight of highlights and mirroring"),
    ROW("emissive", emissive, COLOUR, PHONG, 0, MOST, "the colour with no light"),
    ROW("transparent", transparent, COLOUR, PHONG, 0, MOST, "the share of light let through"),
    ROW("shininess", shininess, NUMBER, PHONG, 0, MOST, "the exponent of highlights"),
    ROW("refraction", refraction, NUMBER, PHONG, 1e-3, 1e3, "the index of refraction"),
    ROW("base_colour", base_colour, LINEAR_COLOUR, PHYSICAL, 0, 1, "the surface's colour"),
    ROW("metalness", metalness, NUMBER, PHYSICAL, 0, 1, "1 for a metal, and 0 for anything else"),
    ROW("roughness", roughness, NUMBER, PHYSICAL, 0, 1, "from 0, polished, to 1, dull"),
    ROW("emission", emission, LINEAR_COLOUR, PHYSICAL, 0, 1e3, "the colour of the light given off"),
    ROW("emission_strength", emission_strength, NUMBER, PHYSICAL, 0, MOST,
        "multiplies the emission"),
    ROW("transmission", transmission, NUMBER, PHYSICAL, 0, 1, "1 for glass"),
    ROW("ior", ior, NUMBER, PHYSICAL, 1, 1e3, "the index of refraction"),
    ROW("thickness", thickness, NUMBER, PHYSICAL, 0, MOST,
        "how thick solid glass is; 0 for a thin wall, which does not bend light"),
    ROW("attenuation_colour", attenuation_colour, LINEAR_COLOUR, PHYSICAL, 0, 1,
        "what white light becomes inside glass, after the attenuation distance"),
    ROW("attenuation_distance", attenuation_distance, NUMBER, PHYSICAL, 0, MOST,
        "see attenuation_colour; 0 if nothing is absorbed"),
    ROW("specular_strength", specular_strength, NUMBER, PHYSICAL, 0, 1,
        "multiplies a non-metal's reflection"),
    ROW("specular_colour", specular_colour, LINEAR_COLOUR, PHYSICAL, 0, 1e3,
        "tints a non-metal's reflection"),
    ROW("clearcoat", clearcoat, NUMBER, PHYSICAL, 0, 1, "1 for a layer of varnish"),
    ROW("clearcoat_roughness", clearcoat_roughness, NUMBER, PHYSICAL, 0, 1,
        "the varnish's roughness"),
    ROW("alpha", alpha, NUMBER, COMMON, 0, 1, "from 0, absent, to 1, opaque"),
    ROW("noise", noise.size, NUMBER, COMMON, 0, MOST,
        "the size of a noise pattern's blotches; 0 for none"),
    ROW("noise_octaves", noise.octaves, NUMBER, COMMON, 1, 8, "the noise's layers of detail"),
    ROW("noise_tint", noise.tint, COLOUR, COMMON, 0, 1e3,
        "multiplies the colour where the noise peaks"),
};
// clang-format on

_Static_assert(KR_COUNT(kr_material_properties) == KR_MATERIAL_PROPERTY_COUNT,
               "a new row must be counted in the header");

const kr_material_property *kr_material_property_find(const char *name) {
    for (size_t i = 0; i < KR_MATERIAL_PROPERTY_COUNT; i++) {
        if (strcmp(kr_material_properties[i].name, name) == 0) {
            return &kr_material_properties[i];
        }
    }
    return NULL;
}

kr_vec3 kr_material_get(const kr_material *material, const kr_material_property *property) {
    const double *field = (const double *)((const char *)material + property->field);
    if (property->shape == KR_MATERIAL_NUMBER) {
        return kr_vec3_splat(*field);
    }
    kr_vec3 colour = kr_vec3_from_doubles(field);
    return property->shape == KR_MATERIAL_LINEAR_COLOUR ? kr_srgb_encode_colour(colour) : colour;
}

void kr_material_set(kr_material *material, const kr_material_property *property, kr_vec3 value) {
    double *field = (double *)((char *)material + property->field);
    int count = property->shape == KR_MATERIAL_NUMBER ? 1 : 3;
    for (int i = 0; i < count; i++) {
        double number = kr_clamp(value.at[i], property->least, property->most);
        field[i] = property->shape == KR_MATERIAL_LINEAR_COLOUR ? kr_srgb_decode(number) : number;
    }
    if (field == &material->alpha && *field < 1 && material->alpha_mode == KR_ALPHA_OPAQUE) {
        material->alpha_mode = KR_ALPHA_BLEND;
    }
}
