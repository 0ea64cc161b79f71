// Named materials, and the colour that is handed down to them.
#include "base/limits.h"
#include "format/ray/modelling/modelling.h"

#include <search.h>
#include <string.h>
#include <strings.h>

#define DEFAULT_GREY 0.8
// A little above 1 is a way to make things brighter.
#define MOST_LIKELY_COLOUR 20
#define GREY(level)                                                                                \
    {                                                                                              \
        .at = {(level), (level), (level) }                                                         \
    }
#define BUILT_IN(word, body, shine, tinted_shine, exponent, clear, index, glow)                    \
    {                                                                                              \
        .name = (word), .picture = KR_NO_TEXTURE,                                                  \
        .fixed = {.specular = GREY(shine), .shininess = (exponent), .refraction = (index)},        \
        .tinted = {.ambient = GREY(body),                                                          \
                   .diffuse = GREY(body),                                                          \
                   .specular = GREY(tinted_shine),                                                 \
                   .transparent = GREY(clear),                                                     \
                   .emissive = GREY(glow)},                                                        \
    }

enum { DEFAULT_SQUARES = 8, MOST_SQUARES = 64 };

// The first is the default.
static const kr_paint built_in[] = {
    BUILT_IN("matte", 1, 0, 0, 40, 0, 1, 0),
    BUILT_IN("plastic", 0.95, 0.12, 0, 40, 0, 1, 0),
    BUILT_IN("metal", 0.5, 0.05, 0.5, 30, 0, 1, 0),
    BUILT_IN("mirror", 0.04, 0, 1, 400, 0, 1, 0),
    BUILT_IN("glass", 0.02, 0.1, 0, 200, 1, 1.5, 0),
    BUILT_IN("translucent", 0.35, 0.1, 0, 60, 0.7, 1, 0),
    BUILT_IN("glow", 0, 0, 0, 40, 0, 1, 1),
};

// What the materials that were made so far are known by.
typedef struct {
    const kr_paint *paint;
    double shading;
    kr_vec3 colour;
    uint32_t material;
} shade;

static const kr_paint *find_paint(kr_ray_parser *parser, const char *name, kr_place place) {
    void *const *paints = &parser->modelling->paints;
    kr_paint *const *own = tfind(&name, paints, kr_ray_compare_names);
    const char *names[KR_COUNT(built_in) + 1] = {0};
    if (own) {
        return *own;
    }
    for (size_t i = 0; i < KR_COUNT(built_in); i++) {
        names[i] = built_in[i].name;
        if (strcasecmp(name, names[i]) == 0) {
            return &built_in[i];
        }
    }
    char *hint =
        kr_ray_suggest_name(parser->log->errors < KR_MOST_OF_A_KIND ? *paints : NULL, names, name);
    kr_log_error(parser->log, "unknown-name", place, "no material '%s' is defined so far%s", name,
                 hint);
    free(hint);
    return built_in;
}

static kr_vec3 check_colour(kr_ray_parser *parser, kr_vec3 colour) {
    if (kr_vec3_largest(colour) > MOST_LIKELY_COLOUR && !parser->modelling->warned_of_colour) {
        parser->modelling->warned_of_colour = true;
        kr_log_warning(parser->log, "colour-range", parser->place,
                       "a colour runs from 0 to 1; divide levels like %g by 255",
                       kr_vec3_largest(colour));
    }
    return colour;
}

static void set_colour(kr_ray_parser *parser, kr_style *style, kr_vec3 colour) {
    style->colour = check_colour(parser, colour);
    style->has_colour = style->colour_wins = true;
}

void kr_ray_apply_paint_clauses(kr_ray_parser *parser, kr_style *style) {
    const kr_clause *paint = kr_ray_clause(parser, KR_CLAUSE_PAINT);
    const kr_clause *colour = kr_ray_clause(parser, KR_CLAUSE_COLOUR);
    if (paint) {
        style->paint = find_paint(parser, paint->text, paint->text_place);
        style->colour_wins = false;
    }
    if (colour) {
        set_colour(parser, style, kr_ray_colour_of(colour->numbers, colour->count));
    }
}

void kr_ray_read_paint(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_style *style = &KR_LAST(parser->scopes).style;
    if (!parser->faulty) {
        style->paint = find_paint(parser, statement->text, statement->text_place);
        style->colour_wins = false;
        kr_ray_apply_paint_clauses(parser, style);
    }
}

void kr_ray_read_paint_colour(kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    for (size_t i = 0; i < statement->numbers.count; i++) {
        kr_ray_require(parser, statement->numbers.items[i] >= 0, "numbers that are not below 0");
    }
    if (!parser->faulty) {
        set_colour(parser, &KR_LAST(parser->scopes).style,
                   kr_ray_colour_of(statement->numbers.items, statement->numbers.count));
    }
}

// The term that a clause from KR_CLAUSE_AMBIENT to KR_CLAUSE_TRANSPARENT sets.
static kr_vec3 *term_of(kr_material *material, int clause) {
    kr_vec3 *terms[] = {&material->ambient, &material->diffuse, &material->specular,
                        &material->emissive, &material->transparent};
    return terms[clause - KR_CLAUSE_AMBIENT];
}

static void define_pattern(kr_ray_parser *parser, kr_paint *paint) {
    const kr_clause *texture = kr_ray_clause(parser, KR_CLAUSE_TEXTURE);
    const kr_clause *checker = kr_ray_clause(parser, KR_CLAUSE_CHECKER);
    kr_ray_require(parser, !texture || !checker, "a texture or a checker, but not both");
    if (texture) {
        paint->picture = (int32_t)parser->modelling->textures.count;
        paint->checker.squares = 0;
        KR_PUSH(parser->modelling->textures,
                (kr_reference){kr_text_format("%s", texture->text), texture->text_place, 0});
    } else if (checker) {
        size_t half = checker->count / 2;
        paint->picture = KR_NO_TEXTURE;
        paint->checker = (kr_checker){{kr_ray_colour_of(checker->numbers, half),
                                       kr_ray_colour_of(checker->numbers + half, half)},
                                      DEFAULT_SQUARES};
    }
    if ((texture || checker) && !paint->has_colour) {
        paint->has_colour = true;
        paint->colour = kr_vec3_splat(1);
    }
    double squares = kr_ray_clause_number(parser, KR_CLAUSE_SQUARES, 0);
    if (squares > 0 &&
        kr_ray_require(parser, paint->checker.squares > 0, "a checker for squares") &&
        kr_ray_require(parser, squares <= MOST_SQUARES && fmod(squares, 2) == 0,
                       "an even number of squares, up to 64")) {
        paint->checker.squares = (int)squares;
    }
}

static kr_paint define_paint(kr_ray_parser *parser) {
    const kr_clause *like = kr_ray_clause(parser, KR_CLAUSE_LIKE);
    kr_paint paint = like ? *find_paint(parser, like->text, like->text_place) : built_in[0];
    paint.has_colour |= kr_ray_clause(parser, KR_CLAUSE_COLOUR) != NULL;
    paint.colour =
        check_colour(parser, kr_ray_clause_colour(parser, KR_CLAUSE_COLOUR, paint.colour));
    for (int kind = KR_CLAUSE_AMBIENT; kind <= KR_CLAUSE_TRANSPARENT; kind++) {
        const kr_clause *clause = kr_ray_clause(parser, (kr_clause_kind)kind);
        if (clause) {
            *term_of(&paint.fixed, kind) = kr_ray_colour_of(clause->numbers, clause->count);
            *term_of(&paint.tinted, kind) = kr_vec3_splat(0);
        }
    }
    kr_material *fixed = &paint.fixed;
    fixed->shininess = kr_ray_clause_number(parser, KR_CLAUSE_SHININESS, fixed->shininess);
    fixed->refraction = kr_ray_clause_number(parser, KR_CLAUSE_REFRACTION, fixed->refraction);
    define_pattern(parser, &paint);
    return paint;
}

void kr_ray_read_definition(kr_ray_parser *parser) {
    kr_modelling *modelling = parser->modelling;
    const char *name = modelling->statement.text;
    kr_paint *const *known = name ? tfind(&name, &modelling->paints, kr_ray_compare_names) : NULL;
    if (known && !kr_place_equal((*known)->place, parser->place)) { // text may be read twice
        kr_log_error(parser->log, "bad-value", modelling->statement.text_place,
                     "there is a material '%s' already", name);
    }
    if (name && !known) {
        kr_paint paint = define_paint(parser);
        KR_PUSH(modelling->texts, kr_text_format("%s", name));
        paint.name = KR_LAST(modelling->texts);
        paint.place = parser->place;
        kr_require_memory(tsearch(kr_duplicate(&paint, 1, sizeof paint), &modelling->paints,
                                  kr_ray_compare_names));
    }
}

static int compare_shades(const void *left, const void *right) {
    return memcmp(left, right, offsetof(shade, material));
}

// Textures from files count from 0 for now, and checkers down from -2.
static int32_t find_texture(kr_ray_parser *parser, const kr_paint *paint, kr_shading shading) {
    kr_module *module = parser->module;
    kr_checker checker = paint->checker;
    if (checker.squares == 0) {
        return paint->picture;
    }
    checker.squares = shading == KR_SHADE_TILED ? 2 : checker.squares;
    size_t i = 0;
    while (i < module->own_textures.count &&
           !(kr_place_equal(module->own_textures.items[i].place, paint->place) &&
             module->own_textures.items[i].checker.squares == checker.squares)) {
        i++;
    }
    if (i == module->own_textures.count) {
        KR_PUSH(module->own_textures,
                (kr_texture_file){.path = kr_text_format("%s", paint->place.source->path),
                                  .place = paint->place,
                                  .checker = checker});
        parser->abandoned |= !kr_ray_require(parser, i < KR_MAX_TEXTURES,
                                             "a texture, but the limit of 4096 is reached");
    }
    return -2 - (int32_t)i;
}

static kr_material mix(const kr_paint *paint, kr_vec3 colour, kr_shading shading) {
    if (shading == KR_SHADE_UNLIT) {
        return (kr_material){.emissive = colour, .shininess = 1, .refraction = 1};
    }
    kr_material material = paint->fixed;
    kr_material tinted = paint->tinted;
    for (int kind = KR_CLAUSE_AMBIENT; kind <= KR_CLAUSE_TRANSPARENT; kind++) {
        for (int c = 0; c < 3; c++) {
            term_of(&material, kind)->at[c] += term_of(&tinted, kind)->at[c] * colour.at[c];
        }
    }
    return material;
}

uint32_t kr_ray_shade(kr_ray_parser *parser, const kr_style *style, kr_shading shading) {
    kr_modelling *modelling = parser->modelling;
    const kr_paint *paint = style->paint ? style->paint : built_in;
    kr_vec3 handed_down = style->has_colour ? style->colour : kr_vec3_splat(DEFAULT_GREY);
    shade wanted = {paint, shading,
                    paint->has_colour && !style->colour_wins ? paint->colour : handed_down,
                    KR_MODELLED | (uint32_t)modelling->materials.count};
    shade *const *known = tfind(&wanted, &modelling->shades, compare_shades);
    if (known) {
        return (*known)->material;
    }
    kr_material material = mix(paint, wanted.colour, shading);
    material.texture = find_texture(parser, paint, shading);
    KR_PUSH(modelling->materials, material);
    KR_PUSH(modelling->material_names, kr_text_format("%s", paint->name));
    kr_require_memory(
        tsearch(kr_duplicate(&wanted, 1, sizeof wanted), &modelling->shades, compare_shades));
    return wanted.material;
}

static void renumber(uint32_t *material, size_t first) {
    *material =
        kr_ray_is_modelled(*material) ? (uint32_t)first + *material - KR_MODELLED : *material;
}

void kr_ray_finish_paints(kr_ray_parser *parser) {
    const kr_modelling *modelling = parser->modelling;
    kr_module *module = parser->module;
    int32_t first_picture = (int32_t)module->textures.count;
    for (size_t i = 0; i < modelling->textures.count; i++) {
        KR_PUSH(module->textures, modelling->textures.items[i]);
    }
    size_t first = module->materials.count;
    while (module->material_names.count < first) {
        KR_PUSH(module->material_names, NULL);
    }
    for (size_t i = 0; i < modelling->materials.count; i++) {
        kr_material material = modelling->materials.items[i];
        if (material.texture != KR_NO_TEXTURE) {
            material.texture = material.texture >= 0
                                   ? first_picture + material.texture
                                   : (int32_t)module->textures.count - 2 - material.texture;
        }
        KR_PUSH(module->materials, material);
        KR_PUSH(module->material_names, modelling->material_names.items[i]);
    }
    for (size_t i = 0; i < module->solids.count; i++) {
        renumber(&module->solids.items[i].solid.material, first);
    }
    for (size_t i = 0; i < module->triangles.count; i++) {
        renumber(&module->triangles.items[i].material, first);
    }
}
