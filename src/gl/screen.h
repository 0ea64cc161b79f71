// Programs that draw straight onto the picture, knowing the ray through each pixel.
#ifndef KR_GL_SCREEN_H
#define KR_GL_SCREEN_H

#include "gl/programs.h"
#include "gl/projection.h"

// shaders/screen.glsl and shaders/sprites.glsl repeat these.
typedef enum {
    KR_SCREEN_DEPTHS,
    KR_SCREEN_MULTISAMPLED_DEPTHS,
    KR_SCREEN_VEIL,
    KR_SCREEN_GRADIENT,
    KR_SCREEN_PANORAMA,
    KR_SCREEN_SMOKE,
    KR_SCREEN_SPARKS,
    KR_SCREEN_PROGRAMS
} kr_screen_program;

typedef struct {
    kr_programs *programs; // borrowed
    GLuint linked[KR_SCREEN_PROGRAMS];
    GLuint no_vertices;
} kr_screen;

kr_screen kr_screen_create(kr_programs *programs);
void kr_screen_use(kr_screen *screen, kr_screen_program program, const kr_frustum *frustum);
// Runs the program in use at every pixel.
void kr_screen_fill(const kr_screen *screen);

// The sky's picture, if it has one, is bound to KR_UNIT_PANORAMA.
void kr_screen_draw_sky(kr_screen *screen, const kr_frustum *frustum, const kr_snapshot *snapshot);

#endif
