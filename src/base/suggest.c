#include "base/suggest.h"

#include "base/text.h"

#include <keyrender/diagnostics.h>

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 64, SHORTEST_ABBREVIATION = 3 };

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, replacements and swaps of neighbours, ignoring case.
static size_t count_edits(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = smaller(edits[i - 1][j], edits[i][j - 1]) + 1;
                best =
                    smaller(best, edits[i - 1][j - 1] + (size_t)!same_letter(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                best = smaller(best, edits[i - 2][j - 2] + 1U);
            }
            edits[i][j] = (unsigned char)best;
        }
    }
    return edits[a_length][b_length];
}

const char *kr_nearest_name(const char *word, const char *const *names) {
    size_t length = strlen(word);
    size_t allowed = (length + 2) / 3;
    size_t fewest = allowed + 1;
    const char *nearest = NULL;
    for (; *names && length <= LONGEST_WORD; names++) {
        size_t name_length = strlen(*names);
        if (name_length > LONGEST_WORD) {
            continue;
        }
        size_t edits = count_edits(word, length, *names, name_length);
        size_t shared = smaller(length, name_length);
        if (shared >= SHORTEST_ABBREVIATION && strncasecmp(word, *names, shared) == 0) {
            edits = smaller(edits, allowed);
        }
        if (length == 1) { // one letter is an initial, as in -o
            edits = same_letter(*word, **names) ? allowed : fewest;
        }
        if (edits < fewest) {
            fewest = edits;
            nearest = *names;
        }
    }
    return nearest;
}

char *kr_suggest(const char *word, const char *const *names, const char *prefix) {
    const char *nearest = kr_nearest_name(word, names);
    return nearest ? kr_text_format("; did you mean '%s%s'?", prefix, nearest)
                   : kr_text_copy("", 0);
}
