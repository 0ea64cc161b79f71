// Splits the text of an OBJ, MTL, PLY or STL file into lines and words.
#ifndef KR_IMPORT_POLYGONS_WORDS_H
#define KR_IMPORT_POLYGONS_WORDS_H

#include "import/import.h"

typedef struct {
    const char *start;
    size_t length; // 0 at the end of a line
} kr_word;

typedef struct {
    kr_import *import;
    const kr_source *source; // for the places of errors; NULL to name only the model
    const char *at;          // in a text that ends with a NUL
    bool has_comments;       // a word that starts with # ends its line
} kr_words;

// The next word of this line. A backslash at a line's end joins the next one to it.
kr_word kr_words_next(kr_words *words);
// The next word of this line or a later one. It is empty at the end of the text.
kr_word kr_words_next_in_text(kr_words *words);
// Goes to the end of the line, and returns what was left of it without the blanks around it.
kr_word kr_words_rest(kr_words *words);
void kr_words_skip_line(kr_words *words);
// If a number comes next on this line, takes it. It may be infinite or NaN.
bool kr_words_take_number(kr_words *words, double *number);
// Takes up to `most` numbers, and returns how many.
size_t kr_words_take_numbers(kr_words *words, double *numbers, size_t most);
// Reports an error at that word, and returns false.
KR_PRINTF(3) bool kr_words_fail(const kr_words *words, kr_word word, const char *format, ...);

// In any letter case.
bool kr_word_is(kr_word word, const char *text);
// Likewise. `texts` ends with NULL.
bool kr_word_is_among(kr_word word, const char *const *texts);
// Without the double quotes around it, if it has them. The caller frees it.
char *kr_word_copy_unquoted(kr_word word);
// Takes decimal commas, Fortran's exponents, and the many spellings of infinity and NaN.
bool kr_word_to_number(kr_word word, double *number);

// For "%.*s".
#define KR_WORD_ARGUMENTS(word) (int)((word).length < 60 ? (word).length : 60), (word).start

#endif
