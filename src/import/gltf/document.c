#include "import/gltf/document.h"

#include "base/limits.h"
#include "import/bytes.h"

#include <string.h>

enum { GLB_HEADER = 12, CHUNK_HEADER = 8 };

static const char *const list_names[KR_GLTF_KIND_COUNT] = {
    "accessors", "buffers", "bufferViews", "cameras", "images", "lights",  "materials",
    "meshes",    "nodes",   "samplers",    "scenes",  "skins",  "textures"};

// The way from `parent` down to `wanted`, or NULL if it is not below. The caller frees it.
static char *find_way(const cJSON *parent, const cJSON *wanted) {
    if (parent == wanted) {
        return kr_text_format("%s", "");
    }
    size_t index = 0;
    KR_JSON_FOR_EACH(child, parent) {
        char *rest = find_way(child, wanted);
        if (rest) {
            char *way = child->string ? kr_text_format(".%.60s%s", child->string, rest)
                                      : kr_text_format("[%zu]%s", index, rest);
            free(rest);
            return way;
        }
        index++;
    }
    return NULL;
}

bool kr_gltf_fail(const kr_gltf *gltf, const cJSON *value, const char *format, ...) {
    if (!kr_gltf_is_sound(gltf)) {
        return false;
    }
    va_list values;
    va_start(values, format);
    char *reason = kr_text_format_list(format, values);
    va_end(values);
    char *way = find_way(gltf->root, value);
    kr_import_fail(gltf->import, "%s %s", way && *way ? way + 1 : "the file", reason);
    free(way);
    free(reason);
    return false;
}

bool kr_gltf_spend(kr_gltf *gltf, size_t numbers) {
    size_t allowed = KR_GLTF_FREE_NUMBERS + KR_GLTF_NUMBERS_PER_BYTE * gltf->import->bytes_read;
    if (numbers > allowed - gltf->numbers_unpacked) {
        return kr_import_fail_at(gltf->import, "limit", kr_import_place(gltf->import),
                                 "it unpacks to more than %zu numbers, the limit for its size",
                                 allowed);
    }
    gltf->numbers_unpacked += numbers;
    return kr_gltf_is_sound(gltf);
}

static const cJSON *member_of_type(const kr_gltf *gltf, const cJSON *object, const char *key,
                                   cJSON_bool (*has_type)(const cJSON *), const char *type) {
    const cJSON *value = kr_json_member(object, key);
    if (!value || cJSON_IsNull(value)) {
        return NULL;
    }
    if (!has_type(value)) {
        kr_gltf_fail(gltf, value, "must be %s", type);
        return NULL;
    }
    return value;
}

const cJSON *kr_gltf_object(const kr_gltf *gltf, const cJSON *object, const char *key) {
    return member_of_type(gltf, object, key, cJSON_IsObject, "an object");
}

const cJSON *kr_gltf_array(const kr_gltf *gltf, const cJSON *object, const char *key) {
    return member_of_type(gltf, object, key, cJSON_IsArray, "an array");
}

const cJSON *kr_gltf_extension(const kr_gltf *gltf, const cJSON *object, const char *name) {
    return kr_gltf_object(gltf, kr_gltf_object(gltf, object, "extensions"), name);
}

const char *kr_gltf_text(const kr_gltf *gltf, const cJSON *object, const char *key,
                         const char *otherwise) {
    const cJSON *value = member_of_type(gltf, object, key, cJSON_IsString, "a string");
    return value ? value->valuestring : otherwise;
}

bool kr_gltf_flag(const cJSON *object, const char *key) {
    return cJSON_IsTrue(kr_json_member(object, key));
}

static cJSON_bool is_moderate(const cJSON *value) {
    return cJSON_IsNumber(value) && fabs(value->valuedouble) <= KR_MAX_MAGNITUDE;
}

static cJSON_bool is_size(const cJSON *value) {
    return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= UINT32_MAX &&
           value->valuedouble == floor(value->valuedouble);
}

double kr_gltf_number(const kr_gltf *gltf, const cJSON *object, const char *key, double otherwise) {
    const cJSON *value = member_of_type(gltf, object, key, cJSON_IsNumber, "a number");
    // Exporters write the largest float for "no limit".
    return value ? kr_clamp(value->valuedouble, -KR_MAX_MAGNITUDE, KR_MAX_MAGNITUDE) : otherwise;
}

size_t kr_gltf_size(const kr_gltf *gltf, const cJSON *object, const char *key, size_t otherwise) {
    const cJSON *value = member_of_type(gltf, object, key, is_size, "a whole number, 0 or more");
    return value ? (size_t)value->valuedouble : otherwise;
}

bool kr_gltf_numbers(const kr_gltf *gltf, const cJSON *object, const char *key, double *numbers,
                     size_t count) {
    const cJSON *array = kr_gltf_array(gltf, object, key);
    if (!array) {
        return false;
    }
    const cJSON *item = array->child;
    size_t read = 0;
    for (; read < count && is_moderate(item); item = item->next) {
        numbers[read++] = item->valuedouble;
    }
    if (item || read < count) {
        return kr_gltf_fail(gltf, array, "must be %zu number%s within the limit of 1e30", count,
                            kr_plural(count));
    }
    return true;
}

kr_vec3 kr_gltf_colour(const kr_gltf *gltf, const cJSON *object, const char *key, double grey,
                       double most) {
    kr_vec3 colour = kr_vec3_splat(grey);
    kr_gltf_numbers(gltf, object, key, colour.at, 3);
    for (int c = 0; c < 3; c++) {
        colour.at[c] = kr_clamp(colour.at[c], 0, most);
    }
    return colour;
}

int kr_gltf_choice(const kr_gltf *gltf, const cJSON *object, const char *key,
                   const char *const *names) {
    const char *text = kr_gltf_text(gltf, object, key, names[0]);
    for (int i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            return i;
        }
    }
    char *choices = kr_text_list_choices(names);
    kr_gltf_fail(gltf, kr_json_member(object, key), "must be %s", choices);
    free(choices);
    return 0;
}

char *kr_gltf_name(const cJSON *object, const char *list, size_t index) {
    const char *name = cJSON_GetStringValue(kr_json_member(object, "name"));
    if (!name || !*name) {
        return kr_text_format("%s[%zu]", list, index);
    }
    return kr_import_copy_name(name, strnlen(name, KR_MAX_NAME_BYTES));
}

const cJSON *kr_gltf_require(const kr_gltf *gltf, const cJSON *object, const char *key) {
    const cJSON *value = kr_json_member(object, key);
    if (!value || cJSON_IsNull(value)) {
        kr_gltf_fail(gltf, object, "has no '%s'", key);
        return NULL;
    }
    return value;
}

size_t kr_gltf_index(const kr_gltf *gltf, kr_gltf_kind kind, const cJSON *value) {
    size_t count = gltf->lists[kind].count;
    if (!value || cJSON_IsNull(value)) {
        return KR_GLTF_NONE;
    }
    if (!is_size(value) || value->valuedouble >= (double)count) {
        kr_gltf_fail(gltf, value, "must be an index into '%s', of which there are %zu",
                     list_names[kind], count);
        return KR_GLTF_NONE;
    }
    return (size_t)value->valuedouble;
}

const cJSON *kr_gltf_item(const kr_gltf *gltf, kr_gltf_kind kind, const cJSON *value) {
    size_t index = kr_gltf_index(gltf, kind, value);
    return index == KR_GLTF_NONE ? NULL : gltf->lists[kind].items[index];
}

kr_gltf_list kr_gltf_list_of(const kr_gltf *gltf, const cJSON *array) {
    kr_gltf_list list = {0};
    KR_JSON_FOR_EACH(item, array) {
        if (!cJSON_IsObject(item)) {
            kr_gltf_fail(gltf, item, "must be an object");
        }
        KR_PUSH(list, item);
    }
    return list;
}

// Takes the next chunk off `rest`, if it is of that type.
static bool take_chunk(kr_gltf *gltf, kr_bytes *rest, const char *type, kr_bytes *chunk) {
    if (rest->size < CHUNK_HEADER || memcmp(rest->data + 4, type, 4) != 0) {
        return false;
    }
    size_t size = kr_little_endian(rest->data, 4);
    if (size > rest->size - CHUNK_HEADER) {
        return kr_import_fail(gltf->import, "it is cut short: its %s chunk lacks %zu bytes", type,
                              size - (rest->size - CHUNK_HEADER));
    }
    *chunk = (kr_bytes){rest->data + CHUNK_HEADER, size};
    *rest = (kr_bytes){chunk->data + size, rest->size - CHUNK_HEADER - size};
    return true;
}

static size_t count_values(const char *text) {
    size_t count = 0;
    for (; (text = strpbrk(text, ",[{")); text++) {
        count++;
    }
    return count;
}

// A fault is located if `source` holds the text.
static bool parse(kr_gltf *gltf, const char *text, const kr_source *source) {
    kr_place place = kr_import_place(gltf->import);
    if (count_values(text) > KR_MAX_GLTF_VALUES) {
        return kr_import_fail_at(gltf->import, "limit", place,
                                 "its JSON passes the limit of %d values", KR_MAX_GLTF_VALUES);
    }
    const char *end = text;
    gltf->root = cJSON_ParseWithOpts(text, &end, false);
    if (cJSON_IsObject(gltf->root)) {
        return true;
    }
    while (end > text && kr_utf8_is_continuation(*end)) {
        end--;
    }
    if (source) {
        place = (kr_place){source, (uint32_t)(end - text)};
    }
    return kr_import_fail_at(gltf->import, "bad-model", place, "its JSON is %s",
                             *end ? "not valid" : "cut short, or is not valid at its end");
}

static bool parse_binary(kr_gltf *gltf, kr_bytes file) {
    uint64_t version = kr_little_endian(file.data + 4, 4);
    if (version == 1) {
        return parse(gltf, "{\"asset\": {\"version\": \"1.0\"}}", NULL);
    }
    kr_bytes rest = {file.data + GLB_HEADER, file.size - GLB_HEADER};
    kr_bytes json = {0};
    if (version != 2 || !take_chunk(gltf, &rest, "JSON", &json)) {
        return kr_import_fail(gltf->import, "its header is not that of a GLB file of version 2");
    }
    take_chunk(gltf, &rest, "BIN", &gltf->binary_chunk);
    char *text = kr_text_copy(json.data, json.size);
    bool parsed = kr_gltf_is_sound(gltf) && parse(gltf, text, NULL);
    free(text);
    return parsed;
}

static bool parse_file(kr_gltf *gltf, kr_bytes file) {
    if (file.size >= GLB_HEADER && memcmp(file.data, "glTF", 4) == 0) {
        return parse_binary(gltf, file);
    }
    if (file.data != gltf->import->source->text) {
        return kr_import_fail(gltf->import, "the helper program sent a damaged model");
    }
    kr_source *text = kr_import_decode(gltf->import);
    bool parsed = text && parse(gltf, text->text, text);
    kr_source_destroy(text);
    return parsed;
}

// Nothing is looked up over and over in "extras", so they may be of any size.
static bool check_widths(const kr_gltf *gltf, const cJSON *parent) {
    size_t members = 0;
    KR_JSON_FOR_EACH(child, parent) {
        if (child->string && ++members > KR_MAX_GLTF_MEMBERS) {
            return kr_gltf_fail(gltf, parent, "passes the limit of %d members",
                                KR_MAX_GLTF_MEMBERS);
        }
        bool is_extras = child->string && strcmp(child->string, "extras") == 0;
        if (!is_extras && !check_widths(gltf, child)) {
            return false;
        }
    }
    return true;
}

// glTF 1 keeps in objects what glTF 2 keeps in arrays. Its earliest files state no version.
bool kr_gltf_is_version_1(const kr_gltf *gltf) {
    const cJSON *version = kr_json_member(kr_json_member(gltf->root, "asset"), "version");
    if (cJSON_IsString(version)) {
        return version->valuestring[0] == '1' || version->valuestring[0] == '0';
    }
    return cJSON_IsObject(kr_json_member(gltf->root, "meshes"));
}

static bool check_version(const kr_gltf *gltf) {
    const cJSON *asset = kr_gltf_object(gltf, gltf->root, "asset");
    const char *version = cJSON_GetStringValue(kr_json_member(asset, "version"));
    const char *least = kr_gltf_text(gltf, asset, "minVersion", "2.0");
    if (version && version[0] != '2') {
        return kr_import_fail(gltf->import, "it is glTF %s; versions 1 and 2 are read", version);
    }
    if (strcmp(least, "2.0") != 0) {
        return kr_import_fail(gltf->import, "it needs glTF %s; versions up to 2.0 are read", least);
    }
    return true;
}

bool kr_gltf_open(kr_gltf *gltf, kr_import *import, kr_bytes file) {
    *gltf = (kr_gltf){.import = import};
    if (!parse_file(gltf, file) || kr_gltf_is_version_1(gltf)) {
        return kr_gltf_is_sound(gltf);
    }
    if (!check_version(gltf) || !check_widths(gltf, gltf->root)) {
        return false;
    }
    for (kr_gltf_kind kind = 0; kind < KR_GLTF_KIND_COUNT; kind++) {
        const cJSON *holder = kind == KR_GLTF_LIGHTS
                                  ? kr_gltf_extension(gltf, gltf->root, "KHR_lights_punctual")
                                  : gltf->root;
        gltf->lists[kind] = kr_gltf_list_of(gltf, kr_gltf_array(gltf, holder, list_names[kind]));
    }
    gltf->buffers = KR_NEW(kr_bytes, gltf->lists[KR_GLTF_BUFFERS].count);
    return kr_gltf_is_sound(gltf);
}

void kr_gltf_close(kr_gltf *gltf) {
    for (size_t i = 0; gltf->buffers && i < gltf->lists[KR_GLTF_BUFFERS].count; i++) {
        free(gltf->buffers[i].data);
    }
    free(gltf->buffers);
    for (kr_gltf_kind kind = 0; kind < KR_GLTF_KIND_COUNT; kind++) {
        free(gltf->lists[kind].items);
    }
    cJSON_Delete(gltf->root);
}
