#include "import/gltf_data.h"

#include "base/limits.h"

#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };
enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

static uint32_t read_unsigned(const char *bytes, size_t size) {
    uint32_t value = 0;
    while (size-- > 0) {
        value = value << 8 | (unsigned char)bytes[size];
    }
    return value;
}

// Empty if the rest holds none.
static kr_bytes take_chunk(kr_bytes *rest) {
    size_t size = rest->size >= CHUNK_HEADER ? read_unsigned(rest->data, 4) : 0;
    if (size + CHUNK_HEADER > rest->size) {
        return (kr_bytes){0};
    }
    kr_bytes chunk = {rest->data + CHUNK_HEADER, size};
    *rest = (kr_bytes){chunk.data + size, rest->size - CHUNK_HEADER - size};
    return chunk;
}

kr_gltf_list kr_gltf_list_of(const cJSON *array) {
    kr_gltf_list list = {0};
    KR_JSON_FOR_EACH(item, array) {
        KR_PUSH(list, item);
    }
    return list;
}

kr_gltf kr_gltf_open(kr_import *import) {
    kr_gltf gltf = {.import = import};
    kr_bytes text = {import->source->text, import->source->length};
    if (text.size >= GLB_HEADER && memcmp(text.data, "glTF", 4) == 0) {
        kr_bytes rest = {text.data + GLB_HEADER, text.size - GLB_HEADER};
        text = take_chunk(&rest);
        gltf.chunk = take_chunk(&rest);
    }
    gltf.root = cJSON_ParseWithLength(text.data, text.size);
    gltf.nodes = kr_gltf_list_of(kr_json_member(gltf.root, "nodes"));
    gltf.accessors = kr_gltf_list_of(kr_json_member(gltf.root, "accessors"));
    gltf.views = kr_gltf_list_of(kr_json_member(gltf.root, "bufferViews"));
    gltf.buffers = kr_gltf_list_of(kr_json_member(gltf.root, "buffers"));
    gltf.contents = KR_NEW(kr_bytes, gltf.buffers.count);
    return gltf;
}

size_t kr_gltf_index(const cJSON *value, size_t count) {
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number < (double)count ? (size_t)number : count;
}

const cJSON *kr_gltf_item(kr_gltf_list list, const cJSON *index) {
    size_t at = kr_gltf_index(index, list.count);
    return at < list.count ? list.items[at] : NULL;
}

// 0 if it is not given, and past any file's size if it is faulty.
static size_t size_in(const cJSON *object, const char *key) {
    const cJSON *value = kr_json_member(object, key);
    return value ? kr_gltf_index(value, (size_t)KR_MAX_FILE_BYTES + 1) : 0;
}

static kr_bytes decode_base64(const char *text) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    kr_bytes bytes = {KR_NEW(char, strlen(text) + 1), 0};
    uint32_t bits = 0;
    const char *digit = NULL;
    for (size_t i = 0; text[i] && (digit = strchr(digits, text[i])); i++) {
        bits = (bits & 0xFFU) << 6 | (uint32_t)(digit - digits);
        if (i % 4 > 0) {
            bytes.data[bytes.size++] = (char)(bits >> (6 - 2 * (i % 4)));
        }
    }
    return bytes;
}

static kr_bytes read_buffer(kr_gltf *gltf, const cJSON *index) {
    size_t at = kr_gltf_index(index, gltf->buffers.count);
    if (at == gltf->buffers.count) {
        return (kr_bytes){0};
    }
    kr_bytes *bytes = &gltf->contents[at];
    const char *uri = cJSON_GetStringValue(kr_json_member(gltf->buffers.items[at], "uri"));
    if (!uri) {
        return gltf->chunk;
    }
    if (!bytes->data && strncmp(uri, "data:", 5) == 0 && strchr(uri, ',')) {
        *bytes = decode_base64(strchr(uri, ',') + 1);
    } else if (!bytes->data && !kr_import_read_file(gltf->import, uri, bytes)) {
        *bytes = (kr_bytes){0};
    }
    return *bytes;
}

// Whole numbers stand for fractions, unless they are indices.
static double read_component(const char *bytes, size_t type, size_t size, bool is_index) {
    uint32_t bits = read_unsigned(bytes, size);
    double range = ldexp(1, 8 * (int)size);
    if (type == FLOAT) {
        float real = 0;
        memcpy(&real, &bits, sizeof real);
        return real;
    }
    if (type == BYTE || type == SHORT) {
        return kr_max(-1, (bits < range / 2 ? bits : bits - range) / (range / 2 - 1));
    }
    return is_index ? bits : bits / (range - 1);
}

// From where an accessor, or a part of a sparse one, says. NULL if that is not in its buffer.
static double *read_view(kr_gltf *gltf, const cJSON *part, size_t type, size_t count, size_t width,
                         bool is_index) {
    const cJSON *view = kr_gltf_item(gltf->views, kr_json_member(part, "bufferView"));
    kr_bytes buffer = read_buffer(gltf, kr_json_member(view, "buffer"));
    size_t size = type <= UNSIGNED_BYTE ? 1 : type <= UNSIGNED_SHORT ? 2 : 4;
    size_t stride = size_in(view, "byteStride") ? size_in(view, "byteStride") : width * size;
    size_t start = size_in(view, "byteOffset") + size_in(part, "byteOffset");
    if (type < BYTE || type > FLOAT || count == 0 || !buffer.data ||
        start + (count - 1) * stride + width * size > buffer.size) {
        return NULL;
    }
    double *values = KR_NEW(double, count *width);
    for (size_t i = 0; i < count * width; i++) {
        values[i] = read_component(buffer.data + start + i / width * stride + i % width * size,
                                   type, size, is_index);
    }
    return values;
}

static bool apply_sparse(kr_gltf *gltf, const cJSON *accessor, size_t width,
                         kr_gltf_numbers numbers) {
    const cJSON *sparse = kr_json_member(accessor, "sparse");
    const cJSON *indices = kr_json_member(sparse, "indices");
    size_t count = size_in(sparse, "count");
    double *places = read_view(gltf, indices, size_in(indices, "componentType"), count, 1, true);
    double *values = read_view(gltf, kr_json_member(sparse, "values"),
                               size_in(accessor, "componentType"), count, width, false);
    size_t done = 0;
    for (; places && values && done < count && places[done] >= 0 &&
           places[done] < (double)numbers.count;
         done++) {
        memcpy(numbers.values + (size_t)places[done] * width, values + done * width,
               width * sizeof *values);
    }
    free(places);
    free(values);
    return done == count;
}

kr_gltf_numbers kr_gltf_read(kr_gltf *gltf, const cJSON *index, size_t width) {
    static const char *const shapes[] = {[1] = "SCALAR", [3] = "VEC3", [4] = "VEC4"};
    const cJSON *accessor = kr_gltf_item(gltf->accessors, index);
    const char *shape = cJSON_GetStringValue(kr_json_member(accessor, "type"));
    kr_gltf_numbers numbers = {.count = size_in(accessor, "count")};
    if (shape && strcmp(shape, shapes[width]) == 0 && numbers.count <= KR_MAX_KEYS) {
        numbers.values = kr_json_member(accessor, "bufferView")
                             ? read_view(gltf, accessor, size_in(accessor, "componentType"),
                                         numbers.count, width, false)
                             : KR_NEW(double, numbers.count *width);
    }
    if (numbers.values && apply_sparse(gltf, accessor, width, numbers)) {
        return numbers;
    }
    free(numbers.values);
    return (kr_gltf_numbers){0};
}
