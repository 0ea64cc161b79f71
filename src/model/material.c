#include "model/material.h"

#include "model/light_encoding.h"

// Near enough to sRGB for a share of light.
#define GAMMA 2.2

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

kr_vec3 kr_material_glass_tint(const kr_material *material) {
    kr_vec3 tint = material->base_colour;
    for (int c = 0; material->thickness > 0 && c < 3; c++) { // a solid's two surfaces share it
        tint.at[c] = sqrt(tint.at[c]);
    }
    return kr_srgb_encode_colour(tint);
}

kr_vec3 kr_material_volume_tint(const kr_material *material) {
    double distance = material->attenuation_distance;
    double lengths = distance > 0 ? material->thickness / distance : 0;
    kr_vec3 tint;
    for (int c = 0; c < 3; c++) {
        tint.at[c] = pow(material->attenuation_colour.at[c], lengths / (2 * GAMMA));
    }
    return tint;
}

kr_vec3 kr_material_own_shine(const kr_material *material) {
    kr_vec3 shine;
    for (int c = 0; c < 3; c++) {
        shine.at[c] = material->specular_strength * kr_min(1, material->specular_colour.at[c]);
    }
    return shine;
}

kr_phong_weights kr_material_finish(const kr_material *material, double metalness, double roughness,
                                    double transmission) {
    double smoothness = 1 - roughness;
    double coat = material->clearcoat * (1 - material->clearcoat_roughness);
    double polish = kr_max(smoothness, coat);
    kr_phong_weights finish = {.mirroring = KR_MOST_MIRRORING * metalness * smoothness * smoothness,
                               .clear = transmission * (1 - metalness),
                               .shininess = 10 + 200 * polish * polish};
    finish.body = (1 - finish.mirroring) * (1 - finish.clear);
    finish.haze = finish.clear * (KR_LEAST_HAZE + (KR_MOST_HAZE - KR_LEAST_HAZE) * roughness);
    finish.clear -= finish.haze;
    kr_vec3 own = kr_material_own_shine(material);
    for (int c = 0; c < 3; c++) {
        finish.shine.at[c] =
            KR_MOST_SHINE * kr_max(own.at[c] * smoothness * smoothness, coat * coat);
    }
    return finish;
}

void kr_material_derive_phong(kr_material *material) {
    kr_material *m = material;
    kr_vec3 colour = kr_srgb_encode_colour(m->base_colour);
    m->is_physical = true;
    if (m->is_unlit) {
        m->ambient = m->diffuse = colour;
        m->emissive = m->specular = m->transparent = kr_vec3_splat(0);
        return;
    }
    // Under maps these terms serve only shadows, so they are for a typical point of the glass.
    bool is_partly_metal = m->transmission > 0 && m->maps[KR_MAP_METAL_ROUGH].is_used;
    double thickness = m->maps[KR_MAP_THICKNESS].is_used ? 0.25 : 1;
    kr_phong_weights finish =
        kr_material_finish(m, is_partly_metal ? 0 : m->metalness, m->roughness, m->transmission);
    kr_vec3 glass = kr_material_glass_tint(m);
    kr_vec3 volume = kr_material_volume_tint(m);
    for (int c = 0; c < 3; c++) {
        glass.at[c] *= pow(volume.at[c], thickness);
    }
    m->emissive = kr_srgb_encode_colour(kr_vec3_scale(m->emission, m->emission_strength));
    m->ambient = m->diffuse =
        kr_vec3_add_scaled(kr_vec3_scale(colour, finish.body), glass, finish.haze);
    m->specular = kr_vec3_add_scaled(finish.shine, colour, finish.mirroring);
    m->shininess = finish.shininess;
    m->transparent = kr_vec3_scale(glass, finish.clear);
    m->refraction = m->thickness > 0 && m->ior > 0 ? m->ior : 1;
}

bool kr_material_has_varied_finish(const kr_material *material) {
    const kr_map *maps = material->maps;
    bool is_tinted_metal = material->metalness > 0 && maps[KR_MAP_BASE_COLOUR].is_used;
    return material->is_physical && !material->is_unlit &&
           (is_tinted_metal || maps[KR_MAP_METAL_ROUGH].is_used ||
            maps[KR_MAP_GLOSSINESS].is_used || maps[KR_MAP_TRANSMISSION].is_used ||
            maps[KR_MAP_THICKNESS].is_used);
}

bool kr_material_has_maps(const kr_material *material) {
    for (int i = 0; i < KR_MAP_COUNT; i++) {
        if (material->maps[i].is_used) {
            return true;
        }
    }
    return false;
}

double kr_material_cover(const kr_material *material, double alpha) {
    if (material->alpha_mode == KR_ALPHA_MASK) {
        return alpha >= material->alpha_cutoff;
    }
    return material->alpha_mode == KR_ALPHA_BLEND ? kr_clamp(alpha, 0, 1) : 1;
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
