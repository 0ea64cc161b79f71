#include "gl/screen.h"

extern const char kr_shader_screen[], kr_shader_sky[], kr_shader_sprites[];

enum { UNIFORM_VIEW = 0, VIEW_VECTORS = 5, UNIFORM_SKY = 5 };

kr_screen kr_screen_create(kr_programs *programs) {
    kr_screen screen = {.programs = programs};
    programs->gl->CreateVertexArrays(1, &screen.no_vertices);
    return screen;
}

static GLuint build(kr_programs *programs, kr_screen_program program) {
    char *start = kr_text_format("%s#define PROGRAM %d\n", programs->definitions, (int)program);
    const char *vertex[] = {start, "#define VERTEX 1\n", kr_shader_screen, kr_shader_sprites};
    const char *fragment[] = {start, "#define VERTEX 0\n", kr_shader_sky, kr_shader_screen,
                              kr_shader_sprites};
    GLuint linked = kr_programs_link(programs, (kr_shader_text){vertex, KR_COUNT(vertex)},
                                     (kr_shader_text){fragment, KR_COUNT(fragment)});
    free(start);
    return linked;
}

void kr_screen_use(kr_screen *screen, kr_screen_program program, const kr_frustum *frustum) {
    const kr_gl *gl = screen->programs->gl;
    if (!screen->linked[program]) {
        screen->linked[program] = build(screen->programs, program);
    }
    gl->UseProgram(screen->linked[program]);
    kr_vec3 centre = kr_bounds_centre(frustum->window);
    kr_vec3 reach = kr_bounds_reach(frustum->window);
    float view[VIEW_VECTORS][4] = {
        // as shaders/screen.glsl names them
        {(float)centre.x, (float)centre.y, (float)reach.x, (float)reach.y},
        {[3] = (float)frustum->window.low.z},
        {[3] = (float)frustum->window.high.z},
        {[3] = frustum->perspective}};
    kr_vec3_to_floats(frustum->camera.right, view[1]);
    kr_vec3_to_floats(frustum->camera.up, view[2]);
    kr_vec3_to_floats(frustum->camera.forward, view[3]);
    kr_vec3_to_floats(frustum->camera.position, view[4]);
    gl->Uniform4fv(UNIFORM_VIEW, VIEW_VECTORS, view[0]);
}

void kr_screen_fill(const kr_screen *screen) {
    const kr_gl *gl = screen->programs->gl;
    gl->BindVertexArray(screen->no_vertices);
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 1);
}

void kr_screen_draw_sky(kr_screen *screen, const kr_frustum *frustum, const kr_snapshot *snapshot) {
    const kr_gl *gl = screen->programs->gl;
    kr_screen_use(screen, snapshot->sky.picture ? KR_SCREEN_PANORAMA : KR_SCREEN_GRADIENT, frustum);
    if (!snapshot->sky.picture) {
        float colours[2][4] = {{0}};
        kr_vec3_to_floats(snapshot->background, colours[0]);
        kr_vec3_to_floats(snapshot->sky.zenith, colours[1]);
        gl->Uniform4fv(UNIFORM_SKY, 2, colours[0]);
    }
    gl->Disable(GL_DEPTH_TEST);
    gl->Disable(GL_CULL_FACE);
    kr_screen_fill(screen);
    gl->Enable(GL_DEPTH_TEST);
}
