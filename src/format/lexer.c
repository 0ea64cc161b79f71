#include "format/lexer.h"

#include "base/limits.h"
#include "format/number.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

// Text ends with a NUL, which is no continuation byte, so a whole character may always be read.
static uint32_t character_at(const char *at, size_t *length) {
    uint32_t code_point = 0;
    *length = kr_utf8_decode(at, 4, &code_point);
    return *length ? code_point : 0;
}

// The length in bytes of the space at `at`, or 0.
static inline size_t space_length(const char *at) {
    unsigned char byte = (unsigned char)*at;
    if (byte < 0x80) {
        return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == 0x1A; // DOS's end of file
    }
    size_t length = 0;
    uint32_t c = character_at(at, &length);
    bool space = c == 0x85 || c == 0xA0 || (c >= 0x2000 && c <= 0x200F) || c == 0x2028 ||
                 c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x2060 || c == 0x3000 ||
                 c == 0xFEFF;
    return space ? length : 0;
}

// The length in bytes of the straight or curly quote at `at`, or 0. Only double quotes if `twin`.
static size_t quote_length(const char *at, bool twin) {
    size_t length = 0;
    uint32_t c = character_at(at, &length);
    bool matches =
        twin ? c == '"' || (c >= 0x201C && c <= 0x201F) : c == '\'' || (c >= 0x2018 && c <= 0x201B);
    return matches ? length : 0;
}

static bool starts_comment(const char *at) {
    return at[0] == '/' && (at[1] == '/' || at[1] == '*');
}

const char *kr_lexer_skip_blanks(const kr_lexer *lexer, const char *at) {
    for (;;) {
        size_t space = space_length(at);
        if (space) {
            at += space;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end && lexer->log) {
                kr_log_error(lexer->log, "syntax", kr_lexer_place(lexer, (kr_token){.text = at}),
                             "this comment is never closed with */");
            }
            at = end ? end + 2 : at + strlen(at);
        } else if (starts_comment(at) || (at[0] == '#' && !is_letter(at[1]))) {
            at = strchrnul(at, '\n');
        } else {
            return at;
        }
    }
}

static const char *find_word_end(const char *at) {
    while (*at && !space_length(at)) {
        at++;
    }
    return at;
}

static inline bool ends_number(const char *at) {
    // "1.#INF" and its kin are how Windows prints what is not a number.
    bool directive = *at == '#' && !(at[-1] == '.' && (at[1] == 'I' || at[1] == 'Q'));
    return space_length(at) || !*at || *at == '!' || directive || starts_comment(at);
}

static bool names_non_number(kr_token token) {
    size_t sign = token.text[0] == '-' || token.text[0] == '+';
    kr_token word = {.text = token.text + sign, .length = token.length - sign};
    return kr_token_is(word, "nan") || kr_token_is(word, "inf") || kr_token_is(word, "infinity") ||
           kr_token_is(word, "nan(ind)");
}

static kr_token scan_token(const char *at) {
    kr_token token = {.kind = KR_TOKEN_END, .text = at};
    if (*at == '#') {
        const char *end = at + 1;
        while (is_letter(*end) || *end == '_' || *end == '-' || (*end >= '0' && *end <= '9')) {
            end++;
        }
        return (kr_token){KR_TOKEN_DIRECTIVE, at, (size_t)(end - at), 0};
    }
    size_t length = kr_number_scan(at, &token.number);
    if (length > 0) { // "1, 2, 3" is plain enough; "1,2" is not
        token.length = length + (at[length] == ',' || at[length] == ';');
        if (ends_number(at + token.length) && fabs(token.number) <= KR_MAX_MAGNITUDE) {
            token.kind = KR_TOKEN_NUMBER;
            return token;
        }
    }
    if (*at) {
        token.length = (size_t)(find_word_end(at) - at);
        token.kind = length > 0 || names_non_number(token) ? KR_TOKEN_BAD_NUMBER : KR_TOKEN_WORD;
    }
    return token;
}

static void resume_at(kr_lexer *lexer, const char *at) {
    lexer->token = scan_token(kr_lexer_skip_blanks(lexer, at));
}

kr_lexer kr_lexer_start(const kr_source *source, kr_log *log) {
    kr_lexer lexer = {.source = source, .log = log};
    resume_at(&lexer, source->text);
    return lexer;
}

void kr_lexer_advance(kr_lexer *lexer) {
    resume_at(lexer, lexer->token.text + lexer->token.length);
}

void kr_lexer_move(kr_lexer *lexer, kr_place place) {
    lexer->source = place.source;
    resume_at(lexer, place.source->text + place.offset);
}

bool kr_token_is(kr_token token, const char *text) {
    return strlen(text) == token.length && strncasecmp(token.text, text, token.length) == 0;
}

static const char *explain_bad_number(kr_token token) {
    if (names_non_number(token) || memchr(token.text, '#', token.length)) {
        return "is not a finite number";
    }
    if (memchr(token.text, ',', token.length)) {
        return "has a comma; write decimals with a point (0.5), and put spaces between numbers";
    }
    return fabs(token.number) > KR_MAX_MAGNITUDE ? "is past the limit of 1e30" : "is not a number";
}

bool kr_lexer_take_number(kr_lexer *lexer, double *number) {
    bool good = lexer->token.kind == KR_TOKEN_NUMBER;
    *number = good ? lexer->token.number : 0;
    if (!good) {
        kr_log_error(lexer->log, "bad-value", kr_lexer_here(lexer), "'%.*s' %s",
                     KR_TOKEN_TEXT(lexer->token), explain_bad_number(lexer->token));
    }
    kr_lexer_advance(lexer);
    return good;
}

bool kr_lexer_at_quote(const kr_lexer *lexer) {
    return quote_length(lexer->token.text, true) > 0 || quote_length(lexer->token.text, false) > 0;
}

// NULL unless the token opens a quote that its line closes.
static char *take_quoted(kr_lexer *lexer) {
    enum { LONGEST_QUOTE = 4096 };
    bool twin = quote_length(lexer->token.text, true) > 0;
    const char *start = lexer->token.text + quote_length(lexer->token.text, twin);
    if (start == lexer->token.text) {
        return NULL;
    }
    for (const char *end = start; *end && *end != '\n' && end - start < LONGEST_QUOTE; end++) {
        size_t closing = quote_length(end, twin);
        if (closing) {
            resume_at(lexer, end + closing);
            return kr_text_copy(start, (size_t)(end - start));
        }
    }
    return NULL;
}

static char *take_until(kr_lexer *lexer, const char *end) {
    char *text = kr_text_copy(lexer->token.text, (size_t)(end - lexer->token.text));
    resume_at(lexer, end);
    return text;
}

char *kr_lexer_take_name(kr_lexer *lexer) {
    char *quoted = take_quoted(lexer);
    const char *end = lexer->token.text + 1;
    while (!quoted && *end && !space_length(end) && !starts_comment(end)) {
        end++;
    }
    return quoted ? quoted : take_until(lexer, end);
}

// Where the path ends if the word holds its ending, as "chair.ray" and "chair.ray// seat" do.
static const char *find_ending(const char *word, const char *end) {
    for (const char *at = word; at < end; at++) {
        const char *after = at + 1;
        while (*at == '.' && is_letter(*after)) {
            after++;
        }
        if (after > at + 1 && (after == end || starts_comment(after))) {
            return after;
        }
    }
    return NULL;
}

char *kr_lexer_take_path(kr_lexer *lexer) {
    char *quoted = take_quoted(lexer);
    if (quoted) {
        return quoted;
    }
    const char *word = lexer->token.text;
    do {
        const char *end = find_word_end(word);
        const char *ending = find_ending(word, end);
        if (ending) {
            return take_until(lexer, ending);
        }
        word = end + (*end == ' ');
    } while (*word && *word != '#' && !space_length(word) && !starts_comment(word));
    return take_until(lexer, find_word_end(lexer->token.text));
}

char *kr_lexer_take_material_name(kr_lexer *lexer) {
    if (*lexer->token.text != '!') {
        return NULL;
    }
    const char *start = lexer->token.text + 1;
    const char *closing = start + strcspn(start, "!#\n");
    const char *name_end = *closing == '!' ? closing : find_word_end(start);
    const char *end = name_end + (*name_end == '!');
    resume_at(lexer, *end == '#' || starts_comment(end) ? end : find_word_end(end));
    start += strspn(start, " ");
    while (name_end > start && name_end[-1] == ' ') {
        name_end--;
    }
    return name_end > start ? kr_text_copy(start, (size_t)(name_end - start)) : NULL;
}

void kr_lexer_skip_arguments(kr_lexer *lexer) {
    while (kr_lexer_at_argument(lexer)) {
        kr_lexer_advance(lexer);
    }
}

void kr_lexer_skip_line(kr_lexer *lexer) {
    for (const char *from = lexer->token.text;
         kr_lexer_at_argument(lexer) && !memchr(from, '\n', (size_t)(lexer->token.text - from));) {
        from = lexer->token.text;
        kr_lexer_advance(lexer);
    }
}

kr_place kr_lexer_find_argument(kr_place directive, size_t index) {
    kr_lexer lexer = {.source = directive.source};
    resume_at(&lexer, directive.source->text + directive.offset);
    for (size_t i = 0; i <= index; i++) {
        kr_lexer_advance(&lexer);
    }
    return kr_lexer_here(&lexer);
}
