#include "import/gltf/writer.h"

#include "import/bytes.h"

enum { WORD = 4, GLB_HEADER = 12, CHUNK_HEADER = 8 };

kr_glb kr_glb_start(void) {
    kr_glb glb = {.root = kr_require_memory(cJSON_CreateObject())};
    kr_glb_set_text(kr_glb_object(glb.root, "asset"), "version", "2.0");
    return glb;
}

static void append_word(kr_text *text, size_t word) {
    char bytes[WORD];
    kr_store_little_endian(bytes, (uint32_t)word);
    kr_text_append_bytes(text, bytes, WORD);
}

static size_t padding(size_t size) {
    return (WORD - size % WORD) % WORD;
}

kr_bytes kr_glb_finish(kr_glb *glb) {
    append_word(&glb->binary, 0); // a buffer may not be empty
    kr_glb_set_index(kr_glb_append(glb->root, "buffers"), "byteLength", glb->binary.length);
    char *json = kr_require_memory(cJSON_PrintUnformatted(glb->root));
    size_t length = strlen(json);
    size_t padded = length + padding(length);
    kr_text file = {0};
    kr_text_append_bytes(&file, "glTF", WORD);
    append_word(&file, 2);
    append_word(&file, GLB_HEADER + 2 * CHUNK_HEADER + padded + glb->binary.length);
    append_word(&file, padded);
    kr_text_append_bytes(&file, "JSON", WORD);
    kr_text_append_bytes(&file, json, length);
    kr_text_append_bytes(&file, "   ", padding(length));
    append_word(&file, glb->binary.length);
    kr_text_append_bytes(&file, "BIN", WORD);
    kr_text_append_bytes(&file, glb->binary.bytes, glb->binary.length);
    free(json);
    free(glb->binary.bytes);
    cJSON_Delete(glb->root);
    return (kr_bytes){file.bytes, file.length};
}

cJSON *kr_glb_object(cJSON *parent, const char *key) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(parent, key);
    return member ? member : kr_require_memory(cJSON_AddObjectToObject(parent, key));
}

cJSON *kr_glb_array(cJSON *parent, const char *key) {
    cJSON *member = cJSON_GetObjectItemCaseSensitive(parent, key);
    return member ? member : kr_require_memory(cJSON_AddArrayToObject(parent, key));
}

cJSON *kr_glb_append(cJSON *parent, const char *key) {
    cJSON *item = kr_require_memory(cJSON_CreateObject());
    cJSON_AddItemToArray(kr_glb_array(parent, key), item);
    return item;
}

void kr_glb_append_number(cJSON *parent, const char *key, double number) {
    cJSON_AddItemToArray(kr_glb_array(parent, key), kr_require_memory(cJSON_CreateNumber(number)));
}

void kr_glb_append_text(cJSON *parent, const char *key, const char *text) {
    cJSON_AddItemToArray(kr_glb_array(parent, key), kr_require_memory(cJSON_CreateString(text)));
}

void kr_glb_set_text(cJSON *parent, const char *key, const char *text) {
    kr_require_memory(cJSON_AddStringToObject(parent, key, text));
}

void kr_glb_set_number(cJSON *parent, const char *key, double number) {
    kr_require_memory(cJSON_AddNumberToObject(parent, key, number));
}

void kr_glb_set_index(cJSON *parent, const char *key, size_t index) {
    kr_glb_set_number(parent, key, (double)index);
}

void kr_glb_set_numbers(cJSON *parent, const char *key, const double *numbers, int count) {
    cJSON_AddItemToObject(parent, key, kr_require_memory(cJSON_CreateDoubleArray(numbers, count)));
}

// Of what the binary chunk has gained since it was `start` bytes long.
static size_t close_view(kr_glb *glb, size_t start) {
    cJSON *view = kr_glb_append(glb->root, "bufferViews");
    kr_glb_set_index(view, "buffer", 0);
    kr_glb_set_index(view, "byteOffset", start);
    kr_glb_set_index(view, "byteLength", glb->binary.length - start);
    kr_text_append_bytes(&glb->binary, "\0\0\0", padding(glb->binary.length));
    return glb->view_count++;
}

size_t kr_glb_add_view(kr_glb *glb, const void *bytes, size_t size) {
    size_t start = glb->binary.length;
    kr_text_append_bytes(&glb->binary, bytes, size);
    return close_view(glb, start);
}

size_t kr_glb_add_accessor(kr_glb *glb, const void *components, size_t type, size_t count,
                           size_t width) {
    static const char *const shapes[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    cJSON *accessor = kr_glb_append(glb->root, "accessors");
    kr_glb_set_text(accessor, "type", shapes[width]);
    kr_glb_set_index(accessor, "componentType", type);
    kr_glb_set_index(accessor, "count", count);
    if (components) {
        size_t start = glb->binary.length;
        for (size_t i = 0; i < count * width; i++) {
            uint32_t word = 0;
            memcpy(&word, (const char *)components + i * WORD, WORD);
            append_word(&glb->binary, word);
        }
        kr_glb_set_index(accessor, "bufferView", close_view(glb, start));
    }
    return glb->accessor_count++;
}
