// Hands a material's maps and other detail to the shaders; shaders/material.glsl reads them.
#ifndef KR_GL_MATERIAL_H
#define KR_GL_MATERIAL_H

#include "gl/programs.h"

enum { KR_GL_WRAPS = KR_TEXTURE_MIRROR + 1 };

// Each object is made at its first use.
typedef struct {
    const kr_gl *gl;
    const kr_assets *assets;
    GLuint *pictures;                             // two for each texture: as stored, and decoded
    GLuint samplers[KR_GL_WRAPS][KR_GL_WRAPS][2]; // by wrap in u, wrap in v, and whether nearest
} kr_gl_textures;

kr_gl_textures kr_gl_textures_create(const kr_gl *gl, const kr_assets *assets);
void kr_gl_textures_release(kr_gl_textures *textures);
void kr_gl_textures_bind(kr_gl_textures *textures, GLuint unit, int32_t index, bool decoded);

// The KR_PROGRAM_ features that the material's detail needs in a pass of that kind.
unsigned kr_gl_material_features(const kr_material *material, unsigned pass);

// For the program in use, which has those features. `unit` is the working space's, in the scene.
void kr_gl_material_set_detail(kr_gl_textures *textures, const kr_material *material,
                               unsigned features, kr_vec3 scene_ambient, double unit);

#endif
