#include "gl/painter.h"

enum { PER_VERTEX, PER_INSTANCE };
enum { VERTEX_ATTRIBUTES = 3, INSTANCE_ATTRIBUTES = 6, MATERIAL_VECTORS = 8 };

static void add_attribute(const kr_painter *painter, GLuint index, GLuint binding, GLint floats,
                          size_t offset) {
    const kr_gl *gl = painter->gl;
    gl->EnableVertexArrayAttrib(painter->layout, index);
    gl->VertexArrayAttribFormat(painter->layout, index, floats, GL_FLOAT, GL_FALSE, (GLuint)offset);
    gl->VertexArrayAttribBinding(painter->layout, index, binding);
}

kr_painter kr_painter_create(const kr_gl *gl, const kr_assets *assets, kr_programs programs) {
    kr_painter painter = {gl, programs, .textures = KR_NEW(GLuint, assets->textures.count)};
    gl->CreateVertexArrays(1, &painter.layout);
    add_attribute(&painter, 0, PER_VERTEX, 3, offsetof(kr_vertex, position));
    add_attribute(&painter, 1, PER_VERTEX, 3, offsetof(kr_vertex, normal));
    add_attribute(&painter, 2, PER_VERTEX, 2, offsetof(kr_vertex, uv));
    for (GLuint row = 0; row < INSTANCE_ATTRIBUTES; row++) {
        add_attribute(&painter, VERTEX_ATTRIBUTES + row, PER_INSTANCE, 4, row * sizeof(float[4]));
    }
    gl->VertexArrayBindingDivisor(painter.layout, PER_INSTANCE, 1);
    for (size_t i = 0; i < assets->textures.count; i++) {
        painter.textures[i] = kr_gl_upload_picture(gl, &assets->textures.items[i]);
    }
    return painter;
}

void kr_painter_release(kr_painter *painter) {
    kr_programs_release(&painter->programs);
    free(painter->textures);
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

static void set_material(kr_painter *painter, const kr_gl_pass *pass, const kr_gl_draw *draw) {
    const kr_gl *gl = painter->gl;
    const kr_snapshot *snapshot = painter->list->snapshot;
    const kr_material *material = &snapshot->materials[draw->range.material];
    unsigned variant = pass->program | (draw->flags & KR_DRAW_CSG ? KR_PROGRAM_CSG : 0);
    if (pass->program == KR_PROGRAM_LIT && material->texture != KR_NO_TEXTURE) {
        variant |= KR_PROGRAM_TEXTURED;
        gl->BindTextureUnit(KR_UNIT_TEXTURE, painter->textures[material->texture]);
    }
    if (pass->program == KR_PROGRAM_LIT && kr_vec3_largest(material->specular) > 0) {
        variant |= KR_PROGRAM_SHINY;
    }
    kr_programs_use(&painter->programs, variant);
    gl->UniformMatrix4fv(KR_UNIFORM_PROJECTION, 1, GL_TRUE, pass->projection.rows[0]);

    float vectors[MATERIAL_VECTORS][4] = {{0}}; // as shaders/lights.glsl names them
    kr_vec3_to_floats(kr_material_glow(material, snapshot->ambient), vectors[0]);
    kr_vec3_to_floats(material->ambient, vectors[1]);
    kr_vec3_to_floats(material->diffuse, vectors[2]);
    kr_vec3_to_floats(material->specular, vectors[3]);
    kr_vec3_to_floats(material->transparent, vectors[4]);
    vectors[3][3] = (float)material->shininess;
    vectors[4][3] = pass->cull_back_faces;
    kr_vec3_to_floats(snapshot->camera.forward, vectors[5]);
    vectors[5][3] = snapshot->camera.size > 0 ? 1.0F : 0.0F;
    kr_vec3_to_floats(snapshot->background, vectors[6]);
    kr_vec3_to_floats(snapshot->sky.zenith, vectors[7]);
    if (pass->program & (KR_PROGRAM_LIT | KR_PROGRAM_TINT)) {
        gl->Uniform4fv(KR_UNIFORM_MATERIAL, MATERIAL_VECTORS, vectors[0]);
    }
    if (pass->see_through) {
        gl->BlendColor(vectors[4][0], vectors[4][1], vectors[4][2], 0);
    }
}

static void set_culling(const kr_gl *gl, const kr_gl_pass *pass, unsigned flags) {
    bool hidden_anyway = pass->from_camera && flags & KR_DRAW_SEEN_FROM_OUTSIDE;
    bool cull =
        (pass->cull_back_faces || hidden_anyway) && !(flags & (KR_DRAW_GLASS | KR_DRAW_CSG));
    (cull ? gl->Enable : gl->Disable)(GL_CULL_FACE);
    gl->FrontFace(flags & KR_DRAW_MIRRORED ? GL_CW : GL_CCW);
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
        set_material(painter, pass, draw);
        set_culling(gl, pass, draw->flags);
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
