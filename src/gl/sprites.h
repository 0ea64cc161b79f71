// Smoke and sparks: each kind is summed in a target of floats, and then laid over the picture.
#ifndef KR_GL_SPRITES_H
#define KR_GL_SPRITES_H

#include "gl/canvas.h"
#include "gl/screen.h"

typedef struct {
    GLuint texture, framebuffer;
} kr_gl_target;

// A zeroed one is ready. It takes memory at the first snapshot with sprites.
typedef struct {
    GLuint layout;
    kr_gl_target depths; // of a pixel's four samples, along the view
    struct {
        GLuint buffer;
        size_t count;
        kr_gl_target sums;
    } kinds[2]; // smoke, and sparks
} kr_gl_sprites;

void kr_gl_sprites_load(kr_gl_sprites *sprites, const kr_canvas *canvas,
                        const kr_snapshot *snapshot);
// After the canvas is drawn.
void kr_gl_sprites_draw(const kr_gl_sprites *sprites, kr_screen *screen, const kr_canvas *canvas,
                        const kr_frustum *frustum);

#endif
