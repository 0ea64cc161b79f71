#include "trace/phong.h"

static kr_vec3 multiply(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_make(a.x * b.x, a.y * b.y, a.z * b.z);
}

// A colour map's mean light, as a screen shows it, and its alpha.
static void sample_colour_map(const kr_trace_moment *moment, const kr_map *map,
                              const kr_trace_attributes *at, float rgba[4]) {
    kr_trace_sample_map(moment, map, at, true, rgba);
    for (int c = 0; map->is_used && c < 3; c++) {
        rgba[c] = kr_trace_textures_encode(moment->textures, rgba[c]);
    }
}

static kr_vec3 find_glass_tint(const kr_trace_moment *moment, const kr_trace_material *material,
                               const kr_trace_attributes *at) {
    float thickness[4];
    kr_trace_sample_map(moment, &material->source->maps[KR_MAP_THICKNESS], at, false, thickness);
    kr_vec3 tint;
    for (int c = 0; c < 3; c++) {
        tint.at[c] =
            material->glass_tint[c] * pow((double)material->volume_tint[c], (double)thickness[1]);
    }
    return tint;
}

// Derives the terms again where maps vary the physical values.
static void vary_finish(const kr_trace_moment *moment, uint32_t index,
                        const kr_trace_attributes *at, kr_phong_point *p) {
    const kr_material *material = &moment->snapshot->materials[index];
    const kr_trace_material *prepared = &moment->materials[index];
    float metal_rough[4];
    float glossiness[4];
    float transmission[4];
    kr_trace_sample_map(moment, &material->maps[KR_MAP_GLOSSINESS], at, false, glossiness);
    kr_trace_sample_map(moment, &material->maps[KR_MAP_METAL_ROUGH], at, false, metal_rough);
    kr_trace_sample_map(moment, &material->maps[KR_MAP_TRANSMISSION], at, false, transmission);
    kr_phong_weights finish =
        kr_material_finish(material, material->metalness * metal_rough[2],
                           1 - (1 - material->roughness * metal_rough[1]) * glossiness[3],
                           material->transmission * transmission[0]);
    kr_vec3 colour = multiply(kr_vec3_from_floats(prepared->colour), p->tint);
    kr_vec3 glass = finish.clear > 0 ? multiply(find_glass_tint(moment, prepared, at), p->tint)
                                     : kr_vec3_splat(0);
    p->ambient = p->diffuse =
        kr_vec3_add_scaled(kr_vec3_scale(colour, finish.body), glass, finish.haze);
    p->specular = kr_vec3_add_scaled(finish.shine, colour, finish.mirroring);
    p->transparent = kr_vec3_scale(glass, finish.clear);
    p->shininess = finish.shininess;
}

static void apply_light_maps(const kr_trace_moment *moment, const kr_material *material,
                             const kr_trace_attributes *at, kr_phong_point *p) {
    float texel[4];
    if (material->maps[KR_MAP_EMISSION].is_used) {
        sample_colour_map(moment, &material->maps[KR_MAP_EMISSION], at, texel);
        p->emitted = multiply(p->emitted, kr_vec3_from_floats(texel));
    }
    const kr_map *occlusion = &material->maps[KR_MAP_OCCLUSION];
    if (occlusion->is_used) {
        kr_trace_sample_map(moment, occlusion, at, false, texel);
        // The root takes a share of light near enough to a share of what a screen shows.
        double open = kr_max(0, 1 + occlusion->strength * (texel[0] - 1));
        p->ambient = kr_vec3_scale(p->ambient, sqrt(open));
    }
}

kr_phong_point kr_phong_at(const kr_trace_moment *moment, uint32_t material,
                           const kr_trace_hit *hit, kr_vec3 normal) {
    const kr_material *source = &moment->snapshot->materials[material];
    kr_trace_attributes at;
    kr_trace_find_attributes(moment, source, hit, &at);
    float base[4];
    sample_colour_map(moment, &source->maps[KR_MAP_BASE_COLOUR], &at, base);
    kr_vec3 tint = multiply(kr_vec3_from_floats(base), at.noise_tint);
    for (int c = 0; at.has_colour && c < 3; c++) {
        tint.at[c] *= kr_trace_textures_encode(moment->textures, at.colour[c]);
    }
    kr_phong_point p = {.shininess = source->shininess,
                        .alpha = kr_trace_find_alpha(moment, source, &at, base[3]),
                        .normal = normal,
                        .tint = tint};
    if (source->is_unlit) {
        p.emitted = multiply(source->diffuse, tint);
        return p;
    }
    p.emitted = source->emissive;
    if (moment->materials[material].has_varied_finish) {
        vary_finish(moment, material, &at, &p);
    } else {
        p.ambient = multiply(source->ambient, tint);
        p.diffuse = multiply(source->diffuse, tint);
        p.specular = source->specular;
        p.transparent = multiply(source->transparent, tint);
    }
    apply_light_maps(moment, source, &at, &p);
    p.normal = kr_trace_bend_normal(moment, &source->maps[KR_MAP_NORMAL],
                                    &source->maps[KR_MAP_BUMP], &at, normal);
    return p;
}
