// STL, as text or binary. Its normals are flat at best, so they are not read.
#include "import/bytes.h"
#include "import/polygons/builder.h"
#include "import/polygons/formats.h"
#include "import/polygons/words.h"

enum { TITLE_SIZE = 80, HEADER_SIZE = 84, FACET_SIZE = 50, CORNERS_AT = 12, COLOUR_AT = 48 };

// A solid is a closed body, and some programs write it inside out.
static void turn_outwards(kr_polygon_builder *builder, size_t first_vertex) {
    kr_surface_vertex *vertices = builder->surface.vertices.items;
    size_t count = builder->surface.vertices.count;
    double volume = 0;
    for (size_t i = first_vertex; i < count; i += 3) {
        kr_vec3 p[3];
        for (size_t k = 0; k < 3; k++) {
            p[k] = kr_vec3_subtract(vertices[i + k].position, vertices[first_vertex].position);
        }
        volume += kr_vec3_dot(p[0], kr_vec3_cross(p[1], p[2]));
    }
    for (size_t i = first_vertex; i < count && volume < 0; i += 3) {
        kr_surface_vertex first = vertices[i];
        vertices[i] = vertices[i + 2];
        vertices[i + 2] = first;
    }
}

static void read_vertex(kr_polygon_builder *builder, kr_words *words, kr_word keyword) {
    kr_face_corner corner = {0};
    for (int i = 0; i < 3; i++) {
        kr_word word = kr_words_next_in_text(words);
        if (!kr_word_to_number(word, &corner.vertex.position.at[i])) {
            kr_words_fail(words, word, "a vertex needs three numbers");
            return;
        }
    }
    if (!kr_is_sound_position(corner.vertex.position)) {
        kr_words_fail(words, keyword, KR_UNSOUND_POSITION);
    }
    KR_PUSH(builder->face, corner);
}

// A solid's name runs to the end of its line, unless the whole file is on that line.
static void skip_name(kr_words *words) {
    for (kr_word word = kr_words_next(words); word.length > 0; word = kr_words_next(words)) {
        kr_words ahead = *words;
        if (kr_word_is(word, "facet") && kr_word_is(kr_words_next(&ahead), "normal")) {
            return;
        }
    }
}

static void read_statements(kr_polygon_builder *builder, kr_words *words) {
    static const char *const fillers[] = {"facet", "normal", "outer", "loop", "end", NULL};
    size_t solid_start = 0;
    kr_word word = kr_words_next_in_text(words);
    for (; word.length > 0 && !words->import->has_failed; word = kr_words_next_in_text(words)) {
        double number = 0;
        if (kr_word_is(word, "vertex")) {
            read_vertex(builder, words, word);
        } else if (kr_word_is_among(word, (const char *const[]){"solid", "endsolid", NULL})) {
            turn_outwards(builder, solid_start);
            solid_start = builder->surface.vertices.count;
            skip_name(words);
        } else if (kr_word_is_among(word, (const char *const[]){"endloop", "endfacet", NULL}) ||
                   kr_word_is_among(word, fillers)) {
            if (builder->face.count > 0) {
                kr_polygon_builder_end_face(builder, 0);
            }
        } else if (builder->face.count > 0 || !kr_word_to_number(word, &number)) {
            kr_import_leave_out(words->import, "unknown words, such as '%.*s'",
                                KR_WORD_ARGUMENTS(word));
        }
    }
    if (builder->face.count > 0) {
        kr_words_fail(words, word, "it ends in the middle of a facet");
    }
    turn_outwards(builder, solid_start);
}

static void read_text(kr_polygon_builder *builder) {
    kr_source *text = kr_import_decode(builder->import);
    if (text) {
        read_statements(builder, &(kr_words){builder->import, text, text->text, true});
    }
    kr_source_destroy(text);
}

// Five bits a channel, by one of two customs. Materialise's files give the whole body a colour in
// their title, put red first, and clear the top bit of a facet that has its own colour. VisCAM's
// put blue first, and set that bit.
static void read_colour(uint64_t bits, const char *body_colour, kr_face_corner *corner) {
    enum { FULL = 31, TOP_BIT = 1 << 15 };
    double low = (double)(bits & FULL);
    double middle = (double)(bits >> 5 & FULL);
    double high = (double)(bits >> 10 & FULL);
    if (!body_colour && (bits & TOP_BIT)) {
        kr_face_corner_set_colour(corner, (double[]){high, middle, low, FULL}, FULL);
    } else if (body_colour && !(bits & TOP_BIT) && bits != 0) {
        kr_face_corner_set_colour(corner, (double[]){low, middle, high, FULL}, FULL);
    } else if (body_colour) {
        const unsigned char *rgb = (const unsigned char *)body_colour;
        kr_face_corner_set_colour(corner, (double[]){rgb[0], rgb[1], rgb[2], UINT8_MAX}, UINT8_MAX);
    }
}

static void read_facet(kr_polygon_builder *builder, const char *facet, const char *body_colour) {
    kr_face_corner corner = {0};
    read_colour(kr_little_endian(facet + COLOUR_AT, 2), body_colour, &corner);
    const char *at = facet + CORNERS_AT;
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < 3; i++, at += sizeof(float)) {
            corner.vertex.position.at[i] = kr_real_from_bits(kr_little_endian(at, 4), 4);
        }
        if (!kr_is_sound_position(corner.vertex.position)) {
            kr_import_fail(builder->import, KR_UNSOUND_POSITION);
        }
        KR_PUSH(builder->face, corner);
    }
    kr_polygon_builder_end_face(builder, 0);
}

static size_t count_facets(kr_import *import) {
    size_t size = import->source->length - HEADER_SIZE;
    size_t stated = kr_little_endian(import->source->text + TITLE_SIZE, 4);
    if (stated == 0 && size % FACET_SIZE == 0) { // a writer that could not go back to its header
        return size / FACET_SIZE;
    }
    if (stated > size / FACET_SIZE) {
        kr_import_fail(import,
                       "it is cut short, or is no STL file: it states %zu facets, and "
                       "has room for %zu",
                       stated, size / FACET_SIZE);
        return 0;
    }
    const char *rest = import->source->text + HEADER_SIZE + stated * FACET_SIZE;
    size_t rest_size = size - stated * FACET_SIZE;
    if (rest_size >= FACET_SIZE && memcmp(rest, rest + 1, rest_size - 1) != 0) { // not mere padding
        kr_import_leave_out(import, "%zu bytes after its last facet", rest_size);
    }
    return stated;
}

static void read_binary(kr_polygon_builder *builder) {
    static const char marker[] = "COLOR=";
    const char *bytes = builder->import->source->text;
    const char *found = memmem(bytes, TITLE_SIZE - 3, marker, sizeof marker - 1);
    size_t count = count_facets(builder->import);
    for (size_t i = 0; i < count && !builder->import->has_failed; i++) {
        read_facet(builder, bytes + HEADER_SIZE + i * FACET_SIZE,
                   found ? found + sizeof marker - 1 : NULL);
    }
    turn_outwards(builder, 0);
}

// Many binary files also start with "solid". But a count of facets that fits the file has a byte
// that no text has, or else the file's size fits it exactly. UTF-16 text starts with a mark.
static bool is_binary(const kr_source *source) {
    if (source->length < HEADER_SIZE) {
        return false;
    }
    size_t stated = kr_little_endian(source->text + TITLE_SIZE, 4);
    if (source->length == HEADER_SIZE + stated * FACET_SIZE) {
        return true;
    }
    uint64_t mark = kr_little_endian(source->text, 2);
    return mark != 0xFEFF && mark != 0xFFFE && memchr(source->text, '\0', HEADER_SIZE);
}

void kr_stl_read(kr_import *import) {
    kr_polygon_builder builder = {.import = import};
    if (is_binary(import->source)) {
        read_binary(&builder);
    } else {
        read_text(&builder);
    }
    double grey = builder.colours.count > 0 ? 1 : KR_PLAIN_GREY;
    kr_polygon_builder_add_material(&builder, kr_vec3_splat(grey), KR_NO_TEXTURE);
    kr_polygon_builder_finish(&builder);
}
