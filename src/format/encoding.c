#include "format/encoding.h"

#include <iconv.h>
#include <string.h>

static bool starts_with(kr_bytes bytes, const char *mark, size_t length) {
    return bytes.size >= length && memcmp(bytes.data, mark, length) == 0;
}

static bool is_utf8(kr_bytes bytes) {
    for (size_t i = 0; i < bytes.size;) {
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
            return false;
        }
        i += length;
    }
    return true;
}

// iconv's name for the encoding, or NULL for UTF-8.
static const char *detect_encoding(kr_bytes bytes) {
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
    return is_utf8(bytes) ? NULL : "WINDOWS-1252";
}

static bool convert(kr_bytes *bytes, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return false;
    }
    bool single_bytes = encoding[0] == 'W';
    size_t room = 3 * bytes->size; // no byte grows further
    char *text = KR_NEW(char, room + 1);
    char *out = text;
    char *in = bytes->data;
    size_t left = bytes->size;
    // A comment in some other code page may hold bytes that Windows-1252 lacks.
    while (iconv(converter, &in, &left, &out, &room) == (size_t)-1 && single_bytes && left > 0) {
        *out++ = '?';
        room--;
        in++;
        left--;
    }
    iconv_close(converter);
    free(bytes->data);
    *bytes = (kr_bytes){text, (size_t)(out - text)};
    return left == 0;
}

static void tidy(kr_bytes *bytes) {
    if (starts_with(*bytes, "\xEF\xBB\xBF", 3)) {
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
    const char *encoding = detect_encoding(bytes);
    bool converted = !encoding || convert(&bytes, encoding);
    tidy(&bytes);
    kr_source *source = KR_NEW(kr_source, 1);
    *source = (kr_source){kr_text_format("%s", path), bytes.data, bytes.size, included_from};
    kr_place whole = {source, KR_WHOLE_FILE};
    if (!converted) {
        kr_log_error(log, "bad-value", whole, "the file looks like %s text, but is damaged",
                     encoding);
    } else if (strlen(bytes.data) < bytes.size) {
        kr_log_error(log, "bad-value", whole, "this is a binary file, not text");
    } else if (starts_with(bytes, "{\\rtf", 5)) {
        kr_log_error(log, "bad-value", whole, "this is rich text (RTF); save it as plain text");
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
