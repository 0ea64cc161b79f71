#include "export/document.h"

#include "export/meshing.h"
#include "format/number.h"

#include <search.h>

enum { DIGITS = 10, FLOAT_DIGITS = 7, DEEPEST_INDENT = 32 };

// Less than this share of its neighbours, a number is rounding noise.
#define NOISE 1e-13

static void append_group(kr_text *text, const double *numbers, size_t count, int digits) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = kr_max(largest, fabs(numbers[i]));
    }
    kr_text_append_bytes(text, " ", 1);
    for (size_t i = 0; i < count; i++) {
        kr_text_append_bytes(text, " ", 1);
        kr_number_append(text, fabs(numbers[i]) < NOISE * largest ? 0 : numbers[i], digits);
    }
}

void kr_export_append_numbers(kr_text *text, const double *numbers, size_t count) {
    append_group(text, numbers, count, DIGITS);
}

static kr_text *start_line(kr_document *document, const char *directive) {
    int indent = (int)kr_min((double)kr_document_depth(document), DEEPEST_INDENT);
    kr_text_append(&document->shapes, "\n%*s%s", indent, "", directive);
    return &document->shapes;
}

static void open_scope(kr_document *document, const char *closer) {
    KR_PUSH(document->closers, closer);
    if (document->closers.count > document->deepest) {
        document->deepest = document->closers.count;
    }
}

void kr_document_close_to(kr_document *document, size_t depth) {
    while (document->closers.count > depth) {
        const char *closer = document->closers.items[--document->closers.count];
        if (closer) {
            start_line(document, closer);
        }
    }
}

static bool is_plain(const kr_mat3 *linear) {
    return kr_mat3_norm(kr_mat3_add_scaled(*linear, kr_mat3_identity(), -1)) < NOISE;
}

void kr_document_open_matrix(kr_document *document, const kr_affine *matrix) {
    if (is_plain(&matrix->linear) && kr_vec3_largest(matrix->translation) == 0) {
        return;
    }
    bool by_columns = document->dialect == KR_DIALECT_C;
    kr_text *text = start_line(document, by_columns ? "#static_affine" : "#group_begin");
    double noise = NOISE * kr_mat3_norm(matrix->linear);
    for (int i = 0; i < 16; i++) {
        int row = by_columns ? i % 4 : i / 4;
        int column = by_columns ? i / 4 : i % 4;
        double entry = kr_affine_entry(matrix, row, column);
        kr_text_append(text, "%s", i % 4 == 0 ? "  " : " ");
        kr_number_append(text, row < 3 && column < 3 && fabs(entry) < noise ? 0 : entry, DIGITS);
    }
    open_scope(document, by_columns ? NULL : "#group_end");
}

void kr_document_open_joint(kr_document *document, const char *name) {
    bool is_modern = document->dialect == KR_DIALECT_C;
    kr_text_append(start_line(document, is_modern ? "#dynamic_affine" : "#joint_begin"), " %s",
                   name);
    open_scope(document, is_modern ? NULL : "#joint_end");
}

void kr_document_open_list(kr_document *document) {
    if (document->dialect == KR_DIALECT_C) {
        start_line(document, "#shape_list_begin");
        open_scope(document, "#shape_list_end");
    }
}

void kr_document_open_operation(kr_document *document, const char *directive) {
    start_line(document, directive);
    open_scope(document, NULL);
}

typedef struct {
    uint32_t material, number;
} numbering;

static int compare_numberings(const void *left, const void *right) {
    uint32_t a = ((const numbering *)left)->material;
    uint32_t b = ((const numbering *)right)->material;
    return (a > b) - (a < b);
}

static uint32_t number_material(kr_document *document, uint32_t material) {
    numbering wanted = {material, (uint32_t)document->used_materials.count};
    numbering *const *known = tfind(&wanted, &document->material_numbers, compare_numberings);
    if (known) {
        return (*known)->number;
    }
    kr_require_memory(tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &document->material_numbers,
                              compare_numberings));
    KR_PUSH(document->used_materials, material);
    return wanted.number;
}

// Half the size along each axis, of the directive's own shape. A matrix does the rest.
static kr_vec3 measure_reach(const kr_solid *solid) {
    kr_mat3 axes = kr_mat3_transpose(solid->frame.linear);
    kr_vec3 reach;
    for (int i = 0; i < 3; i++) {
        reach.at[i] = kr_vec3_length(kr_mat3_row(&axes, i));
    }
    if (solid->kind == KR_SPHERE || solid->kind == KR_TORUS) {
        return kr_vec3_splat(reach.x);
    }
    return solid->kind == KR_BOX ? reach : kr_vec3_make(reach.x, reach.y, reach.x);
}

static void append_sizes(kr_text *text, const kr_solid *solid, kr_vec3 reach) {
    if (solid->kind == KR_SPHERE) {
        kr_export_append_number(text, reach.x);
    } else if (solid->kind == KR_BOX) {
        kr_export_append_vector(text, kr_vec3_scale(reach, 2));
    } else if (solid->kind == KR_TORUS) {
        kr_export_append_numbers(text,
                                 (double[]){reach.x * solid->tube, reach.x * (1 - solid->tube)}, 2);
    } else {
        kr_export_append_numbers(text, (double[]){reach.x, 2 * reach.y}, 2);
    }
}

void kr_document_add_solid(kr_document *document, const kr_solid *solid) {
    static const char *const directives[KR_SOLID_KINDS] = {
        "#shape_sphere", "#shape_box", "#shape_cylinder", "#shape_cone", "#shape_torus"};
    if (solid->kind == KR_TORUS && document->dialect != KR_DIALECT_C) {
        kr_surface surface = kr_export_solid_surface(solid);
        kr_document_add_surface(document, &surface);
        kr_surface_release(&surface);
        return;
    }
    size_t depth = kr_document_depth(document);
    kr_vec3 reach = measure_reach(solid);
    kr_affine rest = solid->frame;
    rest.linear =
        kr_mat3_multiply(rest.linear, kr_mat3_diagonal(1 / reach.x, 1 / reach.y, 1 / reach.z));
    bool needs_matrix = !is_plain(&rest.linear);
    if (needs_matrix) {
        kr_document_open_matrix(document, &rest);
    }
    kr_text *text = start_line(document, directives[solid->kind]);
    kr_text_append(text, " %u", number_material(document, solid->material));
    kr_export_append_vector(text, needs_matrix ? kr_vec3_splat(0) : rest.translation);
    append_sizes(text, solid, reach);
    kr_document_close_to(document, depth);
    document->shape_count++;
}

static void append_vertex(kr_text *text, const kr_surface_vertex *vertex) {
    kr_export_append_vector(text, vertex->position);
    append_group(text, kr_vec3_from_floats(vertex->normal).at, 3, FLOAT_DIGITS);
    append_group(text, (double[]){vertex->uv[0], vertex->uv[1]}, 2, FLOAT_DIGITS);
}

// A vertex's number in the file, or in dialect B in its list.
typedef struct {
    size_t list; // plus one; 0 if it is not written yet
    size_t number;
} written_vertex;

static void write_vertices(kr_document *document, const kr_surface *surface, size_t first,
                           size_t end, written_vertex *written) {
    bool is_local = document->dialect == KR_DIALECT_B;
    size_t list = is_local ? first + 1 : 1;
    size_t local_count = 0;
    for (size_t i = 3 * first; i < 3 * end; i++) {
        uint32_t corner = surface->triangles.items[i / 3].corners[i % 3];
        if (written[corner].list == list) {
            continue;
        }
        written[corner] =
            (written_vertex){list, is_local ? local_count++ : document->vertex_count++};
        if (!is_local) {
            kr_text_append(&document->vertices, "\n#vertex");
        }
        append_vertex(is_local ? start_line(document, "#vertex") : &document->vertices,
                      &surface->vertices.items[corner]);
    }
}

// The triangles from `first` to before `end` have one material.
static void write_run(kr_document *document, const kr_surface *surface, size_t first, size_t end,
                      written_vertex *written) {
    size_t depth = kr_document_depth(document);
    uint32_t material = number_material(document, surface->triangles.items[first].material);
    if (document->dialect == KR_DIALECT_B) {
        kr_text_append(start_line(document, "#shape_triangles_begin"), " %u", material);
        open_scope(document, "#shape_triangles_end");
    } else if (document->dialect == KR_DIALECT_C) {
        kr_text_append(start_line(document, "#shape_triangles"), " %u", material);
        open_scope(document, NULL);
        kr_document_open_list(document);
    }
    write_vertices(document, surface, first, end, written);
    for (size_t i = first; i < end; i++) {
        const uint32_t *corners = surface->triangles.items[i].corners;
        kr_text *text = start_line(document, "#shape_triangle");
        if (document->dialect == KR_DIALECT_A) {
            kr_text_append(text, " %u ", material);
        }
        kr_text_append(text, " %zu %zu %zu", written[corners[0]].number, written[corners[1]].number,
                       written[corners[2]].number);
    }
    kr_document_close_to(document, depth);
}

void kr_document_add_surface(kr_document *document, const kr_surface *surface) {
    written_vertex *written = KR_NEW(written_vertex, surface->vertices.count);
    const kr_triangle *triangles = surface->triangles.items;
    for (size_t first = 0, end = 0; first < surface->triangles.count; first = end) {
        while (end < surface->triangles.count &&
               triangles[end].material == triangles[first].material) {
            end++;
        }
        write_run(document, surface, first, end, written);
    }
    document->shape_count += surface->triangles.count;
    free(written);
}

size_t kr_document_include(kr_document *document, const char *name) {
    KR_PUSH(document->includes, name);
    return document->includes.count - 1;
}

void kr_document_add_instance(kr_document *document, size_t include) {
    kr_text_append(start_line(document, "#ray_file_instance"), " %zu", include);
    document->shape_count++;
}

// Starts a paragraph of declarations, which in dialect A are counted.
static void start_section(const kr_document *document, kr_text *text, const char *noun,
                          size_t count) {
    kr_text_append(text, "%s", count > 0 ? "\n" : "");
    if (document->dialect == KR_DIALECT_A && count > 0) {
        kr_text_append(text, "\n#%s_num %zu", noun, count);
    }
}

static void append_and_release(kr_text *text, kr_text *part) {
    if (part->length > 0) {
        kr_text_append_bytes(text, part->bytes, part->length);
    }
    free(kr_text_take(part));
}

static void append_material(kr_text *text, const kr_material *material, int32_t texture,
                            const char *name) {
    kr_text_append(text, "\n#material");
    kr_export_append_vector(text, material->emissive);
    kr_export_append_vector(text, material->ambient);
    kr_export_append_vector(text, material->diffuse);
    kr_export_append_vector(text, material->specular);
    kr_export_append_number(text, material->shininess);
    kr_export_append_vector(text, material->transparent);
    kr_export_append_number(text, material->refraction);
    kr_text_append(text, "  %d  !%s!", texture, name);
}

static void declare_materials(const kr_document *document, kr_text *text) {
    kr_text materials = {0};
    kr_text textures = {0};
    int32_t texture_count = 0;
    int32_t *numbers =
        KR_NEW(int32_t, document->materials->scene->assets.textures.count + 1); // plus one
    for (size_t i = 0; i < document->used_materials.count; i++) {
        uint32_t index = document->used_materials.items[i];
        kr_material material = kr_export_material(document->materials, index);
        int32_t texture = material.texture;
        if (texture != KR_NO_TEXTURE && numbers[texture] == 0) {
            numbers[texture] = ++texture_count;
            kr_text_append(&textures, "\n#texture %s",
                           kr_export_texture_name(document->materials, texture));
        }
        char *name = kr_export_material_name(document->materials, index);
        append_material(&materials, &material, texture == KR_NO_TEXTURE ? -1 : numbers[texture] - 1,
                        name);
        free(name);
    }
    start_section(document, text, "texture", (size_t)texture_count);
    append_and_release(text, &textures);
    start_section(document, text, "material", document->used_materials.count);
    append_and_release(text, &materials);
    free(numbers);
}

kr_bytes kr_document_finish(kr_document *document, const char *setting, const char *key_name) {
    kr_text text = {0};
    kr_text_append(&text, "%s", setting);
    declare_materials(document, &text);
    start_section(document, &text, "vertex", document->vertex_count);
    append_and_release(&text, &document->vertices);
    start_section(document, &text, "ray_file", document->includes.count);
    for (size_t i = 0; i < document->includes.count; i++) {
        kr_text_append(&text, "\n#ray_file %s", document->includes.items[i]);
    }
    if (key_name) {
        start_section(document, &text, "key_file", 1);
        kr_text_append(&text, "\n#key_file %s", key_name);
    }
    kr_text_append(&text, "\n");
    append_and_release(&text, &document->shapes);
    kr_text_append(&text, "\n");
    free(document->used_materials.items);
    tdestroy(document->material_numbers, free);
    free(document->includes.items);
    free(document->closers.items);
    size_t size = text.length;
    return (kr_bytes){kr_text_take(&text), size};
}
