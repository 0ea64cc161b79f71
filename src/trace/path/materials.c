#include "trace/path/prepared.h"

#include "model/light_encoding.h"

#include <string.h>

// Thin glass that is smoother than this does not blur what is behind it.
#define WINDOW_ROUGHNESS 0.03F

static float share(double value) {
    return (float)kr_max(0, kr_min(value, 1));
}

static kr_path_material from_physical(const kr_material *material, double unit) {
    double ior = material->ior > 0 ? kr_min(material->ior, 1e3) : 1e3; // glTF's 0 is infinity
    double head_on = (ior - 1) * (ior - 1) / ((ior + 1) * (ior + 1));
    kr_path_material own = {.metalness = share(material->metalness),
                            .roughness = share(material->roughness),
                            .grazing_reflectance = share(material->specular_strength),
                            .transmission = share(material->transmission),
                            .clearcoat = share(material->clearcoat),
                            .clearcoat_roughness = share(material->clearcoat_roughness),
                            .ior = (float)ior,
                            .gain = 1};
    bool is_thin = material->thickness <= 0 || fabs(ior - 1) < 1e-3;
    bool absorbs = material->thickness > 0 && material->attenuation_distance > 0;
    own.flags = (is_thin ? KR_PATH_IS_THIN : 0U) | (absorbs ? KR_PATH_ABSORBS : 0U);
    for (int c = 0; c < 3; c++) {
        own.colour[c] = share(material->base_colour.at[c]);
        // Where light goes through two surfaces, it is tinted once in all.
        own.tint[c] = material->thickness > 0 ? sqrtf(own.colour[c]) : own.colour[c];
        own.emission[c] = (float)kr_max(0, material->emission.at[c] * material->emission_strength);
        own.reflectance[c] =
            share(head_on * material->specular_colour.at[c]) * own.grazing_reflectance;
        double halvings = -log2(kr_max(1e-6, kr_min(material->attenuation_colour.at[c], 1)));
        own.absorption[c] =
            absorbs ? (float)kr_min(halvings * unit / material->attenuation_distance, 1e30) : 0;
    }
    return own;
}

static kr_path_material from_unlit(const kr_material *material) {
    kr_path_material own = {.roughness = 1, .ior = 1, .gain = 1};
    kr_vec3_to_floats(material->is_physical ? material->base_colour
                                            : kr_srgb_decode_colour(material->diffuse),
                      own.emission);
    return own;
}

static kr_path_material prepare_material(const kr_material *material,
                                         const kr_light_balance *balance, double unit) {
    kr_path_material own;
    if (material->is_unlit) {
        own = from_unlit(material);
    } else if (material->is_physical) {
        own = from_physical(material, unit);
    } else {
        own = kr_phong_to_physical(material, balance);
    }
    kr_vec3 glow = material->is_physical ? kr_vec3_from_floats(own.emission) : material->emissive;
    // A glow that is fainter than the light from all round is not worth shadow rays.
    bool is_emitter =
        !material->is_unlit && kr_vec3_largest(glow) > 0 &&
        kr_vec3_largest(kr_vec3_from_floats(own.emission)) > kr_vec3_largest(balance->fill);
    bool is_even = !kr_material_has_maps(material) && material->texture == KR_NO_TEXTURE &&
                   material->noise.size == 0;
    bool is_solid_glass = own.transmission > 0 && material->thickness > 0;
    bool is_one_sided = material->sides == KR_SIDES_FRONT && !is_solid_glass;
    bool is_window = (own.flags & KR_PATH_IS_THIN) && is_even && own.roughness < WINDOW_ROUGHNESS;
    if (material->is_physical && !material->is_unlit && !material->maps[KR_MAP_EMISSION].is_used) {
        kr_phong_match_glow(material, balance, &own);
    }
    own.alpha = (float)kr_material_cover(material, material->alpha);
    own.flags |= (is_even ? 0U : KR_PATH_HAS_MAPS) | (is_window ? KR_PATH_IS_WINDOW : 0U) |
                 (is_emitter ? KR_PATH_IS_EMITTER : 0U) |
                 (is_one_sided ? KR_PATH_IS_FRONT_ONLY : 0U);
    return own;
}

// What one surface lets through of a shadow ray.
static void set_transmittance(kr_trace_cover *cover, const kr_path_material *own,
                              const kr_material *material, double unit) {
    float reflected = (own->ior - 1) * (own->ior - 1) / ((own->ior + 1) * (own->ior + 1));
    float clear = own->transmission * (1 - own->metalness) * (1 - reflected);
    if (material->maps[KR_MAP_TRANSMISSION].is_used) {
        clear *= 0.5F;
    }
    for (int c = 0; c < 3; c++) {
        double halvings = own->absorption[c] * material->thickness / unit / 2;
        cover->transmittance[c] = clear * own->tint[c] * (float)exp2(-halvings);
    }
    cover->is_clear = clear > 0;
}

void kr_path_prepare_materials(kr_path_moment *moment, const kr_snapshot *snapshot,
                               const kr_light_balance *balance) {
    double unit = kr_snapshot_space(snapshot).linear.at[0][0];
    moment->materials = KR_NEW(kr_path_material, snapshot->material_count);
    moment->sealed = *moment->geometry;
    moment->sealed.covers = KR_NEW(kr_trace_cover, snapshot->material_count);
    for (size_t i = 0; i < snapshot->material_count; i++) {
        const kr_material *material = &snapshot->materials[i];
        kr_path_material *own = &moment->materials[i];
        *own = prepare_material(material, balance, unit);
        moment->adds_levels |=
            (own->flags & KR_PATH_IS_PHONG) && own->grazing_reflectance + own->transmission > 0;
        kr_trace_cover *cover = &moment->geometry->covers[i];
        set_transmittance(cover, own, material, unit);
        moment->sealed.covers[i] = *cover;
        moment->sealed.covers[i].is_open_behind = false; // as bounces find it
        if (own->flags & KR_PATH_IS_PHONG) { // a lamp keeps the level that the formula leaves it
            float level = share(kr_vec3_largest(material->transparent));
            for (int c = 0; c < 3; c++) {
                cover->transmittance[c] = level * own->tint[c];
            }
        }
        if (!(own->flags & KR_PATH_IS_WINDOW)) {
            moment->sealed.covers[i].is_clear = false;
            memset(moment->sealed.covers[i].transmittance, 0, sizeof cover->transmittance);
        }
    }
}
