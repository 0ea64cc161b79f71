// What the camera's passes draw into: the opaque scene, and then glass, layer by layer.
#ifndef KR_GL_CANVAS_H
#define KR_GL_CANVAS_H

#include "gl/painter.h"

typedef struct {
    const kr_gl *gl;
    int width, height;
    GLuint framebuffer, colour, depth;
    GLuint resolved;         // a framebuffer of one sample, if this one has more
    GLuint peeling, query;   // a framebuffer with depth alone
    KR_ARRAY(GLuint) layers; // the depths of glass, from the front
    uint8_t *pixels;         // RGBA
} kr_canvas;

// Glass needs `samples` to be 1.
kr_canvas kr_canvas_create(const kr_gl *gl, int width, int height, int samples);
void kr_canvas_release(kr_canvas *canvas);

// Makes it the target, too.
void kr_canvas_clear(const kr_canvas *canvas, kr_vec3 background);
void kr_canvas_draw(kr_canvas *canvas, kr_painter *painter, kr_projection projection,
                    const kr_draw_settings *settings);
// Makes the drawn picture, with one sample a pixel, the target.
void kr_canvas_bind_picture(const kr_canvas *canvas);
// Leaves the picture in `pixels`.
void kr_canvas_read(const kr_canvas *canvas);

#endif
