#include "format/ray/modelling/statement.h"

#include "base/limits.h"
#include "format/ray/modelling/rotation.h"

#include <string.h>
#include <strings.h>

// Keeps the arrays' memory for the next statement.
static void clear_statement(kr_statement *statement) {
    free(statement->text);
    for (size_t i = 0; i < statement->clauses.count; i++) {
        free(statement->clauses.items[i].text);
    }
    statement->text = NULL;
    statement->numbers.count = statement->clauses.count = 0;
    statement->rotation = kr_mat3_identity();
}

void kr_statement_release(kr_statement *statement) {
    clear_statement(statement);
    free(statement->numbers.items);
    free(statement->clauses.items);
}

const kr_clause *kr_ray_clause(const kr_ray_parser *parser, kr_clause_kind kind) {
    const kr_statement *statement = kr_ray_statement(parser);
    for (size_t i = 0; i < statement->clauses.count && !parser->faulty; i++) {
        if (statement->clauses.items[i].kind == kind) {
            return &statement->clauses.items[i];
        }
    }
    return NULL;
}

double kr_ray_clause_number(const kr_ray_parser *parser, kr_clause_kind kind, double otherwise) {
    const kr_clause *clause = kr_ray_clause(parser, kind);
    return clause ? clause->numbers[0] : otherwise;
}

kr_vec3 kr_ray_clause_colour(const kr_ray_parser *parser, kr_clause_kind kind, kr_vec3 otherwise) {
    const kr_clause *clause = kr_ray_clause(parser, kind);
    return clause ? kr_ray_triple_of(clause->numbers, clause->count) : otherwise;
}

static bool allows(unsigned counts, size_t count) {
    bool more_pairs =
        (counts & KR_MORE_PAIRS) && count % 2 == 0 && count > (size_t)__builtin_ctz(counts);
    return more_pairs || (count < 31 && (counts & KR_NUMBERS(count)));
}

static char *read_text(kr_ray_parser *parser, kr_text_kind kind, kr_place *place) {
    *place = kr_lexer_here(&parser->lexer);
    if (kind == KR_NO_TEXT || !kr_lexer_at_argument(&parser->lexer)) {
        return NULL;
    }
    return (kind == KR_PATH_TEXT ? kr_lexer_take_path : kr_lexer_take_name)(&parser->lexer);
}

// Returns how many there are.
static size_t list_clauses(const kr_word *word, kr_clause_kind kinds[KR_CLAUSE_COUNT]) {
    size_t count = 0;
    for (const kr_clause_kind *own = word->clauses; own && *own != KR_NO_CLAUSE; own++) {
        int rows = *own == KR_CLAUSE_PROPERTY ? KR_MATERIAL_PROPERTY_COUNT : 1;
        for (int row = 0; row < rows; row++) {
            kinds[count++] = (kr_clause_kind)((int)*own + row);
        }
    }
    return count;
}

// "color" is read as "colour", also at the end of a longer name.
static bool spells(kr_token token, const char *name) {
    size_t length = strlen(name);
    if (token.length + 1 == length && length >= 6 && strcmp(name + length - 6, "colour") == 0) {
        return strncasecmp(token.text, name, length - 2) == 0 &&
               strchr("rR", token.text[length - 2]);
    }
    return kr_token_is(token, name);
}

static kr_clause_kind find_clause(const kr_word *word, kr_token token) {
    kr_clause_kind kinds[KR_CLAUSE_COUNT];
    size_t count = list_clauses(word, kinds);
    for (size_t i = 0; i < count; i++) {
        if (spells(token, kr_clause_form_of(kinds[i]).name)) {
            return kinds[i];
        }
    }
    return KR_NO_CLAUSE;
}

bool kr_word_has_clause(const kr_word *word, kr_token token) {
    return find_clause(word, token) != KR_NO_CLAUSE;
}

static void report_unknown_clause(kr_ray_parser *parser, const kr_word *word, kr_place place,
                                  const char *text) {
    enum { MOST_TO_LIST = 12 };
    kr_clause_kind kinds[KR_CLAUSE_COUNT];
    const char *names[KR_CLAUSE_COUNT + 1] = {0};
    size_t count = list_clauses(word, kinds);
    for (size_t i = 0; i < count; i++) {
        names[i] = kr_clause_form_of(kinds[i]).name;
    }
    const char *nearest = count > MOST_TO_LIST ? kr_nearest_name(text, names) : NULL;
    if (nearest) {
        kr_log_error(parser->log, "unknown-word", place,
                     "%s has no clause '%.60s'; did you mean '%s'?", word->directive.name, text,
                     nearest);
        return;
    }
    char *choices = count > 0 ? kr_text_list_choices(names) : kr_text_format("no clause");
    kr_log_error(parser->log, "unknown-word", place,
                 "%s takes %s, not '%.60s'; a comment starts with //", word->directive.name,
                 choices, text);
    free(choices);
}

// KR_NO_CLAUSE, with an error, if the word has no such clause.
static kr_clause_kind read_keyword(kr_ray_parser *parser, const kr_word *word) {
    kr_place place = kr_lexer_here(&parser->lexer);
    char *text = kr_lexer_take_name(&parser->lexer);
    kr_clause_kind kind = find_clause(word, (kr_token){.text = text, .length = strlen(text)});
    if (kind == KR_NO_CLAUSE) {
        report_unknown_clause(parser, word, place, text);
        parser->faulty = true;
    }
    free(text);
    return kind;
}

static void report_bad_values(kr_ray_parser *parser, const kr_clause *clause, bool is_in_range) {
    kr_clause_form form = kr_clause_form_of(clause->kind);
    if (!is_in_range && isfinite(form.most)) {
        kr_log_error(parser->log, "bad-value", clause->place, "'%s' takes %s, from %g to %g",
                     form.name, form.usage, form.least, form.most);
    } else {
        kr_log_error(parser->log, "bad-value", clause->place, "'%s' takes %s%s", form.name,
                     form.usage, !is_in_range && form.least == 0 ? ", not below 0" : "");
    }
    parser->faulty = true;
}

static void read_clause_values(kr_ray_parser *parser, kr_clause *clause) {
    kr_clause_form form = kr_clause_form_of(clause->kind);
    clause->text = read_text(parser, form.text, &clause->text_place);
    bool is_in_range = true;
    for (; kr_lexer_at_number(&parser->lexer); clause->count++) {
        double *number = &clause->numbers[clause->count % KR_COUNT(clause->numbers)];
        parser->faulty |= !kr_lexer_take_number(&parser->lexer, number);
        is_in_range &= *number >= form.least && *number <= form.most;
    }
    bool is_whole = (clause->text || form.text == KR_NO_TEXT) && allows(form.counts, clause->count);
    if (!parser->faulty && !(is_whole && is_in_range)) {
        report_bad_values(parser, clause, is_in_range);
    }
}

static void read_clause(kr_ray_parser *parser, const kr_word *word, kr_statement *statement) {
    kr_place place = kr_lexer_here(&parser->lexer);
    kr_clause_kind kind = read_keyword(parser, word);
    if (kind == KR_CLAUSE_ROTATE) {
        statement->rotation = kr_mat3_multiply(kr_ray_read_rotation(parser), statement->rotation);
    } else if (kr_ray_clause(parser, kind)) {
        kr_log_error(parser->log, "bad-value", place, "'%s' is given twice",
                     kr_clause_form_of(kind).name);
        parser->faulty = true;
    } else if (kind != KR_NO_CLAUSE) {
        KR_PUSH(statement->clauses, (kr_clause){.kind = kind, .place = place});
        read_clause_values(parser, &KR_LAST(statement->clauses));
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
    if (word->is_solid && count >= 5) {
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
    clear_statement(statement);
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
