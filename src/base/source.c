#include "base/source.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

// Key files have lines of 30 kB.
enum { EXCERPT_REACH = 80 };

void kr_source_destroy(kr_source *source) {
    if (source) {
        free(source->path);
        free(source->text);
        free(source);
    }
}

static size_t count_characters(const char *from, const char *to) {
    size_t count = 0;
    for (; from < to; from++) {
        count += !kr_utf8_is_continuation(*from);
    }
    return count;
}

kr_location kr_place_locate(kr_place place) {
    kr_location location = {.file = place.source ? place.source->path : NULL};
    if (!place.source || place.offset == KR_WHOLE_FILE) {
        return location;
    }
    const char *line = place.source->text;
    const char *at = line + place.offset;
    const char *line_end = NULL;
    location.line = 1;
    while ((line_end = memchr(line, '\n', (size_t)(at - line)))) {
        line = line_end + 1;
        location.line++;
    }
    location.column = count_characters(line, at) + 1;
    return location;
}

char *kr_place_excerpt(kr_place place, size_t *caret) {
    if (!place.source || place.offset == KR_WHOLE_FILE) {
        return NULL;
    }
    const char *at = place.source->text + place.offset;
    const char *start = at;
    while (start > place.source->text && start[-1] != '\n' &&
           (at - start < EXCERPT_REACH || kr_utf8_is_continuation(*start))) {
        start--;
    }
    const char *end = at;
    while (*end && *end != '\n' && *end != '\r' &&
           (end - at < EXCERPT_REACH || kr_utf8_is_continuation(*end))) {
        end++;
    }
    *caret = count_characters(start, at);
    return kr_text_printable(start, (size_t)(end - start));
}
