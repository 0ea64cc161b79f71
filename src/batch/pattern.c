#include "batch/pattern.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { MOST_DIGITS = 99 };

// The length of the number's placeholder at `at`, or 0.
static size_t match_placeholder(const char *at, int *digits) {
    size_t hashes = strspn(at, "#");
    if (hashes > 0) {
        *digits = hashes < MOST_DIGITS ? (int)hashes : MOST_DIGITS;
        bool is_label = hashes == 1 && at[1] >= '0' && at[1] <= '9'; // as in take#2.png
        return is_label ? 0 : hashes;
    }
    size_t width = *at == '%' ? strspn(at + 1, "0123456789") : 0;
    if (*at != '%' || width > 2 || at[1 + width] != 'd') {
        return 0;
    }
    *digits = (int)strtol(at + 1, NULL, 10);
    return width + 2;
}

kr_pattern kr_pattern_parse(const char *path) {
    for (const char *at = kr_path_name(path); *at; at++) {
        int digits = 0;
        size_t length = match_placeholder(at, &digits);
        if (length > 0) {
            return (kr_pattern){kr_text_copy(path, (size_t)(at - path)),
                                kr_text_format("%s", at + length), digits};
        }
    }
    return (kr_pattern){.before = kr_text_format("%s", path)};
}

void kr_pattern_release(kr_pattern *pattern) {
    free(pattern->before);
    free(pattern->after);
    *pattern = (kr_pattern){0};
}

char *kr_pattern_path(const kr_pattern *pattern, size_t frame) {
    if (!pattern->after) {
        return kr_text_format("%s", pattern->before);
    }
    return kr_text_format("%s%0*zu%s", pattern->before, pattern->digits, frame, pattern->after);
}
