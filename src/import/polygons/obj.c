// Wavefront's OBJ, with the colours that scanners put after a vertex.
#include "base/path.h"
#include "format/number.h"
#include "import/polygons/builder.h"
#include "import/polygons/formats.h"
#include "import/polygons/mtl.h"

#include <string.h>

enum { MOST_MATERIALS = 100000 };

typedef struct {
    kr_vec3 position;
    float colour[3]; // negative if it has none
} point;

typedef struct {
    char *name;
    bool has_vertex_colours;
} material_use;

typedef struct {
    kr_import *import;
    kr_words words;
    KR_ARRAY(point) points;
    KR_ARRAY(kr_vec3) uvs, normals;
    double white; // of vertex colours: 1 or 255
    // How many of each came before the line whose faces are being read. Negative indices count
    // back from there.
    size_t points_before, uvs_before, normals_before;
    kr_polygon_builder builder;
    kr_mtl_library library;
    KR_ARRAY(material_use) materials; // those that faces use
    kr_name_index materials_by_name;
    kr_word material_name;
    int32_t material; // of that name; KR_NONE until a face uses it
} reader;

// Such as "3.1+e2", or a line's last number with junk joined to it.
static bool take_marred_number(reader *r, double *number) {
    kr_words ahead = r->words;
    kr_word word = kr_words_next(&ahead);
    size_t length = word.length > 0 ? kr_number_scan(word.start, number) : 0;
    if (length == 0) {
        return false;
    }
    kr_import_warn(r->import, "odd-number", "'%.*s' is no number; it is read as %g",
                   KR_WORD_ARGUMENTS(word), *number);
    r->words = ahead;
    return true;
}

static void read_point(reader *r, kr_word keyword) {
    enum { WITH_WEIGHT = 4, WITH_COLOUR = 6 };
    double numbers[WITH_COLOUR + 1] = {0};
    size_t count = kr_words_take_numbers(&r->words, numbers, KR_COUNT(numbers));
    if (count == 2) {
        count += take_marred_number(r, &numbers[2]);
    }
    kr_word after = kr_words_next(&r->words);
    if (count < 2 || (count == 2 && after.length > 0)) { // flat drawings leave z out
        kr_words_fail(&r->words, after, "a vertex needs three numbers");
    }
    point p = {kr_vec3_from_doubles(numbers), {-1}};
    if (count == WITH_WEIGHT && numbers[3] != 0) {
        p.position = kr_vec3_scale(p.position, 1 / numbers[3]);
    }
    if (!kr_is_sound_position(p.position)) {
        kr_words_fail(&r->words, keyword, KR_UNSOUND_POSITION);
    }
    for (int c = 0; c < 3 && count >= WITH_COLOUR; c++) {
        p.colour[c] = (float)kr_clamp(numbers[3 + c], 0, UINT8_MAX);
        r->white = p.colour[c] >= 2 ? UINT8_MAX : r->white;
    }
    KR_PUSH(r->points, p);
}

static kr_vec3 read_vector(reader *r, size_t least) {
    kr_vec3 vector = kr_vec3_splat(0);
    size_t count = kr_words_take_numbers(&r->words, vector.at, 3);
    kr_word after = kr_words_next(&r->words);
    if (count < least || (count < 2 && after.length > 0)) {
        kr_words_fail(&r->words, after, "expected a number");
    }
    return vector;
}

static bool add_library(reader *r, kr_word word) {
    char *name = kr_word_copy_unquoted(word);
    bool was_found = kr_mtl_library_add(&r->library, name);
    free(name);
    return was_found;
}

static bool ends_as_library(kr_word word) {
    enum { ENDING = 4 };
    word.length -= word.length > 0 && word.start[word.length - 1] == '"';
    return word.length >= ENDING &&
           kr_word_is((kr_word){word.start + word.length - ENDING, ENDING}, ".mtl");
}

// Spaces part the names, but names hold spaces too. So one runs to a word that ends in ".mtl".
static void read_libraries(reader *r) {
    const char *start = NULL;
    for (kr_word word = kr_words_next(&r->words); word.length > 0 && !r->import->has_failed;) {
        kr_word next = kr_words_next(&r->words);
        start = start ? start : word.start;
        if (next.length == 0 || ends_as_library(word)) {
            kr_word name = {start, (size_t)(word.start + word.length - start)};
            if (!add_library(r, name) && !r->library.lost_file) {
                r->library.lost_file = kr_text_copy(name.start, name.length);
            }
            start = NULL;
        }
        word = next;
    }
}

// When a model is renamed, its .mtl file usually is too, but the line that names it is not.
static void try_namesake_library(reader *r) {
    char *stem = kr_path_stem(r->import->source->path);
    char *name = kr_text_format("%s.mtl", stem);
    if (kr_mtl_library_add(&r->library, name)) {
        kr_import_warn(r->import, "file-substituted", "'%s' is not there, so '%s' is used",
                       r->library.lost_file, name);
    }
    free(name);
    free(stem);
}

// The first pass reads what faces refer to, since that may come after them.
static void read_definition(reader *r, kr_word keyword) {
    if (kr_word_is(keyword, "v")) {
        read_point(r, keyword);
    } else if (kr_word_is(keyword, "vt")) {
        KR_PUSH(r->uvs, read_vector(r, 1));
    } else if (kr_word_is(keyword, "vn")) {
        KR_PUSH(r->normals, read_vector(r, 3));
    } else if (kr_word_is(keyword, "mtllib")) {
        read_libraries(r);
    }
}

// Takes a number and the slash after it. Gives 0 if there is no number.
static bool take_index(kr_word *rest, int64_t *index) {
    const char *at = rest->start;
    const char *end = at + rest->length;
    bool is_negative = at < end && *at == '-';
    at += is_negative || (at < end && *at == '+');
    int64_t size = 0;
    for (; at < end && *at >= '0' && *at <= '9'; at++) {
        size = size > UINT32_MAX ? size : 10 * size + (*at - '0');
    }
    *index = is_negative ? -size : size;
    bool is_sound = at == end || *at == '/';
    at += at < end;
    *rest = (kr_word){at, (size_t)(end - at)};
    return is_sound;
}

// From 0, or `count` if there is no such item.
static size_t resolve(int64_t index, size_t before, size_t count) {
    int64_t place = index < 0 ? (int64_t)before + index : index - 1;
    return place >= 0 && place < (int64_t)count ? (size_t)place : count;
}

// Many exporters write an index for normals or texture coordinates that they never define.
static void set_attributes(reader *r, const int64_t indices[3], kr_face_corner *corner) {
    size_t uv = resolve(indices[1], r->uvs_before, r->uvs.count);
    size_t normal = resolve(indices[2], r->normals_before, r->normals.count);
    kr_vec3 coordinates = uv < r->uvs.count ? r->uvs.items[uv] : kr_vec3_splat(0);
    kr_face_corner_set_uv(corner, coordinates.x, coordinates.y);
    if (normal < r->normals.count) {
        kr_face_corner_set_normal(corner, r->normals.items[normal]);
    }
    if ((indices[1] != 0 && uv == r->uvs.count && uv > 0) ||
        (indices[2] != 0 && normal == r->normals.count && normal > 0)) {
        kr_import_leave_out(r->import,
                            "normals or texture coordinates that faces name, but it lacks");
    }
}

static bool read_corner(reader *r, kr_word word) {
    int64_t indices[3] = {0};
    kr_word rest = word;
    for (int i = 0; i < 3; i++) {
        if (!take_index(&rest, &indices[i])) {
            return kr_words_fail(&r->words, word,
                                 "a face's corner is written as 1, 1/2, 1//3 or "
                                 "1/2/3");
        }
    }
    size_t index = resolve(indices[0], r->points_before, r->points.count);
    if (index == r->points.count) {
        return kr_words_fail(&r->words, word, "a face names vertex %lld, but there are %zu%s",
                             (long long)indices[0], r->points.count,
                             indices[0] == 0 ? ", counted from 1" : "");
    }
    const point *p = &r->points.items[index];
    kr_face_corner corner = {.vertex.position = p->position, .point = (uint32_t)index};
    set_attributes(r, indices, &corner);
    if (p->colour[0] >= 0) {
        double rgba[4] = {p->colour[0], p->colour[1], p->colour[2], r->white};
        kr_face_corner_set_colour(&corner, rgba, r->white);
        r->materials.items[r->material].has_vertex_colours = true;
    }
    KR_PUSH(r->builder.face, corner);
    return true;
}

static int32_t find_material(reader *r) {
    kr_word word = r->material_name;
    char *name = word.length > 0 ? kr_import_copy_name(word.start, word.length)
                                 : kr_text_format(KR_DEFAULT_MATERIAL);
    int32_t known = kr_name_index_find(&r->materials_by_name, name);
    // A name in another letter case is the same material, unless the library tells them apart.
    if (known >= 0 && kr_name_index_find(&r->library.by_name, name) ==
                          kr_name_index_find(&r->library.by_name, r->materials.items[known].name)) {
        free(name);
        return known;
    }
    if (r->materials.count == MOST_MATERIALS) {
        kr_words_fail(&r->words, word, "it passes the limit of %d materials", MOST_MATERIALS);
    }
    kr_name_index_add(&r->materials_by_name, name, (int32_t)r->materials.count);
    KR_PUSH(r->materials, (material_use){.name = name});
    return (int32_t)r->materials.count - 1;
}

static void read_face(reader *r) {
    if (r->material == KR_NONE) {
        r->material = find_material(r);
    }
    for (kr_word word; (word = kr_words_next(&r->words)).length > 0;) {
        if (!read_corner(r, word)) {
            return;
        }
    }
    kr_polygon_builder_end_face(&r->builder, (uint32_t)r->material);
}

static void read_use(reader *r, kr_word keyword) {
    // These name or group the faces, and change nothing that is seen.
    static const char *const harmless[] = {"o", "g", "s", "mg", "mtllib", NULL};
    if (kr_word_is(keyword, "v")) {
        r->points_before++;
    } else if (kr_word_is(keyword, "vt")) {
        r->uvs_before++;
    } else if (kr_word_is(keyword, "vn")) {
        r->normals_before++;
    } else if (kr_word_is(keyword, "f") || kr_word_is(keyword, "fo")) {
        read_face(r);
    } else if (kr_word_is(keyword, "usemtl")) {
        r->material_name = kr_words_rest(&r->words);
        r->material = KR_NONE;
    } else if (kr_word_is(keyword, "l") || kr_word_is(keyword, "p")) {
        kr_import_leave_out(r->import, "points and lines");
    } else if (!kr_word_is_among(keyword, harmless)) {
        kr_import_leave_out(r->import, "the statement '%.*s'", KR_WORD_ARGUMENTS(keyword));
    }
}

static void read_statements(reader *r, void (*read)(reader *r, kr_word keyword)) {
    r->words.at = r->words.source->text;
    for (kr_word keyword;
         !r->import->has_failed && (keyword = kr_words_next_in_text(&r->words)).length > 0;) {
        read(r, keyword);
        kr_words_skip_line(&r->words);
    }
}

// The prototype takes the names.
static void add_materials(reader *r) {
    kr_prototype *prototype = &r->import->file->prototype;
    kr_name_index_release(&r->materials_by_name);
    for (size_t i = 0; i < r->materials.count; i++) {
        const material_use *use = &r->materials.items[i];
        KR_PUSH(prototype->materials,
                kr_mtl_library_make(&r->library, use->name, use->has_vertex_colours));
        KR_PUSH(prototype->material_names, use->name);
    }
}

void kr_obj_read(kr_import *import) {
    kr_source *text = kr_import_decode(import);
    if (!text) {
        return;
    }
    reader r = {.import = import,
                .words = {import, text, text->text, true},
                .white = 1,
                .builder = {.import = import},
                .library = {.import = import},
                .material = KR_NONE};
    read_statements(&r, read_definition);
    if (r.library.lost_file && r.library.sources.count == 0) {
        try_namesake_library(&r);
    }
    read_statements(&r, read_use);
    add_materials(&r);
    kr_polygon_builder_finish(&r.builder);
    kr_mtl_library_release(&r.library);
    free(r.points.items);
    free(r.uvs.items);
    free(r.normals.items);
    free(r.materials.items);
    kr_source_destroy(text);
}
