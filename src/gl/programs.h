// The shader programs. A software driver runs both sides of every branch, so each combination
// of features is compiled on its own, at its first use.
#ifndef KR_GL_PROGRAMS_H
#define KR_GL_PROGRAMS_H

#include "gl/gl.h"
#include "snapshot/snapshot.h"

// With none of the first three, a program writes depth alone.
enum {
    KR_PROGRAM_LIT = 1,
    KR_PROGRAM_PEEL = 2, // keeps what lies between two depth textures
    KR_PROGRAM_TINT = 4, // writes glass into a shadow map
    KR_PROGRAM_CSG = 8,
    KR_PROGRAM_TEXTURED = 16,
    KR_PROGRAM_SHINY = 32,
    KR_PROGRAM_VARIANTS = 64
};

// The shaders repeat these.
enum { KR_UNIFORM_PROJECTION = 0, KR_UNIFORM_MATERIAL = 1 };
enum { KR_BUFFER_LIGHTS, KR_BUFFER_CSG_LEAVES, KR_BUFFER_CSG_STEPS };
enum {
    KR_UNIT_TEXTURE,
    KR_UNIT_SHADOW_DEPTHS,
    KR_UNIT_SHADOW_TINTS,
    KR_UNIT_NEARER,
    KR_UNIT_FARTHER,
    KR_UNIT_SCREEN, // and the one after it
    KR_UNIT_PANORAMA = KR_UNIT_SCREEN + 2
};

// Up to this many lights are compiled in one by one, and read from a uniform buffer.
enum { KR_FEW_LIGHTS = 8 };

typedef struct {
    const kr_gl *gl;
    kr_log *log;
    char *definitions; // that hold for the whole film
    GLuint variants[KR_PROGRAM_VARIANTS];
    bool failed;
} kr_programs;

// The lights' number and kinds are taken to stay as they are in this snapshot, and so is the kind
// of sky, which is all that `mirrors` show.
kr_programs kr_programs_create(const kr_gl *gl, const kr_snapshot *snapshot, bool shadows,
                               bool tinted_shadows, bool mirrors, kr_log *log);
void kr_programs_release(kr_programs *programs);

void kr_programs_use(kr_programs *programs, unsigned variant);

typedef struct {
    const char *const *parts;
    size_t count;
} kr_shader_text;

// For programs beside the variants. A failure is logged once, and sets `failed`.
GLuint kr_programs_link(kr_programs *programs, kr_shader_text vertex, kr_shader_text fragment);

#endif
