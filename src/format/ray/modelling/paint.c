#include "format/ray/modelling/paint.h"

#include "model/light_encoding.h"

#include <string.h>

// How a built-in paint looks.
struct kr_finish {
    // Phong's terms, for `ray` and `gl`. All but `shine` and the last two multiply the colour.
    double body, shine, tinted_shine, clear, glow, shininess, refraction;
    // For `path`.
    double metalness, roughness, specular_strength, transmission, thickness;
};

#define PAINT(word, ...)                                                                           \
    { .name = (word), .finish = &(const kr_finish){__VA_ARGS__}, .picture = KR_NO_TEXTURE }

// Plastic reflects less than real plastic does, whose colours turn pale under a bright, even sky.
// clang-format off
static const kr_paint built_in[KR_BUILT_IN_PAINTS] = {
    //                   body  shine tint clear glow exp  index  metal rough spec trans thick
    PAINT("matte",       1,    0,    0,   0,    0,   40,  1,     0,    1,    0,   0,    0),
    PAINT("plastic",     0.95, 0.12, 0,   0,    0,   40,  1,     0,    0.3,  0.4, 0,    0),
    PAINT("metal",       0.5,  0.05, 0.5, 0,    0,   30,  1,     1,    0.3,  1,   0,    0),
    PAINT("mirror",      0.04, 0,    1,   0,    0,   400, 1,     1,    0,    1,   0,    0),
    PAINT("glass",       0.02, 0.1,  0,   1,    0,   200, 1.5,   0,    0,    1,   1,    1),
    PAINT("translucent", 0.35, 0.1,  0,   0.7,  0,   60,  1,     0,    0,    1,   0.7,  0),
    PAINT("glow",        0,    0,    0,   0,    1,   40,  1,     0,    1,    0,   0,    0),
};
// clang-format on

const kr_paint *kr_built_in_paint(size_t index) {
    return &built_in[index];
}

static kr_material mix_finish(const kr_finish *finish, kr_vec3 colour) {
    kr_material material = kr_material_default();
    material.ambient = material.diffuse = kr_vec3_scale(colour, finish->body);
    material.specular =
        kr_vec3_add_scaled(kr_vec3_splat(finish->shine), colour, finish->tinted_shine);
    material.transparent = kr_vec3_scale(colour, finish->clear);
    material.emissive = kr_vec3_scale(colour, finish->glow);
    material.shininess = finish->shininess;
    material.refraction = finish->refraction;

    material.is_physical = true;
    kr_vec3 light = kr_srgb_decode_colour(colour);
    for (int c = 0; c < 3; c++) {
        material.base_colour.at[c] = kr_min(1, light.at[c]) * (1 - finish->glow);
    }
    material.emission = kr_vec3_scale(light, finish->glow);
    material.metalness = finish->metalness;
    material.roughness = finish->roughness;
    material.specular_strength = finish->specular_strength;
    material.transmission = finish->transmission;
    material.thickness = finish->thickness;
    return material;
}

// Returns whether the paint sets any.
static bool set_group(kr_material *material, const kr_paint *paint, kr_material_group group) {
    bool any = false;
    for (size_t i = 0; i < KR_MATERIAL_PROPERTY_COUNT; i++) {
        if (paint->is_set[i] && kr_material_properties[i].group == group) {
            kr_material_set(material, &kr_material_properties[i], paint->values[i]);
            any = true;
        }
    }
    return any;
}

static bool sets(const kr_paint *paint, const char *name) {
    return paint->is_set[kr_material_property_find(name) - kr_material_properties];
}

// For a paint that sets Phong's terms and no physical value.
static void follow_phong(kr_material *material, const kr_paint *paint) {
    if (sets(paint, "emissive")) {
        material->emission = kr_srgb_decode_colour(material->emissive);
    }
    if (sets(paint, "shininess")) {
        // Walter et al., "Microfacet Models for Refraction through Rough Surfaces", 2007, 5.2.
        double roughness = pow(2 / (material->shininess + 2), 0.25);
        material->roughness = material->transmission > 0 ? material->roughness : roughness;
    }
    if (sets(paint, "refraction") && material->refraction > 1) {
        material->ior = material->refraction;
    }
    if (sets(paint, "refraction")) {
        material->thickness = material->refraction > 1;
    }
    // The path tracer has its own reading of these three.
    material->is_physical =
        !sets(paint, "diffuse") && !sets(paint, "specular") && !sets(paint, "transparent");
}

static void add_patterns(kr_material *material, const kr_paint *paint) {
    material->texture = paint->picture;
    memcpy(material->maps, paint->maps, sizeof material->maps);
    if (material->maps[KR_MAP_OPACITY].is_used) {
        material->alpha_mode = KR_ALPHA_BLEND;
    }
    set_group(material, paint, KR_MATERIAL_COMMON);
}

kr_material kr_paint_mix(const kr_paint *paint, kr_vec3 colour) {
    kr_material material = mix_finish(paint->finish, colour);
    if (sets(paint, "roughness") || sets(paint, "metalness")) {
        material.specular_strength = 1; // even from `matte`, which has no shine
    }
    bool is_physical = set_group(&material, paint, KR_MATERIAL_PHYSICAL);
    if (is_physical) {
        kr_material_derive_phong(&material);
    }
    if (set_group(&material, paint, KR_MATERIAL_PHONG) && !is_physical) {
        follow_phong(&material, paint);
    }
    add_patterns(&material, paint);
    return material;
}

kr_material kr_paint_mix_unlit(const kr_paint *paint, kr_vec3 colour) {
    kr_material material = kr_material_default();
    material.emissive = colour;
    add_patterns(&material, paint);
    return material;
}
