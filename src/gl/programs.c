#include "gl/programs.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

// Made from shaders/ by scripts/embed.py.
extern const char kr_shader_vertex[], kr_shader_fragment[], kr_shader_lighting[],
    kr_shader_shadows[], kr_shader_csg[], kr_shader_lights[], kr_shader_sky[], kr_shader_material[];

typedef struct {
    unsigned features;
    const char *csg_formula;
    GLuint program;
} variant;

// Exact, and the same in every locale.
static void define_float(kr_text *text, const char *name, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    kr_text_append(text, "#define %s uintBitsToFloat(%" PRIu32 "u)\n", name, bits);
}

kr_programs kr_programs_create(const kr_gl *gl, const kr_snapshot *snapshot,
                               const kr_draw_settings *settings, kr_log *log) {
    bool few = snapshot->light_count <= KR_FEW_LIGHTS;
    bool mirrors = settings->depth > 0;
    kr_text text = {0};
    kr_text_append(&text,
                   "#version 450 core\n#define SHADOWS %d\n#define TINTED_SHADOWS %d\n"
                   "#define LIGHT_COUNT %zu\n#define FEW_LIGHTS %d\n#define EACH_LIGHT(F)",
                   settings->shadows && snapshot->light_count > 0, snapshot->film_has_glass,
                   snapshot->light_count, few);
    for (size_t i = 0; few && i < snapshot->light_count; i++) {
        kr_text_append(&text, " F(%zu, %d)", i, (int)kr_light_made_round(snapshot->lights[i]).kind);
    }
    kr_text_append(&text, "\n#define MIRRORED_GRADIENT %d\n#define MIRRORED_PANORAMA %d\n",
                   mirrors && snapshot->sky.has_zenith, mirrors && snapshot->sky.picture);
    kr_text_append(&text, "#define FOG %d\n", settings->fog > 0);
    define_float(&text, "SKY_TURN", (float)remainder(settings->sky_turn / 360, 1));
    return (kr_programs){.gl = gl, .log = log, .definitions = kr_text_take(&text)};
}

static void destroy_variant(void *made) {
    free((void *)((variant *)made)->csg_formula);
    free(made);
}

void kr_programs_release(kr_programs *programs) {
    tdestroy(programs->variants, destroy_variant);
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

static GLuint build(kr_programs *programs, const variant *wanted) {
#define NAME(feature) #feature,
    static const char *const names[] = {KR_PROGRAM_FEATURES(NAME)};
#undef NAME
    kr_text text = {0};
    kr_text_append(&text, "%s%s", programs->definitions, wanted->csg_formula);
    for (size_t i = 0; i < KR_COUNT(names); i++) {
        kr_text_append(&text, "#define %s %u\n", names[i], wanted->features >> i & 1);
    }
    const char *vertex[] = {text.bytes, kr_shader_vertex};
    const char *fragment[] = {text.bytes,        kr_shader_lights,   kr_shader_material,
                              kr_shader_shadows, kr_shader_lighting, kr_shader_csg,
                              kr_shader_sky,     kr_shader_fragment};
    GLuint program = kr_programs_link(programs, (kr_shader_text){vertex, KR_COUNT(vertex)},
                                      (kr_shader_text){fragment, KR_COUNT(fragment)});
    free(text.bytes);
    return program;
}

static int compare_variants(const void *left, const void *right) {
    const variant *a = left;
    const variant *b = right;
    if (a->features != b->features) {
        return a->features < b->features ? -1 : 1;
    }
    return strcmp(a->csg_formula, b->csg_formula);
}

void kr_programs_use(kr_programs *programs, unsigned features, const char *csg_formula) {
    variant wanted = {features, csg_formula, 0};
    variant *const *known = tfind(&wanted, &programs->variants, compare_variants);
    if (!known) {
        wanted.program = build(programs, &wanted);
        wanted.csg_formula = kr_text_format("%s", csg_formula);
        known = kr_require_memory(tsearch(kr_duplicate(&wanted, 1, sizeof wanted),
                                          &programs->variants, compare_variants));
    }
    programs->gl->UseProgram((*known)->program);
}
