// Sends a draw list's draws to OpenGL, into whatever target is bound.
#ifndef KR_GL_PAINTER_H
#define KR_GL_PAINTER_H

#include "gl/draw_list.h"
#include "gl/material.h"
#include "gl/projection.h"

typedef struct {
    const kr_gl *gl;
    const kr_draw_settings *settings;
    kr_programs programs;
    GLuint layout, instances, csg_leaves, csg_steps;
    bool extras_enabled; // some of a mesh's extra attributes are, in the layout
    kr_gl_textures textures;
    const kr_draw_list *list;
} kr_painter;

typedef struct {
    kr_projection projection;
    unsigned program;       // KR_PROGRAM_LIT, KR_PROGRAM_PEEL, KR_PROGRAM_TINT or 0
    unsigned with, without; // the flags of the draws to make
    bool from_camera;       // so that hidden back faces may be skipped
    bool is_mirrored;       // the projection turns fronts into backs
    bool cull_back_faces;
    bool see_through; // blends by each material's transparency
} kr_gl_pass;

// Borrows the assets and the settings, and takes over the programs.
kr_painter kr_painter_create(const kr_gl *gl, const kr_assets *assets,
                             const kr_draw_settings *settings, kr_programs programs);
void kr_painter_release(kr_painter *painter);

// Borrows the list for the passes that follow.
void kr_painter_load(kr_painter *painter, const kr_draw_list *list);
void kr_painter_paint(kr_painter *painter, const kr_gl_pass *pass);

#endif
