#include "format/encoding.h"

#include <iconv.h>
#include <string.h>

static bool starts_with(kr_bytes bytes, const char *mark, size_t length) {
    return bytes.size >= length && memcmp(bytes.data, mark, length) == 0;
}

#define UTF8_MARK "\xEF\xBB\xBF"

// The offset of the first byte from `start` on that is not UTF-8, or else the size.
static size_t skip_utf8(kr_bytes bytes, size_t start) {
    for (size_t i = start; i < bytes.size;) {
        uint64_t eight = 0;
        uint32_t code_point = 0;
        if (bytes.size - i >= sizeof eight) {
            memcpy(&eight, bytes.data + i, sizeof eight);
            if (!(eight & 0x8080808080808080U)) {
                i += sizeof eight;
                continue;
            }
        }
        size_t length = kr_utf8_decode(bytes.data + i, bytes.size - i, &code_point);
        if (length == 0) {
            return i;
        }
        i += length;
    }
    return bytes.size;
}

// iconv's name for an encoding of two or four bytes, or NULL if it is none.
static const char *detect_wide_encoding(kr_bytes bytes) {
    const char *b = bytes.data;
    if (starts_with(bytes, "\xFF\xFE\0\0", 4) || starts_with(bytes, "\0\0\xFE\xFF", 4)) {
        return b[0] ? "UTF-32LE" : "UTF-32BE";
    }
    bool alternates = bytes.size >= 4 && !b[0] != !b[1] && !b[0] == !b[2] && !b[1] == !b[3];
    if (starts_with(bytes, "\xFF\xFE", 2) || (alternates && b[0])) {
        return "UTF-16LE";
    }
    if (starts_with(bytes, "\xFE\xFF", 2) || alternates) {
        return "UTF-16BE";
    }
    return NULL;
}

static bool convert_wide(kr_bytes *bytes, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    size_t room = 2 * bytes->size; // two bytes grow to three at most
    char *text = KR_NEW(char, room + 1);
    char *out = text;
    char *in = bytes->data;
    size_t left = bytes->size;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    free(bytes->data);
    *bytes = (kr_bytes){text, (size_t)(out - text)};
    return left == 0;
}

// Whether it says so with a byte-order mark, or has more characters that are UTF-8 than bytes that
// are not. Text in a code page forms UTF-8 only by rare chance.
static bool is_mainly_utf8(kr_bytes bytes) {
    ptrdiff_t lead = 0;
    for (size_t at = 0; at < bytes.size;) {
        uint32_t code_point = 0;
        size_t length = kr_utf8_decode(bytes.data + at, bytes.size - at, &code_point);
        lead += (length > 1) - (length == 0);
        at += length > 0 ? length : 1;
    }
    return starts_with(bytes, UTF8_MARK, 3) || lead > 0;
}

static void append_windows_1252(kr_text *text, iconv_t converter, char byte) {
    char encoded[4];
    char *in = &byte;
    char *out = encoded;
    size_t left = 1;
    size_t room = sizeof encoded;
    // A comment in some other code page may hold bytes that Windows-1252 lacks.
    if (iconv(converter, &in, &left, &out, &room) == (size_t)-1) {
        *out++ = '?';
    }
    kr_text_append_bytes(text, encoded, (size_t)(out - encoded));
}

static size_t skip_ascii(kr_bytes bytes, size_t start) {
    while (start < bytes.size && (unsigned char)bytes.data[start] < 0x80) {
        start++;
    }
    return start;
}

// For text that is not all UTF-8. If most of it is, only the stray bytes are read as Windows-1252:
// they come from a line that was pasted in, or saved by another editor.
static bool convert_narrow(kr_bytes *bytes) {
    iconv_t converter = iconv_open("UTF-8", "WINDOWS-1252");
    if ((intptr_t)converter == -1) {
        return false;
    }
    bool keeps_utf8 = is_mainly_utf8(*bytes);
    kr_text text = {0};
    for (size_t at = 0; at < bytes->size;) {
        size_t stray = keeps_utf8 ? skip_utf8(*bytes, at) : skip_ascii(*bytes, at);
        kr_text_append_bytes(&text, bytes->data + at, stray - at);
        if (stray < bytes->size) {
            append_windows_1252(&text, converter, bytes->data[stray]);
        }
        at = stray + 1;
    }
    iconv_close(converter);
    free(bytes->data);
    bytes->size = text.length;
    bytes->data = kr_text_take(&text);
    return true;
}

static void tidy(kr_bytes *bytes) {
    if (starts_with(*bytes, UTF8_MARK, 3)) {
        bytes->size -= 3;
        memmove(bytes->data, bytes->data + 3, bytes->size + 1);
    }
    while (bytes->size > 0 && bytes->data[bytes->size - 1] == '\0') {
        bytes->size--;
    }
    for (char *at = bytes->data; (at = strchr(at, '\r')); at++) {
        *at = at[1] == '\n' ? '\r' : '\n'; // old Macs end lines with a return alone
    }
}

kr_source *kr_source_decode(const char *path, kr_bytes bytes, kr_place included_from, kr_log *log) {
    const char *encoding = detect_wide_encoding(bytes);
    bool converted = true;
    if (encoding) {
        converted = convert_wide(&bytes, encoding);
    } else if (skip_utf8(bytes, 0) < bytes.size) {
        encoding = "Windows-1252";
        converted = convert_narrow(&bytes);
    }
    tidy(&bytes);
    kr_source *source = KR_NEW(kr_source, 1);
    *source = (kr_source){kr_text_format("%s", path), bytes.data, bytes.size, included_from};
    kr_place whole = {source, KR_WHOLE_FILE};
    if (!converted) {
        kr_log_error(log, "not-text", whole, "the file looks like %s text, but is damaged",
                     encoding);
    } else if (strlen(bytes.data) < bytes.size) {
        kr_log_error(log, "not-text", whole, "this is a binary file, not text");
    } else if (starts_with(bytes, "{\\rtf", 5)) {
        kr_log_error(log, "not-text", whole, "this is rich text (RTF); save it as plain text");
    } else {
        return source;
    }
    kr_source_destroy(source);
    return NULL;
}

kr_source *kr_source_load(const char *path, kr_place included_from, kr_log *log) {
    kr_bytes bytes;
    if (!kr_file_read(path, included_from, log, &bytes)) {
        return NULL;
    }
    return kr_source_decode(path, bytes, included_from, log);
}
