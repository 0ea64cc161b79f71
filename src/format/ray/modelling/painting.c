#include "format/ray/modelling/painting.h"

#include "base/suggest.h"
#include "format/ray/modelling/paint.h"
#include "format/ray/modelling/statement.h"

#include <strings.h>

// A little above 1 is a way to make things brighter.
#define MOST_LIKELY_COLOUR 20
// The height of a bump map's white, as a share of the picture's width.
#define BUMP_HEIGHT 0.01

enum { DEFAULT_SQUARES = 8, MOST_SQUARES = 64 };

static void report_unknown_paint(kr_ray_parser *parser, const char *name, kr_place place) {
    const kr_modelling *modelling = parser->modelling;
    if (modelling->has_lost_a_file) {
        kr_log_warning(parser->log, "unknown-name", place,
                       "no material '%s' is defined so far, so it is matte", name);
        return;
    }
    size_t own_count = parser->log->errors < KR_MOST_OF_A_KIND ? modelling->paints.count : 0;
    const char **names = KR_NEW(const char *, own_count + KR_BUILT_IN_PAINTS + 1);
    for (size_t i = 0; i < own_count + KR_BUILT_IN_PAINTS; i++) {
        names[i] =
            (i < own_count ? modelling->paints.items[i] : kr_built_in_paint(i - own_count))->name;
    }
    char *hint = kr_suggest(name, names, "");
    kr_log_error(parser->log, "unknown-name", place, "no material '%s' is defined so far%s", name,
                 hint);
    free(hint);
    free(names);
}

static const kr_paint *find_paint(kr_ray_parser *parser, const char *name, kr_place place) {
    int32_t own = kr_name_index_find(&parser->modelling->paint_names, name);
    if (own >= 0) {
        return parser->modelling->paints.items[own];
    }
    for (size_t i = 0; i < KR_BUILT_IN_PAINTS; i++) {
        if (strcasecmp(name, kr_built_in_paint(i)->name) == 0) {
            return kr_built_in_paint(i);
        }
    }
    report_unknown_paint(parser, name, place);
    return kr_built_in_paint(0);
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
        set_colour(parser, style, kr_ray_triple_of(colour->numbers, colour->count));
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
                   kr_ray_triple_of(statement->numbers.items, statement->numbers.count));
    }
}

// Returns its number among the modelling's textures.
static int32_t add_picture(kr_ray_parser *parser, const kr_clause *clause) {
    KR_PUSH(parser->modelling->textures, (kr_reference){.name = kr_text_format("%s", clause->text),
                                                        .place = clause->text_place});
    return (int32_t)parser->modelling->textures.count - 1;
}

static void define_pattern(kr_ray_parser *parser, kr_paint *paint) {
    const kr_clause *texture = kr_ray_clause(parser, KR_CLAUSE_TEXTURE);
    const kr_clause *checker = kr_ray_clause(parser, KR_CLAUSE_CHECKER);
    kr_ray_require(parser, !texture || !checker, "a texture or a checker, but not both");
    if (texture) {
        paint->picture = add_picture(parser, texture);
        paint->checker.squares = 0;
    } else if (checker) {
        size_t half = checker->count / 2;
        paint->picture = KR_NO_TEXTURE;
        paint->checker = (kr_checker){{kr_ray_triple_of(checker->numbers, half),
                                       kr_ray_triple_of(checker->numbers + half, half)},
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

static void define_maps(kr_ray_parser *parser, kr_paint *paint) {
    static const struct {
        kr_clause_kind clause;
        kr_map_kind map;
        double strength;
    } kinds[] = {{KR_CLAUSE_NORMAL_MAP, KR_MAP_NORMAL, 1},
                 {KR_CLAUSE_BUMP_MAP, KR_MAP_BUMP, BUMP_HEIGHT},
                 {KR_CLAUSE_OPACITY_MAP, KR_MAP_OPACITY, 1}};
    const kr_clause *relief = kr_ray_clause(parser, KR_CLAUSE_RELIEF);
    for (size_t i = 0; i < KR_COUNT(kinds); i++) {
        const kr_clause *clause = kr_ray_clause(parser, kinds[i].clause);
        kr_map *map = &paint->maps[kinds[i].map];
        if (clause) {
            *map = kr_map_make(add_picture(parser, clause));
        }
        if (map->is_used && (clause || relief)) {
            map->strength = (float)(kinds[i].strength * (relief ? relief->numbers[0] : 1));
        }
    }
    kr_ray_require(
        parser, !relief || paint->maps[KR_MAP_NORMAL].is_used || paint->maps[KR_MAP_BUMP].is_used,
        "a normal_map or a bump_map for relief");
}

static kr_paint define_paint(kr_ray_parser *parser) {
    const kr_clause *like = kr_ray_clause(parser, KR_CLAUSE_LIKE);
    kr_paint paint =
        like ? *find_paint(parser, like->text, like->text_place) : *kr_built_in_paint(0);
    paint.has_colour |= kr_ray_clause(parser, KR_CLAUSE_COLOUR) != NULL;
    paint.colour =
        check_colour(parser, kr_ray_clause_colour(parser, KR_CLAUSE_COLOUR, paint.colour));
    for (int row = 0; row < KR_MATERIAL_PROPERTY_COUNT; row++) {
        const kr_clause *clause = kr_ray_clause(parser, (kr_clause_kind)(KR_CLAUSE_PROPERTY + row));
        if (clause) {
            paint.is_set[row] = true;
            paint.values[row] = kr_ray_triple_of(clause->numbers, clause->count);
        }
    }
    define_pattern(parser, &paint);
    define_maps(parser, &paint);
    return paint;
}

void kr_ray_read_definition(kr_ray_parser *parser) {
    kr_modelling *modelling = parser->modelling;
    const char *name = modelling->statement.text;
    if (!name) {
        return;
    }
    int32_t known = kr_name_index_find(&modelling->paint_names, name);
    if (known < 0) {
        kr_paint paint = define_paint(parser);
        paint.name = kr_modelling_keep_text(modelling, name);
        paint.place = parser->place;
        kr_name_index_add(&modelling->paint_names, paint.name, (int32_t)modelling->paints.count);
        KR_PUSH(modelling->paints, kr_duplicate(&paint, 1, sizeof paint));
    } else if (!kr_place_equal(modelling->paints.items[known]->place, parser->place)) {
        // At the same place, it is only the same text read again.
        kr_log_error(parser->log, "bad-value", modelling->statement.text_place,
                     "there is a material '%s' already", name);
    }
}
