#include "gl/sprites.h"

#include "snapshot/sprites.h"

static kr_gl_target create_target(const kr_canvas *canvas) {
    GLuint texture = kr_gl_create_target(canvas->gl, GL_RGBA32F, canvas->width, canvas->height, 1);
    return (kr_gl_target){texture, kr_gl_create_framebuffer(canvas->gl, texture)};
}

static void start(kr_gl_sprites *sprites, const kr_canvas *canvas) {
    const kr_gl *gl = canvas->gl;
    gl->CreateVertexArrays(1, &sprites->layout);
    for (GLuint i = 0; i < sizeof(kr_placed_sprite) / sizeof(float[4]); i++) {
        gl->EnableVertexArrayAttrib(sprites->layout, i);
        gl->VertexArrayAttribFormat(sprites->layout, i, 4, GL_FLOAT, GL_FALSE,
                                    i * (GLuint)sizeof(float[4]));
        gl->VertexArrayAttribBinding(sprites->layout, i, 0);
    }
    gl->VertexArrayBindingDivisor(sprites->layout, 0, 1);
    sprites->depths = create_target(canvas);
    for (size_t kind = 0; kind < KR_COUNT(sprites->kinds); kind++) {
        sprites->kinds[kind].sums = create_target(canvas);
    }
}

void kr_gl_sprites_load(kr_gl_sprites *sprites, const kr_canvas *canvas,
                        const kr_snapshot *snapshot) {
    if (!sprites->layout && snapshot->sprites.count > 0) {
        start(sprites, canvas);
    }
    for (size_t kind = 0; sprites->layout && kind < KR_COUNT(sprites->kinds); kind++) {
        size_t *count = &sprites->kinds[kind].count;
        kr_placed_sprite *placed = kr_sprites_place(snapshot, canvas->height, kind == 1, count);
        kr_gl_upload(canvas->gl, &sprites->kinds[kind].buffer, placed, *count * sizeof *placed);
        free(placed);
    }
}

void kr_gl_sprites_draw(const kr_gl_sprites *sprites, kr_screen *screen, const kr_canvas *canvas,
                        const kr_frustum *frustum) {
    if (sprites->kinds[0].count + sprites->kinds[1].count == 0) {
        return;
    }
    const kr_gl *gl = canvas->gl;
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    gl->BindFramebuffer(GL_FRAMEBUFFER, sprites->depths.framebuffer);
    gl->BindTextureUnit(KR_UNIT_SCREEN, canvas->depth);
    kr_screen_use(screen, canvas->resolved ? KR_SCREEN_MULTISAMPLED_DEPTHS : KR_SCREEN_DEPTHS,
                  frustum);
    kr_screen_fill(screen);

    gl->BindTextureUnit(KR_UNIT_SCREEN, sprites->depths.texture);
    gl->BindVertexArray(sprites->layout);
    gl->ClearColor(0, 0, 0, 0);
    gl->Enable(GL_BLEND);
    gl->BlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_ADD);
    gl->BlendFuncSeparate(GL_ONE, GL_ONE, GL_ONE, GL_ONE);
    for (size_t kind = 0; kind < KR_COUNT(sprites->kinds); kind++) {
        gl->BindFramebuffer(GL_FRAMEBUFFER, sprites->kinds[kind].sums.framebuffer);
        gl->Clear(GL_COLOR_BUFFER_BIT);
        if (sprites->kinds[kind].count > 0) {
            kr_screen_use(screen, kind == 0 ? KR_SCREEN_SMOKE : KR_SCREEN_SPARKS, frustum);
            gl->VertexArrayVertexBuffer(sprites->layout, 0, sprites->kinds[kind].buffer, 0,
                                        sizeof(kr_placed_sprite));
            gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)sprites->kinds[kind].count);
        }
    }

    kr_canvas_bind_picture(canvas);
    gl->BindTextureUnit(KR_UNIT_SCREEN, sprites->kinds[0].sums.texture);
    gl->BindTextureUnit(KR_UNIT_SCREEN + 1, sprites->kinds[1].sums.texture);
    gl->BlendFuncSeparate(GL_ONE, GL_SRC1_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    kr_screen_use(screen, KR_SCREEN_VEIL, frustum);
    kr_screen_fill(screen);
    gl->Disable(GL_BLEND);
    gl->Enable(GL_DEPTH_TEST);
}
