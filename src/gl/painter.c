#include "gl/painter.h"

// The vertex shader's inputs, and the buffers that they come from.
enum { PER_VERTEX, PER_INSTANCE, FIRST_EXTRA_BUFFER };
enum { VERTEX_ATTRIBUTES = 3, INSTANCE_ATTRIBUTES = 6, FIRST_EXTRA_ATTRIBUTE = 9 };
enum { MATERIAL_VECTORS = 9 };

static const struct {
    GLint floats;
    GLsizei stride;
    unsigned needed_by; // features
} extras[KR_GL_EXTRAS] = {[KR_GL_SECOND_UVS] = {2, sizeof(float[2]), KR_PROGRAM_DETAIL},
                          [KR_GL_COLOURS] = {4, sizeof(float[4]), KR_PROGRAM_COLOURS},
                          [KR_GL_TANGENTS] = {4, sizeof(float[4]), KR_PROGRAM_TANGENTS},
                          [KR_GL_REST_VERTICES] = {3, sizeof(kr_vertex), KR_PROGRAM_NOISE}};

static void add_attribute(const kr_painter *painter, GLuint index, GLuint binding, GLint floats,
                          size_t offset) {
    const kr_gl *gl = painter->gl;
    gl->EnableVertexArrayAttrib(painter->layout, index);
    gl->VertexArrayAttribFormat(painter->layout, index, floats, GL_FLOAT, GL_FALSE, (GLuint)offset);
    gl->VertexArrayAttribBinding(painter->layout, index, binding);
}

kr_painter kr_painter_create(const kr_gl *gl, const kr_assets *assets,
                             const kr_draw_settings *settings, kr_programs programs) {
    kr_painter painter = {gl, settings, programs, .textures = kr_gl_textures_create(gl, assets)};
    gl->CreateVertexArrays(1, &painter.layout);
    add_attribute(&painter, 0, PER_VERTEX, 3, offsetof(kr_vertex, position));
    add_attribute(&painter, 1, PER_VERTEX, 3, offsetof(kr_vertex, normal));
    add_attribute(&painter, 2, PER_VERTEX, 2, offsetof(kr_vertex, uv));
    for (GLuint row = 0; row < INSTANCE_ATTRIBUTES; row++) {
        add_attribute(&painter, VERTEX_ATTRIBUTES + row, PER_INSTANCE, 4, row * sizeof(float[4]));
    }
    gl->VertexArrayBindingDivisor(painter.layout, PER_INSTANCE, 1);
    for (GLuint i = 0; i < KR_GL_EXTRAS; i++) {
        add_attribute(&painter, FIRST_EXTRA_ATTRIBUTE + i, FIRST_EXTRA_BUFFER + i, extras[i].floats,
                      0);
    }
    painter.extras_enabled = true;
    return painter;
}

void kr_painter_release(kr_painter *painter) {
    kr_programs_release(&painter->programs);
    kr_gl_textures_release(&painter->textures);
}

void kr_painter_load(kr_painter *painter, const kr_draw_list *list) {
    const kr_gl *gl = painter->gl;
    painter->list = list;
    kr_gl_upload(gl, &painter->instances, list->instances.items,
                 list->instances.count * sizeof(kr_gl_instance));
    gl->VertexArrayVertexBuffer(painter->layout, PER_INSTANCE, painter->instances, 0,
                                sizeof(kr_gl_instance));
    if (list->any_flags & KR_DRAW_CSG) {
        kr_gl_upload(gl, &painter->csg_leaves, list->csg_leaves.items,
                     list->csg_leaves.count * sizeof(kr_gl_csg_leaf));
        kr_gl_upload(gl, &painter->csg_steps, list->csg_program.steps.items,
                     list->csg_program.steps.count * sizeof(kr_csg_step));
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, KR_BUFFER_CSG_LEAVES, painter->csg_leaves);
        gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, KR_BUFFER_CSG_STEPS, painter->csg_steps);
    }
}

static unsigned find_lit_features(const kr_painter *painter, const kr_material *material,
                                  const kr_gl_mesh *mesh) {
    unsigned features = material->texture != KR_NO_TEXTURE ? KR_PROGRAM_TEXTURED : 0;
    if (material->is_unlit) {
        return features | KR_PROGRAM_UNLIT;
    }
    if (kr_vec3_largest(material->specular) > 0 || kr_material_has_varied_finish(material)) {
        features |= KR_PROGRAM_SHINY;
    }
    if (kr_material_is_two_sided(material, painter->settings->two_sided)) {
        features |= KR_PROGRAM_TWO_SIDED;
    }
    if (mesh->is_smooth && painter->settings->shadows) {
        features |= KR_PROGRAM_SMOOTH;
    }
    if (mesh->extras[KR_GL_TANGENTS] && material->maps[KR_MAP_NORMAL].is_used) {
        features |= KR_PROGRAM_TANGENTS;
    }
    return features;
}

static unsigned find_features(const kr_painter *painter, const kr_gl_pass *pass,
                              const kr_gl_draw *draw) {
    const kr_material *material = &painter->list->snapshot->materials[draw->range.material];
    bool lit = pass->program == KR_PROGRAM_LIT;
    unsigned features = kr_gl_material_features(material, pass->program);
    if (draw->mesh->extras[KR_GL_COLOURS] && (lit || material->alpha_mode != KR_ALPHA_OPAQUE)) {
        features |= KR_PROGRAM_COLOURS;
    }
    if (features) {
        features |= KR_PROGRAM_DETAIL | (pass->see_through ? KR_PROGRAM_SEE_THROUGH : 0);
    }
    if (lit) {
        features |= find_lit_features(painter, material, draw->mesh);
    }
    return features | pass->program | (draw->flags & KR_DRAW_CSG ? KR_PROGRAM_CSG : 0);
}

static bool hides_back_faces(const kr_gl_pass *pass, unsigned flags) {
    return (pass->cull_back_faces && !(flags & KR_DRAW_GLASS)) || flags & KR_DRAW_ONE_SIDED;
}

// As shaders/lights.glsl names them.
static void set_terms(const kr_painter *painter, const kr_material *material, bool hides_back) {
    const kr_snapshot *snapshot = painter->list->snapshot;
    const kr_draw_settings *settings = painter->settings;
    float vectors[MATERIAL_VECTORS][4] = {{0}};
    kr_vec3_to_floats(kr_material_glow(material, snapshot->ambient), vectors[0]);
    kr_vec3_to_floats(material->ambient, vectors[1]);
    kr_vec3_to_floats(material->diffuse, vectors[2]);
    kr_vec3_to_floats(material->specular, vectors[3]);
    kr_vec3_to_floats(material->transparent, vectors[4]);
    vectors[3][3] = (float)material->shininess;
    vectors[4][3] = hides_back;
    kr_vec3_to_floats(snapshot->camera.forward, vectors[5]);
    vectors[5][3] = snapshot->camera.size > 0 ? 1.0F : 0.0F;
    kr_vec3_to_floats(snapshot->background, vectors[6]);
    kr_vec3_to_floats(snapshot->sky.zenith, vectors[7]);
    if (settings->fog > 0) {
        kr_vec3_to_floats(kr_fog_colour(settings, snapshot->background), vectors[8]);
        vectors[8][3] = (float)kr_min(painter->list->space.linear.at[0][0] / settings->fog, 1e30);
    }
    painter->gl->Uniform4fv(KR_UNIFORM_MATERIAL, MATERIAL_VECTORS, vectors[0]);
}

// A layer of glass is its own colour plus a share of what is behind. The least of the three shares
// is that of the backdrop, in alpha.
static void set_blending(const kr_gl *gl, const kr_material *material, unsigned features) {
    if (features & KR_PROGRAM_SEE_THROUGH) {
        gl->BlendFuncSeparate(GL_ONE, GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_ALPHA, GL_SRC1_ALPHA);
        return;
    }
    kr_vec3 t = material->transparent;
    gl->BlendFuncSeparate(GL_ONE, GL_CONSTANT_COLOR, GL_ONE_MINUS_CONSTANT_ALPHA,
                          GL_CONSTANT_ALPHA);
    gl->BlendColor((float)t.x, (float)t.y, (float)t.z, (float)kr_min(t.x, kr_min(t.y, t.z)));
}

static void set_material(kr_painter *painter, const kr_gl_pass *pass, const kr_gl_draw *draw,
                         unsigned features) {
    const kr_snapshot *snapshot = painter->list->snapshot;
    const kr_material *material = &snapshot->materials[draw->range.material];
    if (features & KR_PROGRAM_TEXTURED) {
        kr_gl_textures_bind(&painter->textures, KR_UNIT_TEXTURE, material->texture, false);
    }
    if (pass->program & (KR_PROGRAM_LIT | KR_PROGRAM_TINT)) {
        set_terms(painter, material, hides_back_faces(pass, draw->flags));
    }
    if (features & KR_PROGRAM_DETAIL) {
        kr_gl_material_set_detail(&painter->textures, material, features, snapshot->ambient,
                                  painter->list->space.linear.at[0][0]);
    }
    if (pass->see_through) {
        set_blending(painter->gl, material, features);
    }
}

static void use_program(kr_painter *painter, const kr_gl_pass *pass, const kr_gl_draw *draw,
                        unsigned features) {
    const kr_gl *gl = painter->gl;
    const kr_gl_small_tree *tree = draw->small_tree;
    kr_programs_use(&painter->programs, features, tree ? tree->formula : "");
    gl->UniformMatrix4fv(KR_UNIFORM_PROJECTION, 1, GL_TRUE, pass->projection.rows[0]);
    if (tree) {
        const kr_gl_csg_leaf *leaves = &painter->list->csg_leaves.items[tree->leaves.first];
        enum { VECTORS = sizeof *leaves / sizeof(float[4]) };
        gl->Uniform4fv(KR_UNIFORM_OWN_LEAF, VECTORS, leaves[draw->leaf].inverse[0]);
        gl->Uniform4fv(KR_UNIFORM_LEAVES, (GLsizei)(VECTORS * tree->leaves.count),
                       leaves->inverse[0]);
    }
}

static void set_culling(const kr_gl *gl, const kr_gl_pass *pass, unsigned flags) {
    bool hidden_anyway =
        pass->from_camera && flags & KR_DRAW_SEEN_FROM_OUTSIDE && !(flags & KR_DRAW_GLASS);
    bool cull = (hides_back_faces(pass, flags) || hidden_anyway) && !(flags & KR_DRAW_CSG);
    (cull ? gl->Enable : gl->Disable)(GL_CULL_FACE);
    gl->FrontFace((bool)(flags & KR_DRAW_MIRRORED) != pass->is_mirrored ? GL_CW : GL_CCW);
}

static void bind_extras(kr_painter *painter, const kr_gl_mesh *mesh, unsigned features) {
    const kr_gl *gl = painter->gl;
    painter->extras_enabled = features & KR_PROGRAM_DETAIL;
    for (GLuint i = 0; i < KR_GL_EXTRAS; i++) {
        if (!(features & extras[i].needed_by)) {
            gl->DisableVertexArrayAttrib(painter->layout, FIRST_EXTRA_ATTRIBUTE + i);
            continue;
        }
        gl->EnableVertexArrayAttrib(painter->layout, FIRST_EXTRA_ATTRIBUTE + i);
        if (mesh->extras[i]) {
            gl->VertexArrayVertexBuffer(painter->layout, FIRST_EXTRA_BUFFER + i, mesh->extras[i], 0,
                                        extras[i].stride);
        } else { // the vertices' own texture coordinates or positions stand in
            GLintptr offset = i == KR_GL_SECOND_UVS ? offsetof(kr_vertex, uv) : 0;
            gl->VertexArrayVertexBuffer(painter->layout, FIRST_EXTRA_BUFFER + i, mesh->vertices,
                                        offset, sizeof(kr_vertex));
        }
    }
}

void kr_painter_paint(kr_painter *painter, const kr_gl_pass *pass) {
    const kr_gl *gl = painter->gl;
    gl->BindVertexArray(painter->layout);
    unsigned with = pass->with | (pass->from_camera ? KR_DRAW_IN_VIEW : 0);
    for (size_t i = 0; i < painter->list->draws.count; i++) {
        const kr_gl_draw *draw = &painter->list->draws.items[i];
        if ((draw->flags & with) != with || draw->flags & pass->without) {
            continue;
        }
        unsigned features = find_features(painter, pass, draw);
        use_program(painter, pass, draw, features);
        set_material(painter, pass, draw, features);
        set_culling(gl, pass, draw->flags);
        if (painter->extras_enabled || features & KR_PROGRAM_DETAIL) {
            bind_extras(painter, draw->mesh, features);
        }
        gl->VertexArrayVertexBuffer(painter->layout, PER_VERTEX, draw->mesh->vertices, 0,
                                    sizeof(kr_vertex));
        gl->VertexArrayElementBuffer(painter->layout, draw->mesh->indices);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
        const void *offset = (const void *)(draw->range.first * sizeof(uint32_t[3]));
        gl->DrawElementsInstancedBaseInstance(
            GL_TRIANGLES, (GLsizei)(3 * draw->range.count), GL_UNSIGNED_INT, offset,
            (GLsizei)draw->instance_count, (GLuint)draw->first_instance);
    }
}
