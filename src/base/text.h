// Building and cleaning UTF-8 text.
#ifndef KR_BASE_TEXT_H
#define KR_BASE_TEXT_H

#include "base/array.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KR_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// A zeroed one is empty.
typedef struct {
    char *bytes;
    size_t length, capacity;
} kr_text;

KR_PRINTF(2) void kr_text_append(kr_text *text, const char *format, ...);
void kr_text_append_bytes(kr_text *text, const void *bytes, size_t length);
// Hands over the string, never NULL, and leaves `text` empty.
char *kr_text_take(kr_text *text);

typedef KR_ARRAY(char *) kr_text_list;

// Frees the strings too.
void kr_text_list_release(kr_text_list *list);

// The caller frees what these return.
KR_PRINTF(1) char *kr_text_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *kr_text_format_list(const char *format, va_list values);
char *kr_text_copy(const char *bytes, size_t length);
// Without the spaces, tabs and carriage returns at its end.
char *kr_text_copy_trimmed(const char *bytes, size_t length);
// "a, b or c", from names that end with NULL.
char *kr_text_list_choices(const char *const *names);
// A copy in which control characters and broken UTF-8 cannot upset a terminal or a parser.
char *kr_text_printable(const char *bytes, size_t length);

// The ending of a plural noun.
static inline const char *kr_plural(size_t count) {
    return count == 1 ? "" : "s";
}

// Returns the length of the character at `bytes`, or 0 if it is not valid UTF-8.
size_t kr_utf8_decode(const char *bytes, size_t available, uint32_t *code_point);

static inline bool kr_utf8_is_continuation(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80U;
}

#endif
