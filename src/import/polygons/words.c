#include "import/polygons/words.h"

#include "format/number.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_ODD_NUMBER = 63 };

// In bytes; 0 if there is none. No-break spaces count, and so does DOS's end of file.
static size_t measure_blank(const char *at) {
    if ((unsigned char)*at <= ' ') {
        return *at != '\0' && *at != '\n';
    }
    if (*at == '\\') {
        size_t length = 1 + strspn(at + 1, " \t\r");
        return at[length] == '\n' ? length + 1 : 0;
    }
    return at[0] == '\xC2' && at[1] == '\xA0' ? 2 : 0;
}

kr_word kr_words_next(kr_words *words) {
    const char *at = words->at;
    for (size_t blank; (blank = measure_blank(at)) > 0;) {
        at += blank;
    }
    if (*at == '#' && words->has_comments) {
        at += strcspn(at, "\n");
    }
    const char *start = at;
    while (*at && *at != '\n' && measure_blank(at) == 0) {
        at++;
    }
    words->at = at;
    return (kr_word){start, (size_t)(at - start)};
}

kr_word kr_words_next_in_text(kr_words *words) {
    kr_word word = kr_words_next(words);
    while (word.length == 0 && *words->at == '\n') {
        words->at++;
        word = kr_words_next(words);
    }
    return word;
}

// A name may start with #, so only a later word starts a comment.
kr_word kr_words_rest(kr_words *words) {
    bool has_comments = words->has_comments;
    words->has_comments = false;
    kr_word rest = kr_words_next(words);
    words->has_comments = has_comments;
    for (kr_word word = kr_words_next(words); word.length > 0; word = kr_words_next(words)) {
        rest.length = (size_t)(word.start + word.length - rest.start);
    }
    return rest;
}

void kr_words_skip_line(kr_words *words) {
    words->at += strcspn(words->at, "#\\\n");
    while (kr_words_next(words).length > 0) { // only a line with a backslash may run on
    }
}

bool kr_words_take_number(kr_words *words, double *number) {
    const char *before = words->at;
    if (kr_word_to_number(kr_words_next(words), number)) {
        return true;
    }
    words->at = before;
    return false;
}

size_t kr_words_take_numbers(kr_words *words, double *numbers, size_t most) {
    size_t count = 0;
    while (count < most && kr_words_take_number(words, &numbers[count])) {
        count++;
    }
    return count;
}

bool kr_words_fail(const kr_words *words, kr_word word, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *reason = kr_text_format_list(format, values);
    va_end(values);
    kr_place place = kr_import_place(words->import);
    if (words->source) {
        place = (kr_place){words->source, (uint32_t)(word.start - words->source->text)};
    }
    kr_import_fail_at(words->import, "bad-model", place, "%s", reason);
    free(reason);
    return false;
}

bool kr_word_is(kr_word word, const char *text) {
    return word.length == strlen(text) && strncasecmp(word.start, text, word.length) == 0;
}

bool kr_word_is_among(kr_word word, const char *const *texts) {
    while (*texts && !kr_word_is(word, *texts)) {
        texts++;
    }
    return *texts != NULL;
}

char *kr_word_copy_unquoted(kr_word word) {
    if (word.length >= 2 && word.start[0] == '"' && word.start[word.length - 1] == '"') {
        return kr_text_copy(word.start + 1, word.length - 2);
    }
    return kr_text_copy(word.start, word.length);
}

// As C libraries print them: "-nan(ind)", "1.#QNAN0", "1.#INF00" and so on.
static bool is_not_finite(const char *text) {
    text += *text == '-' || *text == '+';
    kr_word word = {text, strcspn(text, "(")};
    return kr_word_is_among(word, (const char *const[]){"nan", "inf", "infinity", NULL}) ||
           strncmp(text, "1.#", 3) == 0;
}

bool kr_word_to_number(kr_word word, double *number) {
    double value = 0;
    if (word.length > 0 && kr_number_scan(word.start, &value) == word.length) {
        *number = value;
        return true;
    }
    size_t length = word.length - (word.length > 1 && word.start[word.length - 1] == ',');
    if (length == 0 || length > LONGEST_ODD_NUMBER) {
        return false;
    }
    char text[LONGEST_ODD_NUMBER + 1] = "";
    memcpy(text, word.start, length);
    if (is_not_finite(text)) {
        *number = NAN;
        return true;
    }
    for (char *at = text; (at = strpbrk(at, ",dD"));) {
        *at = *at == ',' ? '.' : 'e';
    }
    if (kr_number_scan(text, &value) != length) {
        return false;
    }
    *number = value;
    return true;
}
