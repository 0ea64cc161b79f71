// Reads what follows a modelling word: a name or a file, numbers, and clauses.
#include "base/limits.h"
#include "format/ray/modelling/modelling.h"

#include <string.h>

#define N KR_NUMBERS
#define COLOUR KR_NO_TEXT, N(1) | N(3), "a grey, or red, green and blue", 0
#define POSITIVE KR_NO_TEXT, N(1), "a number above 0", 1e-30

static const struct {
    const char *name;
    kr_text_kind text;
    unsigned counts;
    const char *usage;
    double least;
} clauses[KR_CLAUSE_COUNT] = {
    [KR_CLAUSE_AT] = {"at", KR_NO_TEXT, N(2) | N(3), "x, y and z, or x and y", -INFINITY},
    [KR_CLAUSE_ROTATE] = {.name = "rotate"},
    [KR_CLAUSE_SCALE] = {"scale", KR_NO_TEXT, N(1) | N(2) | N(3), "a factor, or 2 or 3", -INFINITY},
    [KR_CLAUSE_PAINT] = {"paint", KR_NAME_TEXT, N(0), "a material's name", 0},
    [KR_CLAUSE_COLOUR] = {"colour", COLOUR},
    [KR_CLAUSE_AS] = {"as", KR_NAME_TEXT, N(0), "a name", 0},
    [KR_CLAUSE_ROUND] = {"round", KR_NO_TEXT, N(1), "a radius", 0},
    [KR_CLAUSE_DEPTH] = {"depth", POSITIVE},
    [KR_CLAUSE_WIDTH] = {"width", POSITIVE},
    [KR_CLAUSE_OUTLINE] = {"outline", KR_NO_TEXT, N(0), "no number", 0},
    [KR_CLAUSE_TILE] = {"tile", POSITIVE},
    [KR_CLAUSE_SMOOTH] = {"smooth", KR_NO_TEXT, N(1), "a count", 0},
    [KR_CLAUSE_HEIGHT] = {"height", POSITIVE},
    [KR_CLAUSE_LIKE] = {"like", KR_NAME_TEXT, N(0), "a material's name", 0},
    [KR_CLAUSE_AMBIENT] = {"ambient", COLOUR},
    [KR_CLAUSE_DIFFUSE] = {"diffuse", COLOUR},
    [KR_CLAUSE_SPECULAR] = {"specular", COLOUR},
    [KR_CLAUSE_EMISSIVE] = {"emissive", COLOUR},
    [KR_CLAUSE_TRANSPARENT] = {"transparent", COLOUR},
    [KR_CLAUSE_SHININESS] = {"shininess", POSITIVE},
    [KR_CLAUSE_REFRACTION] = {"refraction", POSITIVE},
    [KR_CLAUSE_TEXTURE] = {"texture", KR_PATH_TEXT, N(0), "a picture", 0},
    [KR_CLAUSE_CHECKER] = {"checker", KR_NO_TEXT, N(2) | N(6), "2 greys or 2 colours", 0},
    [KR_CLAUSE_SQUARES] = {"squares", POSITIVE},
    [KR_CLAUSE_TOWARDS] = {"towards", KR_NO_TEXT, N(3), "a point", -INFINITY},
    [KR_CLAUSE_ANGLE] = {"angle", POSITIVE},
    [KR_CLAUSE_RADIUS] = {"radius", KR_NO_TEXT, N(1), "a length", 0},
    [KR_CLAUSE_REACH] = {"reach", POSITIVE},
};

void kr_statement_clear(kr_statement *statement) {
    free(statement->text);
    free(statement->numbers.items);
    for (int i = 0; i < KR_CLAUSE_COUNT; i++) {
        free(statement->clauses[i].text);
    }
    *statement = (kr_statement){.rotation = kr_mat3_identity()};
}

static bool allows(unsigned counts, size_t count) {
    bool more_pairs =
        (counts & KR_MORE_PAIRS) && count % 2 == 0 && count > (size_t)__builtin_ctz(counts);
    return more_pairs || (count < 31 && (counts & N(count)));
}

static char *read_text(kr_ray_parser *parser, kr_text_kind kind, kr_place *place) {
    *place = kr_lexer_here(&parser->lexer);
    if (kind == KR_NO_TEXT || !kr_lexer_at_argument(&parser->lexer)) {
        return NULL;
    }
    return (kind == KR_PATH_TEXT ? kr_lexer_take_path : kr_lexer_take_name)(&parser->lexer);
}

static void list_clauses(const kr_word *word, const char *names[KR_CLAUSE_COUNT + 1]) {
    for (int i = 0; i < KR_CLAUSE_COUNT; i++) {
        if (word->clauses & 1U << i) {
            *names++ = clauses[i].name;
        }
    }
    *names = NULL;
}

static int find_clause(kr_token token, const kr_word *word) {
    token = kr_token_is(token, "color") ? (kr_token){.text = "colour", .length = 6} : token;
    int kind = 0;
    while (kind < KR_CLAUSE_COUNT &&
           !(word->clauses & 1U << kind && kr_token_is(token, clauses[kind].name))) {
        kind++;
    }
    return kind;
}

bool kr_ray_is_clause(kr_token token, const kr_word *word) {
    return find_clause(token, word) < KR_CLAUSE_COUNT;
}

// KR_CLAUSE_COUNT, with an error, if the word has no such clause.
static kr_clause_kind read_keyword(kr_ray_parser *parser, const kr_word *word) {
    kr_place place = kr_lexer_here(&parser->lexer);
    char *text = kr_lexer_take_name(&parser->lexer);
    int kind = find_clause((kr_token){.text = text, .length = strlen(text)}, word);
    if (kind == KR_CLAUSE_COUNT) {
        const char *names[KR_CLAUSE_COUNT + 1];
        list_clauses(word, names);
        char *choices = names[0] ? kr_text_list_choices(names) : kr_text_format("no clause");
        kr_log_error(parser->log, "bad-value", place,
                     "%s takes %s, not '%.60s'; a comment starts with //", word->directive.name,
                     choices, text);
        free(choices);
        parser->faulty = true;
    }
    free(text);
    return (kr_clause_kind)kind;
}

static void read_clause_values(kr_ray_parser *parser, kr_clause_kind kind, kr_clause *clause) {
    clause->text = read_text(parser, clauses[kind].text, &clause->text_place);
    bool fits = clause->text || clauses[kind].text == KR_NO_TEXT;
    for (; kr_lexer_at_number(&parser->lexer); clause->count++) {
        double *number = &clause->numbers[clause->count % KR_COUNT(clause->numbers)];
        parser->faulty |= !kr_lexer_take_number(&parser->lexer, number);
        fits &= *number >= clauses[kind].least;
    }
    if (!parser->faulty && !(fits && allows(clauses[kind].counts, clause->count))) {
        kr_log_error(parser->log, "bad-value", clause->place, "'%s' takes %s%s", clauses[kind].name,
                     clauses[kind].usage,
                     !fits && clause->count > 0 && clauses[kind].least == 0 ? ", not below 0" : "");
        parser->faulty = true;
    }
}

static void read_clause(kr_ray_parser *parser, const kr_word *word, kr_statement *statement) {
    kr_place place = kr_lexer_here(&parser->lexer);
    kr_clause_kind kind = read_keyword(parser, word);
    if (kind == KR_CLAUSE_ROTATE) {
        statement->rotation = kr_mat3_multiply(kr_ray_read_rotation(parser), statement->rotation);
    } else if (kind < KR_CLAUSE_COUNT && statement->clauses[kind].place.source) {
        kr_log_error(parser->log, "bad-value", place, "'%s' is given twice", clauses[kind].name);
        parser->faulty = true;
    } else if (kind < KR_CLAUSE_COUNT) {
        statement->clauses[kind].place = place;
        read_clause_values(parser, kind, &statement->clauses[kind]);
    }
}

static void read_numbers(kr_ray_parser *parser, const kr_word *word, kr_statement *statement) {
    while (kr_lexer_at_number(&parser->lexer)) {
        double number = 0;
        parser->faulty |= !kr_lexer_take_number(&parser->lexer, &number);
        KR_PUSH(statement->numbers, number);
    }
    size_t count = statement->numbers.count;
    if (parser->faulty) {
        return;
    }
    if (word->directive.read == kr_ray_read_plain_solid && count >= 5) {
        kr_log_error(parser->log, "bad-value", parser->place,
                     "%s takes %s; did you mean '#shape_%s'?", word->directive.name,
                     word->directive.usage, word->directive.name + 1);
        parser->faulty = true;
    } else if (!allows(word->counts, count) || (word->text && !statement->text)) {
        kr_log_error(parser->log, "bad-value", parser->place, "%s takes %s, but has %s%zu number%s",
                     word->directive.name, word->directive.usage,
                     word->text && !statement->text ? "no name and " : "", count, kr_plural(count));
        parser->faulty = true;
    } else if (count > 2 * (size_t)KR_MAX_OUTLINE_POINTS) {
        kr_log_error(parser->log, "limit", parser->place,
                     "this shape passes the limit of %d points", KR_MAX_OUTLINE_POINTS);
        parser->faulty = true;
    }
}

void kr_ray_read_statement(kr_ray_parser *parser, const kr_word *word) {
    kr_statement *statement = &parser->modelling->statement;
    kr_statement_clear(statement);
    statement->text = read_text(parser, word->text, &statement->text_place);
    if (!parser->faulty && word->counts) {
        read_numbers(parser, word, statement);
    } else if (!parser->faulty) {
        statement->rotation = kr_ray_read_rotation(parser);
    }
    while (!parser->faulty && kr_lexer_at_argument(&parser->lexer)) {
        read_clause(parser, word, statement);
    }
    kr_lexer_skip_arguments(&parser->lexer);
}

bool kr_ray_require(kr_ray_parser *parser, bool holds, const char *demand) {
    if (!holds && !parser->faulty) {
        kr_log_error(parser->log, "bad-value", parser->place, "%s needs %s",
                     parser->directive->name, demand);
        parser->faulty = true;
    }
    return !parser->faulty;
}

bool kr_ray_require_sizes(kr_ray_parser *parser, size_t first) {
    const kr_statement *statement = kr_ray_statement(parser);
    for (size_t i = first; i < statement->numbers.count; i++) {
        kr_ray_require(parser, statement->numbers.items[i] >= 1e-30, "sizes above 0");
    }
    return !parser->faulty;
}

kr_outline kr_ray_take_points(const kr_ray_parser *parser) {
    const kr_statement *statement = kr_ray_statement(parser);
    kr_outline points = {0};
    for (size_t i = 0; i + 1 < statement->numbers.count && !parser->faulty; i += 2) {
        const double *pair = statement->numbers.items + i;
        kr_vec3 point = kr_vec3_make(pair[0], pair[1], 0);
        if (points.count == 0 || kr_vec3_distance(point, KR_LAST(points)) > 0) {
            KR_PUSH(points, point);
        }
    }
    return points;
}

kr_outline kr_ray_take_outline(kr_ray_parser *parser) {
    kr_outline outline = kr_ray_take_points(parser);
    if (outline.count > 1 && kr_vec3_distance(outline.items[0], KR_LAST(outline)) == 0) {
        outline.count--;
    }
    parser->faulty |= !kr_ray_charge(parser, (double)(outline.count * outline.count));
    kr_ray_require(parser, !kr_outline_crosses_itself(&outline), "edges that do not cross");
    double area = kr_outline_area(&outline);
    kr_ray_require(parser, area != 0, "points that enclose an area");
    if (area < 0) {
        kr_outline_reverse(&outline);
    }
    kr_ray_require(parser, parser->faulty || kr_outline_can_be_filled(&outline),
                   "edges that do not cross, even at a corner");
    return outline;
}
