// Reads what follows a modelling word: a name or a file, numbers, and clauses.
#ifndef KR_FORMAT_RAY_MODELLING_STATEMENT_H
#define KR_FORMAT_RAY_MODELLING_STATEMENT_H

#include "format/ray/modelling/state.h"

typedef struct {
    kr_directive directive;        // its `usage` shows the arguments
    kr_text_kind text;             // comes first
    unsigned counts;               // of numbers. With none, a rotation follows
    const kr_clause_kind *clauses; // ends with KR_NO_CLAUSE; may be NULL
    bool is_solid;                 // the courses have a #shape_ directive of the same name
} kr_word;

void kr_ray_read_statement(kr_ray_parser *parser, const kr_word *word);
void kr_statement_release(kr_statement *statement);
bool kr_word_has_clause(const kr_word *word, kr_token token);

static inline const kr_statement *kr_ray_statement(const kr_ray_parser *parser) {
    return &parser->modelling->statement;
}

// NULL if it is not given, or the statement is faulty.
const kr_clause *kr_ray_clause(const kr_ray_parser *parser, kr_clause_kind kind);
double kr_ray_clause_number(const kr_ray_parser *parser, kr_clause_kind kind, double otherwise);
kr_vec3 kr_ray_clause_colour(const kr_ray_parser *parser, kr_clause_kind kind, kr_vec3 otherwise);

// Of three numbers, or of one for all three, as a grey is written.
static inline kr_vec3 kr_ray_triple_of(const double *numbers, size_t count) {
    return count == 1 ? kr_vec3_splat(numbers[0]) : kr_vec3_from_doubles(numbers);
}

// Makes the statement faulty, with an error at the word, unless `holds`. Returns whether it is
// good.
bool kr_ray_require(kr_ray_parser *parser, bool holds, const char *demand);
// Likewise, for the numbers from `first` on.
bool kr_ray_require_sizes(kr_ray_parser *parser, size_t first);

#endif
