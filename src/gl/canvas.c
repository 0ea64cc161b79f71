#include "gl/canvas.h"

// Blending is no bounce, so --depth must not turn it off.
enum { LEAST_BLENDED_LAYERS = 16 };

kr_canvas kr_canvas_create(const kr_gl *gl, int width, int height, int samples) {
    kr_canvas canvas = {gl,
                        width,
                        height,
                        .colour = kr_gl_create_target(gl, GL_RGBA8, width, height, samples),
                        .depth =
                            kr_gl_create_target(gl, GL_DEPTH_COMPONENT32F, width, height, samples),
                        .peeling = kr_gl_create_framebuffer(gl, 0),
                        .pixels = KR_NEW(uint8_t, 4 * (size_t)width * (size_t)height)};
    canvas.framebuffer = kr_gl_create_framebuffer(gl, canvas.colour);
    if (samples > 1) {
        canvas.resolved =
            kr_gl_create_framebuffer(gl, kr_gl_create_target(gl, GL_RGBA8, width, height, 1));
    }
    gl->CreateQueries(GL_ANY_SAMPLES_PASSED, 1, &canvas.query);
    return canvas;
}

void kr_canvas_release(kr_canvas *canvas) {
    free(canvas->layers.items);
    free(canvas->pixels);
}

// Finds the depth of the next glass behind the last layer, and in front of the opaque scene.
static bool peel_layer(kr_canvas *canvas, kr_painter *painter, kr_gl_pass pass, size_t layer) {
    const kr_gl *gl = canvas->gl;
    if (layer == canvas->layers.count) {
        KR_PUSH(canvas->layers,
                kr_gl_create_target(gl, GL_DEPTH_COMPONENT32F, canvas->width, canvas->height, 1));
    }
    gl->NamedFramebufferTexture(canvas->peeling, GL_DEPTH_ATTACHMENT, canvas->layers.items[layer],
                                0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->peeling);
    gl->ClearDepth(layer == 0); // the first stands for the camera itself
    gl->Clear(GL_DEPTH_BUFFER_BIT);
    gl->ClearDepth(0);
    if (layer == 0) {
        return true;
    }
    gl->BindTextureUnit(KR_UNIT_NEARER, canvas->layers.items[layer - 1]);
    gl->BindTextureUnit(KR_UNIT_FARTHER, canvas->depth);
    pass.program = KR_PROGRAM_PEEL;
    GLuint found = 0;
    gl->BeginQuery(GL_ANY_SAMPLES_PASSED, canvas->query);
    kr_painter_paint(painter, &pass);
    gl->EndQuery(GL_ANY_SAMPLES_PASSED);
    gl->GetQueryObjectuiv(canvas->query, GL_QUERY_RESULT, &found);
    return found;
}

// Depth peeling sorts glass pixel by pixel, so shapes may nest and cross. As in the ray tracer,
// each layer is its own colour plus a share of what is behind, and the one at --depth is opaque.
// Everitt, "Interactive Order-Independent Transparency" (2001).
static void draw_glass(kr_canvas *canvas, kr_painter *painter, kr_gl_pass pass, size_t depth) {
    const kr_gl *gl = canvas->gl;
    size_t count = 0;
    while (count <= depth + 1 && peel_layer(canvas, painter, pass, count)) {
        count++;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl->DepthFunc(GL_EQUAL);
    for (size_t layer = count - 1; layer > 0; layer--) {
        gl->NamedFramebufferTexture(canvas->framebuffer, GL_DEPTH_ATTACHMENT,
                                    canvas->layers.items[layer], 0);
        pass.see_through = layer <= depth;
        (pass.see_through ? gl->Enable : gl->Disable)(GL_BLEND);
        kr_painter_paint(painter, &pass);
    }
    gl->Disable(GL_BLEND);
    gl->DepthFunc(GL_GREATER);
}

void kr_canvas_clear(const kr_canvas *canvas, kr_vec3 background) {
    const kr_gl *gl = canvas->gl;
    gl->NamedFramebufferTexture(canvas->framebuffer, GL_DEPTH_ATTACHMENT, canvas->depth, 0);
    gl->BindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffer);
    gl->Viewport(0, 0, canvas->width, canvas->height);
    gl->ClearColor((float)background.x, (float)background.y, (float)background.z, 0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void kr_canvas_draw(kr_canvas *canvas, kr_painter *painter, kr_projection projection,
                    const kr_draw_settings *settings) {
    const kr_gl *gl = canvas->gl;
    kr_painter_paint(painter, &(kr_gl_pass){projection, KR_PROGRAM_LIT, .without = KR_DRAW_GLASS,
                                            .from_camera = true,
                                            .cull_back_faces = settings->cull_back_faces});
    if (painter->list->any_flags & KR_DRAW_GLASS) {
        kr_gl_pass glass = {projection, KR_PROGRAM_LIT, .with = KR_DRAW_GLASS, .from_camera = true};
        bool blends = painter->list->any_flags & KR_DRAW_BLENDED;
        draw_glass(canvas, painter, glass,
                   (size_t)kr_max(settings->depth, blends ? LEAST_BLENDED_LAYERS : 0));
    }
    if (canvas->resolved) {
        gl->BlitNamedFramebuffer(canvas->framebuffer, canvas->resolved, 0, 0, canvas->width,
                                 canvas->height, 0, 0, canvas->width, canvas->height,
                                 GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
}

void kr_canvas_bind_picture(const kr_canvas *canvas) {
    canvas->gl->BindFramebuffer(GL_FRAMEBUFFER,
                                canvas->resolved ? canvas->resolved : canvas->framebuffer);
}

void kr_canvas_read(const kr_canvas *canvas) {
    kr_canvas_bind_picture(canvas);
    const kr_gl *gl = canvas->gl;
    gl->ReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_UNSIGNED_BYTE, canvas->pixels);
}
