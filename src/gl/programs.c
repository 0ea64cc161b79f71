#include "gl/programs.h"

// Made from shaders/ by scripts/embed.py.
extern const char kr_shader_vertex[], kr_shader_fragment[], kr_shader_lighting[],
    kr_shader_shadows[], kr_shader_csg[], kr_shader_lights[], kr_shader_sky[];

kr_programs kr_programs_create(const kr_gl *gl, const kr_snapshot *snapshot, bool shadows,
                               bool tinted_shadows, bool mirrors, kr_log *log) {
    bool few = snapshot->light_count <= KR_FEW_LIGHTS;
    kr_text text = {0};
    kr_text_append(&text,
                   "#version 450 core\n#define SHADOWS %d\n#define TINTED_SHADOWS %d\n"
                   "#define LIGHT_COUNT %zu\n#define FEW_LIGHTS %d\n#define EACH_LIGHT(F)",
                   shadows, tinted_shadows, snapshot->light_count, few);
    for (size_t i = 0; few && i < snapshot->light_count; i++) {
        kr_text_append(&text, " F(%zu, %d)", i, (int)snapshot->lights[i].kind);
    }
    kr_text_append(&text, "\n#define MIRRORED_GRADIENT %d\n#define MIRRORED_PANORAMA %d\n",
                   mirrors && snapshot->sky.has_zenith, mirrors && snapshot->sky.picture);
    return (kr_programs){.gl = gl, .log = log, .definitions = kr_text_take(&text)};
}

void kr_programs_release(kr_programs *programs) {
    free(programs->definitions);
}

static GLuint compile(const kr_gl *gl, GLenum stage, kr_shader_text text) {
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, (GLsizei)text.count, text.parts, NULL);
    gl->CompileShader(shader);
    return shader;
}

GLuint kr_programs_link(kr_programs *programs, kr_shader_text vertex, kr_shader_text fragment) {
    const kr_gl *gl = programs->gl;
    GLuint fragment_shader = compile(gl, GL_FRAGMENT_SHADER, fragment);
    GLuint program = gl->CreateProgram();
    gl->AttachShader(program, compile(gl, GL_VERTEX_SHADER, vertex));
    gl->AttachShader(program, fragment_shader);
    gl->LinkProgram(program);

    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && !programs->failed) {
        char of_shader[512] = "";
        char of_program[512] = "";
        gl->GetShaderInfoLog(fragment_shader, sizeof of_shader, NULL, of_shader);
        gl->GetProgramInfoLog(program, sizeof of_program, NULL, of_program);
        kr_log_error(programs->log, "opengl", KR_NOWHERE,
                     "the OpenGL driver refuses a shader: %s %s", of_shader, of_program);
        programs->failed = true;
    }
    return program;
}

static GLuint build(kr_programs *programs, unsigned variant) {
    static const char *const features[] = {"LIT", "PEEL", "TINT", "CSG", "TEXTURED", "SHINY"};
    kr_text text = {0};
    kr_text_append(&text, "%s", programs->definitions);
    for (size_t i = 0; i < KR_COUNT(features); i++) {
        kr_text_append(&text, "#define %s %u\n", features[i], variant >> i & 1);
    }
    const char *vertex[] = {text.bytes, kr_shader_vertex};
    const char *fragment[] = {text.bytes,         kr_shader_lights, kr_shader_shadows,
                              kr_shader_lighting, kr_shader_csg,    kr_shader_sky,
                              kr_shader_fragment};
    GLuint program = kr_programs_link(programs, (kr_shader_text){vertex, KR_COUNT(vertex)},
                                      (kr_shader_text){fragment, KR_COUNT(fragment)});
    free(text.bytes);
    return program;
}

void kr_programs_use(kr_programs *programs, unsigned variant) {
    if (!programs->variants[variant]) {
        programs->variants[variant] = build(programs, variant);
    }
    programs->gl->UseProgram(programs->variants[variant]);
}
