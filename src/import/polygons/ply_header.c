#include "import/polygons/ply_header.h"

#include "base/limits.h"

#include <string.h>

static const struct {
    const char *names[3];
    kr_ply_type type;
} types[] = {
    {{"char", "int8"}, {1, KR_PLY_SIGNED}},   {{"uchar", "uint8"}, {1, KR_PLY_UNSIGNED}},
    {{"short", "int16"}, {2, KR_PLY_SIGNED}}, {{"ushort", "uint16"}, {2, KR_PLY_UNSIGNED}},
    {{"int", "int32"}, {4, KR_PLY_SIGNED}},   {{"uint", "uint32"}, {4, KR_PLY_UNSIGNED}},
    {{"float", "float32"}, {4, KR_PLY_REAL}}, {{"double", "float64"}, {8, KR_PLY_REAL}},
};

static const char *const role_names[KR_PLY_ROLE_COUNT][6] = {
    [KR_PLY_X] = {"x"},
    {"y"},
    {"z"},
    [KR_PLY_NORMAL_X] = {"nx", "normal_x"},
    {"ny", "normal_y"},
    {"nz", "normal_z"},
    [KR_PLY_U] = {"u", "s", "texture_u", "texture_s", "tx"},
    {"v", "t", "texture_v", "texture_t", "ty"},
    [KR_PLY_RED] = {"red", "r", "diffuse_red"},
    {"green", "g", "diffuse_green"},
    {"blue", "b", "diffuse_blue"},
    [KR_PLY_ALPHA] = {"alpha", "a", "diffuse_alpha"},
    [KR_PLY_TEXTURE_NUMBER] = {"texnumber"},
    [KR_PLY_INDICES] = {"vertex_indices", "vertex_index"},
    [KR_PLY_CORNER_UVS] = {"texcoord"},
};

static bool read_type(const kr_words *words, kr_word word, kr_ply_type *type) {
    for (size_t i = 0; i < KR_COUNT(types); i++) {
        if (kr_word_is_among(word, types[i].names)) {
            *type = types[i].type;
            return true;
        }
    }
    return kr_words_fail(words, word, "'%.*s' is no type of PLY's", KR_WORD_ARGUMENTS(word));
}

static kr_ply_role find_role(kr_word name, bool is_list) {
    for (kr_ply_role role = 0; role < KR_PLY_ROLE_COUNT; role++) {
        if ((role > KR_PLY_OTHER) == is_list && kr_word_is_among(name, role_names[role])) {
            return role;
        }
    }
    return KR_PLY_OTHER;
}

static bool read_property(kr_words *words, kr_ply_header *header) {
    kr_word word = kr_words_next(words);
    if (header->elements.count == 0) {
        return kr_words_fail(words, word, "a property must follow an element");
    }
    kr_ply_element *element = &KR_LAST(header->elements);
    if (element->properties.count == KR_MAX_PLY_PROPERTIES) {
        return kr_words_fail(words, word, "an element passes the limit of %d properties",
                             KR_MAX_PLY_PROPERTIES);
    }
    kr_ply_property property = {0};
    bool is_list = kr_word_is(word, "list");
    if (is_list && !read_type(words, kr_words_next(words), &property.length_type)) {
        return false;
    }
    if (!read_type(words, is_list ? kr_words_next(words) : word, &property.type)) {
        return false;
    }
    property.role = find_role(kr_words_next(words), is_list);
    element->has[property.role] = true;
    KR_PUSH(element->properties, property);
    return true;
}

static bool read_element(kr_words *words, kr_ply_header *header) {
    kr_word name = kr_words_next(words);
    double count = 0;
    if (!kr_words_take_number(words, &count) || !(count >= 0 && count <= KR_MAX_FILE_BYTES)) {
        return kr_words_fail(words, name, "an element needs a name and a count");
    }
    KR_PUSH(header->elements, (kr_ply_element){.name = name, .count = (size_t)count});
    return true;
}

static bool read_format(kr_words *words, kr_ply_header *header) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    kr_word word = kr_words_next(words);
    for (kr_ply_format format = 0; format < KR_COUNT(names); format++) {
        if (kr_word_is(word, names[format])) {
            header->format = format;
            return true;
        }
    }
    return kr_words_fail(words, word, "'%.*s' is no format of PLY's", KR_WORD_ARGUMENTS(word));
}

// Exporters put all sorts of notes in the header, with and without the word "comment".
static bool read_line(kr_words *words, kr_word keyword, kr_ply_header *header) {
    if (kr_word_is(keyword, "format")) {
        return read_format(words, header);
    }
    if (kr_word_is(keyword, "element")) {
        return read_element(words, header);
    }
    if (kr_word_is(keyword, "property")) {
        return read_property(words, header);
    }
    if (kr_word_is(keyword, "comment") && kr_word_is(kr_words_next(words), "TextureFile")) {
        KR_PUSH(header->textures, kr_words_rest(words));
    }
    if (!kr_word_is(keyword, "ply") && !kr_word_is(keyword, "comment") &&
        !kr_word_is(keyword, "obj_info")) {
        kr_import_leave_out(words->import, "the header's line '%.*s'", KR_WORD_ARGUMENTS(keyword));
    }
    return true;
}

bool kr_ply_header_read(kr_words *words, kr_ply_header *header) {
    *header = (kr_ply_header){0};
    kr_word word = kr_words_next_in_text(words);
    if (!kr_word_is(word, "ply")) {
        return kr_words_fail(words, word, "a PLY file starts with the word 'ply'");
    }
    while (!kr_word_is(word, "end_header")) {
        if (word.length == 0) {
            return kr_words_fail(words, word, "its header has no 'end_header'");
        }
        if (!read_line(words, word, header)) {
            return false;
        }
        words->at += strcspn(words->at, "\n");
        word = kr_words_next_in_text(words);
    }
    // Binary data may start with any byte, so just one line ending is passed over.
    words->at += strspn(words->at, " \t");
    words->at += *words->at == '\r';
    words->at += *words->at == '\n';
    return true;
}

void kr_ply_header_release(kr_ply_header *header) {
    for (size_t i = 0; i < header->elements.count; i++) {
        free(header->elements.items[i].properties.items);
    }
    free(header->elements.items);
    free(header->textures.items);
}
