#include "model/material.h"

#include "model/light_encoding.h"

// Phong's specular term is also a mirror's weight, so a highlight on a non-metal must stay faint.
#define MOST_SHINE 0.12
// A smooth metal keeps half its colour as diffuse, or it would be black with nothing to reflect.
#define MOST_MIRRORING 0.5

kr_map kr_map_make(int32_t texture) {
    return (kr_map){
        .is_used = true, .texture = texture, .transform = {{1, 0, 0}, {0, 1, 0}}, .strength = 1};
}

kr_material kr_material_default(void) {
    kr_vec3 white = kr_vec3_splat(1);
    return (kr_material){.shininess = 1,
                         .refraction = 1,
                         .texture = KR_NO_TEXTURE,
                         .base_colour = white,
                         .roughness = 1,
                         .emission_strength = 1,
                         .ior = 1.5,
                         .attenuation_colour = white,
                         .specular_strength = 1,
                         .specular_colour = white,
                         .alpha = 1,
                         .alpha_cutoff = 0.5,
                         .noise = {.octaves = 4, .tint = kr_vec3_splat(0.5)}};
}

// The light that is left after one surface. A solid has two, so each takes half the thickness.
static kr_vec3 glass_tint(const kr_material *material) {
    kr_vec3 tint = material->base_colour;
    if (material->thickness <= 0) {
        return tint;
    }
    double distance = material->attenuation_distance;
    double lengths = distance > 0 ? material->thickness / distance : 0;
    for (int c = 0; c < 3; c++) {
        tint.at[c] = sqrt(tint.at[c] * pow(material->attenuation_colour.at[c], lengths));
    }
    return tint;
}

void kr_material_derive_phong(kr_material *material) {
    kr_material *m = material;
    kr_vec3 colour = kr_srgb_encode_colour(m->base_colour);
    double smoothness = 1 - m->roughness;
    double coat = m->clearcoat * (1 - m->clearcoat_roughness);
    double mirroring = MOST_MIRRORING * m->metalness * smoothness;
    double clear = m->transmission * (1 - m->metalness);
    double polish = kr_max(smoothness, coat);

    m->is_physical = true;
    m->emissive = kr_srgb_encode_colour(kr_vec3_scale(m->emission, m->emission_strength));
    m->ambient = m->diffuse = kr_vec3_scale(colour, (1 - mirroring) * (1 - clear));
    for (int c = 0; c < 3; c++) {
        double shine = smoothness * m->specular_strength * kr_min(1, m->specular_colour.at[c]);
        m->specular.at[c] = MOST_SHINE * kr_max(shine, coat) + mirroring * colour.at[c];
    }
    m->shininess = 10 + 200 * polish * polish;
    m->transparent = kr_vec3_scale(kr_srgb_encode_colour(glass_tint(m)), clear);
    m->refraction = m->thickness > 0 && m->ior > 0 ? m->ior : 1;
    if (m->is_unlit) {
        m->ambient = m->diffuse = colour;
        m->emissive = m->specular = m->transparent = kr_vec3_splat(0);
    }
}

size_t kr_material_textures(kr_material *material, int32_t *indices[KR_MOST_MATERIAL_TEXTURES]) {
    size_t count = 0;
    if (material->texture != KR_NO_TEXTURE) {
        indices[count++] = &material->texture;
    }
    for (int i = 0; i < KR_MAP_COUNT; i++) {
        if (material->maps[i].is_used) {
            indices[count++] = &material->maps[i].texture;
        }
    }
    return count;
}
