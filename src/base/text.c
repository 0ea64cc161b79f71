#include "base/text.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

char *kr_text_format_list(const char *format, va_list values) {
    char *text = NULL;
    return kr_require_memory(vasprintf(&text, format, values) < 0 ? NULL : text);
}

char *kr_text_format(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = kr_text_format_list(format, values);
    va_end(values);
    return text;
}

void kr_text_append_bytes(kr_text *text, const void *bytes, size_t length) {
    if (text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length + 1);
        text->bytes = kr_reallocate(text->bytes, text->capacity, 1);
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void kr_text_append(kr_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *added = kr_text_format_list(format, values);
    va_end(values);
    kr_text_append_bytes(text, added, strlen(added));
    free(added);
}

void kr_text_list_release(kr_text_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (kr_text_list){0};
}

char *kr_text_take(kr_text *text) {
    char *bytes = text->bytes ? text->bytes : KR_NEW(char, 1);
    *text = (kr_text){0};
    return bytes;
}

char *kr_text_copy(const char *bytes, size_t length) {
    char *copy = KR_NEW(char, length + 1);
    memcpy(copy, bytes, length);
    return copy;
}

char *kr_text_copy_trimmed(const char *bytes, size_t length) {
    while (length > 0 && strchr(" \t\r", bytes[length - 1])) {
        length--;
    }
    return kr_text_copy(bytes, length);
}

char *kr_text_list_choices(const char *const *names) {
    kr_text list = {0};
    for (size_t i = 0; names[i]; i++) {
        const char *separator = names[i + 1] ? ", " : " or ";
        kr_text_append(&list, "%s%s", i ? separator : "", names[i]);
    }
    return kr_text_take(&list);
}

size_t kr_utf8_decode(const char *bytes, size_t available, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint32_t lead = (unsigned char)bytes[0];
    if (lead < 0x80) {
        *code_point = lead;
        return 1;
    }
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (lead < 0xC0 || lead > 0xF4 || length > available) {
        return 0;
    }
    uint32_t value = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!kr_utf8_is_continuation(bytes[i])) {
            return 0;
        }
        value = value << 6 | ((unsigned char)bytes[i] & 0x3FU);
    }
    bool surrogate = value >= 0xD800 && value <= 0xDFFF;
    *code_point = value;
    return value < smallest[length] || value > 0x10FFFF || surrogate ? 0 : length;
}

char *kr_text_printable(const char *bytes, size_t length) {
    char *clean = KR_NEW(char, length + 1);
    char *end = clean;
    for (size_t i = 0; i < length;) {
        uint32_t code_point = 0;
        size_t size = kr_utf8_decode(bytes + i, length - i, &code_point);
        if (size == 0 || code_point < ' ' || (code_point >= 0x7F && code_point < 0xA0)) {
            *end++ = bytes[i] == '\t' ? ' ' : '?';
        } else {
            memcpy(end, bytes + i, size);
            end += size;
        }
        i += size ? size : 1;
    }
    return clean;
}
