// Ramey, Rose and Tyerman, "MTL material format" (Alias|Wavefront, 1995), and Blender's additions.
#include "import/polygons/mtl.h"

#include "format/encoding.h"
#include "import/phong.h"
#include "import/polygons/builder.h"
#include "import/polygons/mtl_maps.h"
#include "model/light_encoding.h"

#include <stddef.h>
#include <string.h>

#define DEFAULT_GREY 0.6

// Of `illum`.
enum { MIRROR_MODEL = 3, FIRST_REFRACTING_MODEL = 6, LAST_REFRACTING_MODEL = 7 };

// What a definition says. NaN stands for what it does not.
typedef struct {
    kr_vec3 diffuse, specular, emissive, filter;
    double shininess, dissolve, transparency, ior, model;
    double roughness, metalness, clearcoat, clearcoat_roughness;
} terms;

static const struct {
    const char *keyword;
    size_t offset;
    size_t width;
} term_table[] = {
    {"Kd", offsetof(terms, diffuse), 3},
    {"Ks", offsetof(terms, specular), 3},
    {"Ke", offsetof(terms, emissive), 3},
    {"Tf", offsetof(terms, filter), 3},
    {"Ns", offsetof(terms, shininess), 1},
    {"d", offsetof(terms, dissolve), 1},
    {"Tr", offsetof(terms, transparency), 1},
    {"Ni", offsetof(terms, ior), 1},
    {"illum", offsetof(terms, model), 1},
    {"Pr", offsetof(terms, roughness), 1},
    {"Pm", offsetof(terms, metalness), 1},
    {"Pc", offsetof(terms, clearcoat), 1},
    {"Pcr", offsetof(terms, clearcoat_roughness), 1},
};

static const struct {
    const char *keywords[4];
    kr_map_kind kind;
} map_table[] = {
    {{"map_Kd"}, KR_MAP_BASE_COLOUR},
    {{"map_d", "map_opacity"}, KR_MAP_OPACITY},
    {{"map_Ke", "map_emissive"}, KR_MAP_EMISSION},
    {{"norm", "map_Kn", "map_normal"}, KR_MAP_NORMAL},
    {{"bump", "map_bump"}, KR_MAP_BUMP},
};

typedef struct {
    kr_mtl_library *library;
    const char *name;
    kr_words words;
    terms terms;
    kr_material material;
    bool names_emission_map;
} reader;

static void index_definitions(kr_mtl_library *library, const kr_source *source) {
    kr_words words = {library->import, source, source->text, true};
    for (kr_word word; (word = kr_words_next_in_text(&words)).length > 0;) {
        kr_word rest = kr_words_rest(&words);
        if (kr_word_is(word, "newmtl")) {
            char *name = kr_import_copy_name(rest.start, rest.length);
            kr_name_index_add(&library->by_name, name, (int32_t)library->definitions.count);
            KR_PUSH(library->definitions, (kr_mtl_definition){name, source, words.at});
        }
    }
}

bool kr_mtl_library_add(kr_mtl_library *library, const char *name) {
    kr_import *import = library->import;
    char *path = kr_import_find(import, name, import->source->path);
    if (!path) {
        return false;
    }
    bool is_new = true;
    for (size_t i = 0; i < library->sources.count; i++) {
        is_new &= strcmp(library->sources.items[i]->path, path) != 0;
    }
    kr_bytes bytes;
    if (is_new && kr_import_read_file(import, path, &bytes)) {
        kr_source *source =
            kr_source_decode(path, bytes, kr_import_place(import), import->finder->log);
        import->has_failed |= !source;
        if (source) {
            KR_PUSH(library->sources, source);
            index_definitions(library, source);
        }
    }
    free(path);
    return true;
}

void kr_mtl_library_release(kr_mtl_library *library) {
    kr_name_index_release(&library->by_name);
    kr_name_index_release(&library->bump_kinds);
    for (size_t i = 0; i < library->definitions.count; i++) {
        free(library->definitions.items[i].name);
    }
    for (size_t i = 0; i < library->sources.count; i++) {
        kr_source_destroy(library->sources.items[i]);
    }
    free(library->definitions.items);
    free(library->sources.items);
    free(library->lost_file);
}

static double *term_at(terms *all, size_t row) {
    return (double *)(void *)((char *)all + term_table[row].offset);
}

// One number for a colour is a grey.
static void read_term(reader *r, size_t row) {
    double numbers[3];
    kr_words ahead = r->words;
    if (kr_word_is(kr_words_next(&ahead), "-halo")) {
        kr_import_leave_out(r->words.import, "the halo of a material");
        r->words = ahead;
    }
    size_t count = kr_words_take_numbers(&r->words, numbers, term_table[row].width);
    if (count == 0 || count == 2) {
        kr_import_leave_out(r->words.import, "the %s of '%s', which is not plain numbers",
                            term_table[row].keyword, r->name);
        return;
    }
    for (size_t i = 0; i < term_table[row].width; i++) {
        term_at(&r->terms, row)[i] = numbers[count > 1 ? i : 0];
    }
}

// Ambient light takes the diffuse colour. Exporters write the rest as 0 where they are not in use.
static void pass_over(reader *r, kr_word keyword) {
    static const char *const ambient[] = {"Ka", "map_Ka", "sharpness", "map_aat", NULL};
    double numbers[3] = {0};
    size_t count = kr_words_take_numbers(&r->words, numbers, 3);
    bool is_zero = count > 0 && kr_vec3_largest(kr_vec3_from_doubles(numbers)) == 0;
    if (!is_zero && !kr_word_is_among(keyword, ambient)) {
        kr_import_leave_out(r->words.import, "the .mtl statement '%.*s'",
                            KR_WORD_ARGUMENTS(keyword));
    }
}

static void read_statement(reader *r, kr_word keyword) {
    for (size_t row = 0; row < KR_COUNT(term_table); row++) {
        if (kr_word_is(keyword, term_table[row].keyword)) {
            read_term(r, row);
            return;
        }
    }
    for (size_t row = 0; row < KR_COUNT(map_table); row++) {
        if (kr_word_is_among(keyword, map_table[row].keywords)) {
            r->names_emission_map |= map_table[row].kind == KR_MAP_EMISSION;
            kr_mtl_read_map(&r->words, map_table[row].kind, &r->library->bump_kinds, &r->material);
            return;
        }
    }
    pass_over(r, keyword);
}

static void read_definition(reader *r, const kr_mtl_definition *definition) {
    kr_import *import = r->library->import;
    r->words = (kr_words){import, definition->source, definition->statements, true};
    kr_word word = kr_words_next_in_text(&r->words);
    while (word.length > 0 && !kr_word_is(word, "newmtl") && !import->has_failed) {
        read_statement(r, word);
        kr_words_rest(&r->words);
        word = kr_words_next_in_text(&r->words);
    }
}

static double share_or(double value, double otherwise) {
    return isnan(value) ? otherwise : kr_clamp(value, 0, 1);
}

static kr_vec3 colour_or(kr_vec3 colour, double grey) {
    return kr_vec3_make(share_or(colour.x, grey), share_or(colour.y, grey),
                        share_or(colour.z, grey));
}

// Programs disagree on whether `Tr 1` is clear or opaque, but none means a material to vanish.
static double find_opacity(const reader *r) {
    if (isnan(r->terms.dissolve) && r->terms.transparency >= 1) {
        kr_import_warn(r->library->import, "ambiguous-material",
                       "'Tr 1' would make the material '%s' invisible, so it is drawn opaque; "
                       "write 'd 1' for opaque, or 'd 0' for invisible",
                       r->name);
        return 1;
    }
    return share_or(r->terms.dissolve, 1 - share_or(r->terms.transparency, 0));
}

// Maya writes `Kd 0 0 0` where a picture takes the colour's place.
static kr_vec3 find_diffuse(const reader *r, bool has_vertex_colours) {
    bool has_map = r->material.maps[KR_MAP_BASE_COLOUR].is_used;
    if (has_vertex_colours || (has_map && kr_vec3_largest(colour_or(r->terms.diffuse, 0)) == 0)) {
        return kr_vec3_splat(1);
    }
    return colour_or(r->terms.diffuse, DEFAULT_GREY);
}

static kr_vec3 find_emissive(const reader *r) {
    bool has_map = r->material.maps[KR_MAP_EMISSION].is_used;
    kr_vec3 emissive = colour_or(r->terms.emissive, 0);
    if (has_map && kr_vec3_largest(emissive) == 0) {
        return kr_vec3_splat(1);
    }
    return r->names_emission_map && !has_map ? kr_vec3_splat(0) : emissive;
}

// `Tf` is what passes through. Exporters write a grey there that only repeats `d`.
static void apply_glass(reader *r) {
    kr_vec3 filter = colour_or(r->terms.filter, 1);
    double model = r->terms.model;
    bool is_tinted = filter.x != filter.y || filter.y != filter.z;
    if (!kr_material_is_glass(&r->material)) {
        if (is_tinted) {
            kr_import_leave_out(r->library->import, "the Tf of '%s', which is opaque", r->name);
        }
        return;
    }
    for (int c = 0; c < 3 && is_tinted; c++) {
        r->material.transparent.at[c] *= filter.at[c];
    }
    if (model >= FIRST_REFRACTING_MODEL && model <= LAST_REFRACTING_MODEL && r->terms.ior > 0) {
        r->material.refraction = kr_clamp(r->terms.ior, 0.001, 10);
    }
}

static void apply_physical(reader *r, const kr_phong *phong) {
    kr_material *material = &r->material;
    const terms *t = &r->terms;
    if (isnan(t->roughness) && isnan(t->metalness)) {
        return;
    }
    material->is_physical = true;
    material->base_colour = kr_srgb_decode_colour(phong->diffuse);
    material->emission = kr_srgb_decode_colour(phong->emissive);
    material->roughness = share_or(t->roughness, 1);
    material->metalness = share_or(t->metalness, 0);
    material->clearcoat = share_or(t->clearcoat, 0);
    material->clearcoat_roughness = share_or(t->clearcoat_roughness, 0);
    material->transmission = kr_vec3_largest(material->transparent);
    material->ior = t->ior >= 1 ? kr_min(t->ior, 10) : material->ior;
}

static void warn_of_undefined(const kr_mtl_library *library, const char *name) {
    // The last two are Blender's names for no material.
    static const char *const none[] = {KR_DEFAULT_MATERIAL, "(null)", "None", NULL};
    if (kr_word_is_among((kr_word){name, strlen(name)}, none)) {
        return;
    }
    if (library->lost_file) {
        kr_import_warn(library->import, "missing-material",
                       "cannot find '%s', so its materials are grey", library->lost_file);
    } else if (library->sources.count > 0) {
        kr_import_warn(library->import, "missing-material",
                       "no .mtl file defines the material '%s', so it is grey", name);
    }
}

kr_material kr_mtl_library_make(kr_mtl_library *library, const char *name,
                                bool has_vertex_colours) {
    reader r = {.library = library, .name = name, .material = kr_material_default()};
    for (size_t row = 0; row < KR_COUNT(term_table); row++) {
        for (size_t i = 0; i < term_table[row].width; i++) {
            term_at(&r.terms, row)[i] = NAN;
        }
    }
    int32_t index = kr_name_index_find(&library->by_name, name);
    if (index >= 0) {
        read_definition(&r, &library->definitions.items[index]);
    } else {
        warn_of_undefined(library, name);
    }
    kr_phong phong = {.diffuse = find_diffuse(&r, has_vertex_colours),
                      .specular = colour_or(r.terms.specular, 0),
                      .emissive = find_emissive(&r),
                      .shininess = kr_max(0, r.terms.shininess),
                      .opacity = find_opacity(&r),
                      .is_mirror = r.terms.model == MIRROR_MODEL};
    kr_phong_apply(&phong, &r.material);
    apply_glass(&r);
    apply_physical(&r, &phong);
    return r.material;
}
