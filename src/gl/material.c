#include "gl/material.h"

#include "model/light_encoding.h"

#include <string.h>

enum { DETAIL_VECTORS = 9 };

// In the order of their KR_PROGRAM_ features, their texture units and their placements.
static const kr_map_kind drawn_maps[] = {KR_MAP_BASE_COLOUR, KR_MAP_OPACITY,  KR_MAP_METAL_ROUGH,
                                         KR_MAP_GLOSSINESS,  KR_MAP_NORMAL,   KR_MAP_BUMP,
                                         KR_MAP_OCCLUSION,   KR_MAP_EMISSION, KR_MAP_TRANSMISSION,
                                         KR_MAP_THICKNESS};

kr_gl_textures kr_gl_textures_create(const kr_gl *gl, const kr_assets *assets) {
    return (kr_gl_textures){gl, assets, .pictures = KR_NEW(GLuint, 2 * assets->textures.count)};
}

void kr_gl_textures_release(kr_gl_textures *textures) {
    free(textures->pictures);
}

void kr_gl_textures_bind(kr_gl_textures *textures, GLuint unit, int32_t index, bool decoded) {
    GLuint *picture = &textures->pictures[2 * (size_t)index + decoded];
    if (!*picture) {
        *picture =
            kr_gl_upload_picture(textures->gl, &textures->assets->textures.items[index], decoded);
    }
    textures->gl->BindTextureUnit(unit, *picture);
}

static GLuint find_sampler(kr_gl_textures *textures, kr_texture_sampler wanted) {
    static const GLint wraps[] = {[KR_TEXTURE_REPEAT] = GL_REPEAT,
                                  [KR_TEXTURE_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [KR_TEXTURE_MIRROR] = GL_MIRRORED_REPEAT};
    const kr_gl *gl = textures->gl;
    GLuint *sampler = &textures->samplers[wanted.wrap[0]][wanted.wrap[1]][wanted.is_nearest];
    if (!*sampler) {
        gl->CreateSamplers(1, sampler);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_LOD_BIAS,
                              -1); // nearer the ray tracer's sharpness
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[wanted.wrap[0]]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[wanted.wrap[1]]);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER,
                              wanted.is_nearest ? GL_NEAREST : GL_LINEAR);
    }
    return *sampler;
}

static unsigned find_all_features(const kr_material *material) {
    unsigned features = 0;
    for (size_t i = 0; i < KR_COUNT(drawn_maps); i++) {
        features |= material->maps[drawn_maps[i]].is_used ? (unsigned)KR_PROGRAM_BASE_MAP << i : 0;
    }
    features |= material->alpha_mode == KR_ALPHA_MASK ? KR_PROGRAM_MASKED : 0;
    features |= material->alpha_mode == KR_ALPHA_BLEND ? KR_PROGRAM_BLENDED : 0;
    features |= material->noise.size > 0 ? KR_PROGRAM_NOISE : 0;
    features |= kr_material_has_varied_finish(material) ? KR_PROGRAM_VARIED_FINISH : 0;
    return features;
}

unsigned kr_gl_material_features(const kr_material *material, unsigned pass) {
    unsigned features = find_all_features(material);
    unsigned holes = features & (KR_PROGRAM_MASKED | KR_PROGRAM_BLENDED);
    if (pass == KR_PROGRAM_LIT) {
        return features;
    }
    if (pass == KR_PROGRAM_TINT || holes) {
        return holes | (features & (KR_PROGRAM_BASE_MAP | KR_PROGRAM_OPACITY_MAP));
    }
    return 0;
}

static void set_maps(kr_gl_textures *textures, const kr_material *material, unsigned features) {
    float placements[KR_COUNT(drawn_maps)][2][4] = {0};
    for (GLuint i = 0; i < KR_COUNT(drawn_maps); i++) {
        const kr_map *map = &material->maps[drawn_maps[i]];
        if (features & (unsigned)KR_PROGRAM_BASE_MAP << i) {
            memcpy(placements[i][0], map->transform[0], sizeof map->transform[0]);
            memcpy(placements[i][1], map->transform[1], sizeof map->transform[1]);
            placements[i][0][3] = map->uv_set;
            placements[i][1][3] = map->strength;
            bool is_colour =
                drawn_maps[i] == KR_MAP_BASE_COLOUR || drawn_maps[i] == KR_MAP_EMISSION;
            kr_gl_textures_bind(textures, KR_UNIT_MAPS + i, map->texture, is_colour);
            textures->gl->BindSampler(KR_UNIT_MAPS + i, find_sampler(textures, map->sampler));
        }
    }
    textures->gl->Uniform4fv(KR_UNIFORM_PLACEMENTS, 2 * KR_COUNT(drawn_maps), placements[0][0]);
}

static void set_vector(float vector[4], kr_vec3 first, double last) {
    kr_vec3_to_floats(first, vector);
    vector[3] = (float)last;
}

void kr_gl_material_set_detail(kr_gl_textures *textures, const kr_material *material,
                               unsigned features, kr_vec3 scene_ambient, double unit) {
    const kr_material *m = material;
    const kr_map *opacity = &m->maps[KR_MAP_OPACITY];
    double coat = m->clearcoat * (1 - m->clearcoat_roughness);
    float vectors[DETAIL_VECTORS][4] = {0};
    set_vector(vectors[0], m->emissive, m->alpha);
    set_vector(vectors[1], scene_ambient, m->alpha_cutoff);
    set_vector(vectors[2], kr_srgb_encode_colour(m->base_colour), m->metalness);
    set_vector(vectors[3], kr_material_glass_tint(m), m->roughness);
    set_vector(vectors[4], kr_material_own_shine(m), m->transmission);
    set_vector(vectors[5], m->noise.tint, m->noise.octaves);
    set_vector(vectors[6], kr_vec3_make(coat, KR_MOST_SHINE, KR_MOST_MIRRORING),
               m->noise.size > 0 ? unit / m->noise.size : 0);
    set_vector(vectors[7], kr_material_volume_tint(m),
               opacity->is_used && textures->assets->textures.items[opacity->texture].alpha);
    set_vector(vectors[8], kr_vec3_make(KR_LEAST_HAZE, KR_MOST_HAZE, 0), 0);
    textures->gl->Uniform4fv(KR_UNIFORM_DETAIL, DETAIL_VECTORS, vectors[0]);
    set_maps(textures, material, features);
}
