// The tokens of .ray and .key files. Comments and every kind of space are passed over.
#ifndef KR_FORMAT_LEXER_H
#define KR_FORMAT_LEXER_H

#include "base/log.h"

typedef enum {
    KR_TOKEN_END,
    KR_TOKEN_DIRECTIVE,
    KR_TOKEN_NUMBER,
    KR_TOKEN_BAD_NUMBER, // meant as one: "0,5", "nan", "1e99"
    KR_TOKEN_WORD
} kr_token_kind;

typedef struct {
    kr_token_kind kind;
    const char *text; // into the source; a directive's starts with '#'
    size_t length;
    double number;
} kr_token;

typedef struct {
    const kr_source *source;
    kr_log *log;
    kr_token token; // the next one to be taken
} kr_lexer;

// For "%.*s". Long tokens are cut.
#define KR_TOKEN_TEXT(token) (int)((token).length < 60 ? (token).length : 60), (token).text

kr_lexer kr_lexer_start(const kr_source *source, kr_log *log);
void kr_lexer_advance(kr_lexer *lexer);
// Reads on from another place, in any source.
void kr_lexer_move(kr_lexer *lexer, kr_place place);

static inline kr_place kr_lexer_place(const kr_lexer *lexer, kr_token token) {
    return (kr_place){lexer->source, (uint32_t)(token.text - lexer->source->text)};
}

static inline kr_place kr_lexer_here(const kr_lexer *lexer) {
    return kr_lexer_place(lexer, lexer->token);
}

static inline bool kr_lexer_at_number(const kr_lexer *lexer) {
    return lexer->token.kind == KR_TOKEN_NUMBER || lexer->token.kind == KR_TOKEN_BAD_NUMBER;
}

// Whether the next token belongs to the last directive.
static inline bool kr_lexer_at_argument(const kr_lexer *lexer) {
    return lexer->token.kind != KR_TOKEN_END && lexer->token.kind != KR_TOKEN_DIRECTIVE;
}

// Whether the next token starts with a quote, straight or curly.
bool kr_lexer_at_quote(const kr_lexer *lexer);

// Compares ignoring case.
bool kr_token_is(kr_token token, const char *text);

// Only where kr_lexer_at_number. A bad number is reported, and gives false and 0.
bool kr_lexer_take_number(kr_lexer *lexer, double *number);

// These three only where kr_lexer_at_argument. The caller frees the text.
// A word, or anything between quotes.
char *kr_lexer_take_name(kr_lexer *lexer);
// Like a name, but "my chair.ray" needs no quotes.
char *kr_lexer_take_path(kr_lexer *lexer);
// The text of a material's "!text!", if that is next and not empty; else NULL.
char *kr_lexer_take_material_name(kr_lexer *lexer);

// The first character from `at` on that is no space or comment. The lexer does not move.
const char *kr_lexer_skip_blanks(const kr_lexer *lexer, const char *at);

// Moves on to the next directive.
void kr_lexer_skip_arguments(kr_lexer *lexer);
// Moves on to the first token of a later line, or a directive on this one.
void kr_lexer_skip_line(kr_lexer *lexer);

// The place of the directive's argument at `index`, from 0. For messages only: it reads again.
kr_place kr_lexer_find_argument(kr_place directive, size_t index);

#endif
