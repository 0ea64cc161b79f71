// The shader programs. A software driver runs both sides of every branch, so each combination
// of features is compiled on its own, at its first use.
#ifndef KR_GL_PROGRAMS_H
#define KR_GL_PROGRAMS_H

#include "gl/gl.h"
#include "snapshot/snapshot.h"

// The shaders test each by its name. With none of the first three, a program writes depth alone.
// PEEL keeps what lies between two depth textures, and TINT writes glass into a shadow map.
// DETAIL comes with every feature after it. SEE_THROUGH gives the share of what is behind.
// clang-format off
#define KR_PROGRAM_FEATURES(F) \
    F(LIT) F(PEEL) F(TINT) F(CSG) F(TEXTURED) F(SHINY) F(UNLIT) F(TWO_SIDED) F(SMOOTH) F(DETAIL) \
    F(SEE_THROUGH) F(COLOURS) F(TANGENTS) F(NOISE) F(MASKED) F(BLENDED) F(VARIED_FINISH) \
    F(BASE_MAP) F(OPACITY_MAP) F(METAL_ROUGH_MAP) F(GLOSSINESS_MAP) F(NORMAL_MAP) F(BUMP_MAP) \
    F(OCCLUSION_MAP) F(EMISSION_MAP) F(TRANSMISSION_MAP) F(THICKNESS_MAP)
// clang-format on

#define KR_PROGRAM_BIT(name) KR_PROGRAM_BIT_##name,
#define KR_PROGRAM_FLAG(name) KR_PROGRAM_##name = 1 << KR_PROGRAM_BIT_##name,
enum { KR_PROGRAM_FEATURES(KR_PROGRAM_BIT) };
enum { KR_PROGRAM_FEATURES(KR_PROGRAM_FLAG) };

// The shaders repeat these.
enum {
    KR_UNIFORM_PROJECTION = 0,
    KR_UNIFORM_MATERIAL = 1,
    KR_UNIFORM_DETAIL = 10,
    KR_UNIFORM_PLACEMENTS = 20,
    KR_UNIFORM_OWN_LEAF = 40,
    KR_UNIFORM_LEAVES = 44
};
enum { KR_BUFFER_LIGHTS, KR_BUFFER_CSG_LEAVES, KR_BUFFER_CSG_STEPS };
enum {
    KR_UNIT_TEXTURE,
    KR_UNIT_SHADOW_DEPTHS,
    KR_UNIT_SHADOW_TINTS,
    KR_UNIT_NEARER,
    KR_UNIT_FARTHER,
    KR_UNIT_SCREEN, // and the one after it
    KR_UNIT_PANORAMA = KR_UNIT_SCREEN + 2,
    KR_UNIT_MAPS // and one after it for each further map
};

// Up to this many lights are compiled in one by one, and read from a uniform buffer.
enum { KR_FEW_LIGHTS = 8 };

typedef struct {
    const kr_gl *gl;
    kr_log *log;
    char *definitions; // that hold for the whole film
    void *variants;    // a search tree
    bool failed;
} kr_programs;

// The lights' number and kinds are taken to stay as they are in this snapshot, and so is the kind
// of sky, which is all that mirrors show.
kr_programs kr_programs_create(const kr_gl *gl, const kr_snapshot *snapshot,
                               const kr_draw_settings *settings, kr_log *log);
void kr_programs_release(kr_programs *programs);

// The formula is a kr_gl_small_tree's, or empty.
void kr_programs_use(kr_programs *programs, unsigned features, const char *csg_formula);

typedef struct {
    const char *const *parts;
    size_t count;
} kr_shader_text;

// For programs beside the variants. A failure is logged once, and sets `failed`.
GLuint kr_programs_link(kr_programs *programs, kr_shader_text vertex, kr_shader_text fragment);

#endif
