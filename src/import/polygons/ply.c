// PLY, as text or binary (Turk, "The PLY Polygon File Format", 1994), with MeshLab's textures.
#include "base/limits.h"
#include "import/bytes.h"
#include "import/polygons/builder.h"
#include "import/polygons/formats.h"
#include "import/polygons/ply_header.h"

typedef KR_ARRAY(double) number_list;

typedef struct {
    kr_import *import;
    kr_words words;
    const char *end; // of the data
    kr_ply_header header;
    kr_polygon_builder builder;
    KR_ARRAY(kr_face_corner) vertices;

    // The item that was read last, and where it starts.
    kr_word start;
    double values[KR_PLY_INDICES];
    number_list indices, corner_uvs;
} reader;

static bool read_binary_value(reader *r, kr_ply_type type, double *value) {
    const char *at = r->words.at;
    if ((size_t)(r->end - at) < type.size) {
        return kr_import_fail(r->import, "it is cut short");
    }
    uint64_t bits = r->header.format == KR_PLY_BIG_ENDIAN ? kr_big_endian(at, type.size)
                                                          : kr_little_endian(at, type.size);
    r->words.at += type.size;
    if (type.kind == KR_PLY_REAL) {
        *value = kr_real_from_bits(bits, type.size);
    } else {
        *value = type.kind == KR_PLY_SIGNED ? kr_signed_from_bits(bits, type.size) : (double)bits;
    }
    return true;
}

static bool read_value(reader *r, kr_ply_type type, double *value) {
    if (r->header.format != KR_PLY_TEXT) {
        return read_binary_value(r, type, value);
    }
    kr_word word = kr_words_next_in_text(&r->words);
    r->start = r->start.length > 0 ? r->start : word;
    return kr_word_to_number(word, value) ||
           kr_words_fail(&r->words, word, word.length ? "expected a number" : "it is cut short");
}

// `list` may be NULL, to pass over it.
static bool read_list(reader *r, const kr_ply_property *property, number_list *list) {
    double length = 0;
    if (!read_value(r, property->length_type, &length)) {
        return false;
    }
    if (!(length >= 0 && length <= (double)(r->end - r->words.at))) {
        return kr_words_fail(&r->words, r->start, "a list cannot have %g items here", length);
    }
    for (size_t i = 0; i < (size_t)length; i++) {
        double value = 0;
        if (!read_value(r, property->type, &value)) {
            return false;
        }
        if (list) {
            KR_PUSH(*list, value);
        }
    }
    return true;
}

static bool read_property(reader *r, const kr_ply_property *property) {
    kr_ply_role role = property->role;
    if (role == KR_PLY_INDICES || role == KR_PLY_CORNER_UVS) {
        return read_list(r, property, role == KR_PLY_INDICES ? &r->indices : &r->corner_uvs);
    }
    if (property->length_type.size > 0) {
        return read_list(r, property, NULL);
    }
    if (!read_value(r, property->type, &r->values[role])) {
        return false;
    }
    if (role >= KR_PLY_RED && role <= KR_PLY_ALPHA && property->type.kind != KR_PLY_REAL) {
        r->values[role] /= property->type.size == 2 ? UINT16_MAX : UINT8_MAX;
    }
    return true;
}

static bool read_item(reader *r, const kr_ply_element *element) {
    memset(r->values, 0, sizeof r->values);
    r->values[KR_PLY_ALPHA] = 1;
    r->indices.count = r->corner_uvs.count = 0;
    r->start = (kr_word){r->words.at, 0};
    for (size_t i = 0; i < element->properties.count; i++) {
        if (!read_property(r, &element->properties.items[i])) {
            return false;
        }
    }
    if (r->header.format == KR_PLY_TEXT && kr_words_rest(&r->words).length > 0) {
        kr_import_leave_out(r->import, "values that its header does not declare");
    }
    return true;
}

// Some programs write floats that run to 255.
static void take_colour(const reader *r, const kr_ply_element *element, kr_face_corner *corner) {
    if (!element->has[KR_PLY_RED]) {
        return;
    }
    double rgba[4];
    memcpy(rgba, &r->values[KR_PLY_RED], sizeof rgba);
    double white = kr_vec3_largest(kr_vec3_from_doubles(rgba)) >= 2 ? UINT8_MAX : 1;
    rgba[3] *= rgba[3] >= 2 ? white / UINT8_MAX : white;
    kr_face_corner_set_colour(corner, rgba, white);
}

static void add_vertex(reader *r, const kr_ply_element *element) {
    kr_face_corner corner = {.vertex.position = kr_vec3_from_doubles(&r->values[KR_PLY_X]),
                             .point = (uint32_t)r->vertices.count};
    kr_face_corner_set_normal(&corner, kr_vec3_from_doubles(&r->values[KR_PLY_NORMAL_X]));
    kr_face_corner_set_uv(&corner, r->values[KR_PLY_U], r->values[KR_PLY_U + 1]);
    take_colour(r, element, &corner);
    KR_PUSH(r->vertices, corner);
}

// Scanners write NaN for points that they missed, so a position is judged only when it is used.
static bool add_corner(reader *r, const kr_ply_element *element, size_t place) {
    double index = r->indices.items[place];
    if (!(index >= 0 && index < (double)r->vertices.count)) {
        return kr_words_fail(&r->words, r->start, "a face names vertex %.10g, but there are %zu",
                             index, r->vertices.count);
    }
    kr_face_corner corner = r->vertices.items[(size_t)index];
    if (!kr_is_sound_position(corner.vertex.position)) {
        return kr_words_fail(&r->words, r->start, KR_UNSOUND_POSITION);
    }
    if (2 * place + 1 < r->corner_uvs.count) {
        const double *uv = &r->corner_uvs.items[2 * place];
        kr_face_corner_set_uv(&corner, uv[0], uv[1]);
    }
    take_colour(r, element, &corner);
    KR_PUSH(r->builder.face, corner);
    return true;
}

static void add_face(reader *r, const kr_ply_element *element) {
    for (size_t i = 0; i < r->indices.count; i++) {
        if (!add_corner(r, element, i)) {
            return;
        }
    }
    double texture = r->values[KR_PLY_TEXTURE_NUMBER];
    bool is_known = texture >= 0 && texture < (double)r->header.textures.count;
    kr_polygon_builder_end_face(&r->builder, is_known ? (uint32_t)texture : 0);
}

// An index of -1 starts a new strip.
static void add_strips(reader *r, const kr_ply_element *element) {
    size_t length = 0;
    for (size_t i = 0; i < r->indices.count && !r->import->has_failed; i++) {
        length = r->indices.items[i] == -1 ? 0 : length + 1;
        size_t odd = length % 2;
        if (length >= 3 && add_corner(r, element, i - 1 - odd) &&
            add_corner(r, element, i - 2 + odd) && add_corner(r, element, i)) {
            kr_polygon_builder_end_face(&r->builder, 0);
        }
    }
}

static void ignore_item(KR_UNUSED reader *r, KR_UNUSED const kr_ply_element *element) {
}

typedef void item_user(reader *r, const kr_ply_element *element);

static item_user *choose_use(const reader *r, const kr_ply_element *element, bool takes_faces) {
    if (kr_word_is(element->name, "vertex") && element->has[KR_PLY_X]) {
        return takes_faces ? ignore_item : add_vertex;
    }
    if (element->has[KR_PLY_INDICES] && !kr_word_is(element->name, "range_grid")) {
        item_user *add = kr_word_is(element->name, "tristrips") ? add_strips : add_face;
        return takes_faces ? add : ignore_item;
    }
    if (element->count > 0) {
        kr_import_leave_out(r->import, "its '%.*s' elements", KR_WORD_ARGUMENTS(element->name));
    }
    return ignore_item;
}

static void read_element(reader *r, const kr_ply_element *element, item_user *use) {
    for (size_t i = 0; i < element->count && element->properties.count > 0; i++) {
        if (r->import->has_failed || !read_item(r, element)) {
            return;
        }
        use(r, element);
    }
}

// Faces may come before their vertices, so the elements up to the last vertices are read twice.
static void read_elements(reader *r) {
    const kr_ply_element *elements = r->header.elements.items;
    const char *data = r->words.at;
    size_t first_face = 0;
    size_t end_of_vertices = 0;
    for (size_t i = 0; i < r->header.elements.count; i++) {
        end_of_vertices = kr_word_is(elements[i].name, "vertex") ? i + 1 : end_of_vertices;
    }
    for (size_t i = 0; i < end_of_vertices; i++) {
        read_element(r, &elements[i], choose_use(r, &elements[i], false));
        if (first_face == i && !elements[i].has[KR_PLY_INDICES]) {
            first_face++;
            data = r->words.at;
        }
    }
    r->words.at = data;
    for (size_t i = first_face; i < r->header.elements.count; i++) {
        read_element(r, &elements[i], choose_use(r, &elements[i], true));
    }
    double number = 0;
    if (r->header.format == KR_PLY_TEXT && !r->import->has_failed &&
        kr_word_to_number(kr_words_next_in_text(&r->words), &number)) {
        kr_import_leave_out(r->import, "the lines after those that its header counts");
    }
}

static void add_materials(reader *r) {
    kr_import *import = r->import;
    for (size_t i = 0; i < r->header.textures.count && !import->has_failed; i++) {
        kr_word word = r->header.textures.items[i];
        char *name = kr_text_copy(word.start, word.length);
        char *path = kr_import_find(import, name, import->source->path);
        if (!path) {
            kr_import_miss_texture(import, name);
        }
        kr_polygon_builder_add_material(&r->builder, kr_vec3_splat(path ? 1 : KR_PLAIN_GREY),
                                        path ? kr_import_add_texture(import, path) : KR_NO_TEXTURE);
        free(name);
    }
    if (r->header.textures.count == 0) {
        double grey = r->builder.colours.count > 0 ? 1 : KR_PLAIN_GREY;
        kr_polygon_builder_add_material(&r->builder, kr_vec3_splat(grey), KR_NO_TEXTURE);
    }
}

static bool is_binary(const kr_source *source) {
    const char *end = strstr(source->text, "end_header");
    const char *format = strstr(source->text, "binary_");
    return format && (!end || format < end);
}

void kr_ply_read(kr_import *import) {
    kr_source *text = is_binary(import->source) ? NULL : kr_import_decode(import);
    const kr_source *source = text ? text : import->source;
    reader r = {.import = import,
                .words = {import, text, source->text, false},
                .end = source->text + source->length,
                .builder = {.import = import}};
    if (!import->has_failed && kr_ply_header_read(&r.words, &r.header)) {
        r.words.source = r.header.format == KR_PLY_TEXT ? text : NULL;
        read_elements(&r);
        add_materials(&r);
    }
    if (r.vertices.count > 0 && r.builder.surface.triangles.count == 0) {
        kr_import_fail(import, "its header declares no faces with indices, only a cloud of points");
    }
    kr_polygon_builder_finish(&r.builder);
    kr_ply_header_release(&r.header);
    free(r.vertices.items);
    free(r.indices.items);
    free(r.corner_uvs.items);
    kr_source_destroy(text);
}
