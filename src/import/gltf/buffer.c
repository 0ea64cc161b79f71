#include "import/gltf/buffer.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

bool kr_gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", 5) == 0;
}

// Turns "%20" into a space, and so on (RFC 3986, section 2.1).
static kr_bytes decode_escapes(const char *text) {
    kr_bytes bytes = {KR_NEW(char, strlen(text) + 1), 0};
    while (*text) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) &&
            isxdigit((unsigned char)text[2])) {
            bytes.data[bytes.size++] = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 3;
        } else {
            bytes.data[bytes.size++] = *text++;
        }
    }
    return bytes;
}

// In either alphabet of RFC 4648, or -1.
static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') {
        return c - 'A';
    }
    if (c >= 'a' && c <= 'z') {
        return c - 'a' + 26;
    }
    if (c >= '0' && c <= '9') {
        return c - '0' + 52;
    }
    if (c == '+' || c == '-') {
        return 62;
    }
    return c == '/' || c == '_' ? 63 : -1;
}

// In place.
static bool decode_base64(kr_bytes *bytes) {
    size_t size = 0;
    uint32_t bits = 0;
    int bit_count = 0;
    for (size_t i = 0; i < bytes->size && bytes->data[i] != '='; i++) {
        int digit = base64_digit(bytes->data[i]);
        if (digit < 0 && !isspace((unsigned char)bytes->data[i])) {
            return false;
        }
        if (digit >= 0) {
            bits = (bits & 0xFFU) << 6 | (uint32_t)digit;
            bit_count += 6;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes->data[size++] = (char)(bits >> bit_count & 0xFFU);
        }
    }
    bytes->size = size;
    bytes->data[size] = '\0';
    return true;
}

kr_bytes kr_gltf_decode_data_uri(const kr_gltf *gltf, const cJSON *holder, const char *uri) {
    static const char marker[] = ";base64,";
    const char *comma = strchr(uri, ',');
    kr_bytes bytes = decode_escapes(comma ? comma + 1 : "");
    bool is_base64 = comma && memmem(uri, (size_t)(comma + 1 - uri), marker, sizeof marker - 1);
    if (!comma || (is_base64 && !decode_base64(&bytes))) {
        kr_gltf_fail(gltf, holder, "has a damaged data URI");
        free(bytes.data);
        return (kr_bytes){0};
    }
    return bytes;
}

char *kr_gltf_find_file(const kr_gltf *gltf, const char *uri, kr_import_finder *find) {
    static const char scheme[] = "file://";
    const char *model = gltf->import->source->path;
    if (strncasecmp(uri, scheme, sizeof scheme - 1) == 0) {
        uri += sizeof scheme - 1;
    }
    char *name = decode_escapes(uri).data;
    char *path = find(gltf->import, name, model);
    if (!path && strcmp(name, uri) != 0) { // some exporters leave a name's % signs unescaped
        path = find(gltf->import, uri, model);
    }
    free(name);
    return path;
}

static kr_bytes read_buffer_file(const kr_gltf *gltf, const char *uri) {
    kr_bytes bytes = {0};
    char *path = kr_gltf_find_file(gltf, uri, kr_import_find);
    if (!path) {
        kr_import_fail_at(gltf->import, "missing-file", kr_import_place(gltf->import),
                          "cannot find its buffer '%s'%s", uri,
                          gltf->import->finder->root ? " inside --root" : "");
    } else if (!kr_import_read_file(gltf->import, path, &bytes)) {
        bytes = (kr_bytes){0};
    }
    free(path);
    return bytes;
}

static kr_bytes read_buffer(kr_gltf *gltf, size_t index) {
    const cJSON *buffer = gltf->lists[KR_GLTF_BUFFERS].items[index];
    const char *uri = kr_gltf_text(gltf, buffer, "uri", NULL);
    kr_bytes *bytes = &gltf->buffers[index];
    if (!uri && (index > 0 || !gltf->binary_chunk.data)) {
        kr_gltf_fail(gltf, buffer, "has no 'uri', and the file has no binary chunk for it");
        return (kr_bytes){0};
    }
    if (!uri) {
        return gltf->binary_chunk;
    }
    if (!bytes->data) {
        *bytes = kr_gltf_is_data_uri(uri) ? kr_gltf_decode_data_uri(gltf, buffer, uri)
                                          : read_buffer_file(gltf, uri);
    }
    return *bytes;
}

kr_bytes kr_gltf_view_bytes(kr_gltf *gltf, const cJSON *view) {
    if (!view) {
        return (kr_bytes){0};
    }
    size_t index = kr_gltf_index(gltf, KR_GLTF_BUFFERS, kr_gltf_require(gltf, view, "buffer"));
    size_t offset = kr_gltf_size(gltf, view, "byteOffset", 0);
    size_t length = kr_gltf_size(gltf, view, "byteLength", 0);
    if (!kr_gltf_require(gltf, view, "byteLength") || !kr_gltf_is_sound(gltf)) {
        return (kr_bytes){0};
    }
    kr_bytes buffer = read_buffer(gltf, index);
    if (!buffer.data || offset + length > buffer.size) {
        kr_gltf_fail(gltf, view, "ends at byte %zu, but its buffer has %zu; is that cut short?",
                     offset + length, buffer.size);
        return (kr_bytes){0};
    }
    return (kr_bytes){buffer.data + offset, length};
}
