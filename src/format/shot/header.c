#include "format/shot/header.h"

bool kr_shot_check_version(const kr_json *json) {
    const cJSON *version = kr_json_member(json->root, "version");
    if (!kr_json_expect(json, json->root, version != NULL, "an object with \"version\": 1") ||
        !version) {
        return false;
    }
    if (cJSON_IsNumber(version) && version->valuedouble > KR_SHOT_VERSION) {
        kr_log_error(json->log, "later-version", kr_json_place(json, version),
                     "this file is for a later keyrender; this one reads version %d",
                     KR_SHOT_VERSION);
        return false;
    }
    return kr_json_expect(json, version,
                          cJSON_IsNumber(version) && version->valuedouble == KR_SHOT_VERSION,
                          "the version 1, as a number without quotes");
}

static void add_option(kr_shot_options *options, const kr_json *json, const char *name,
                       const cJSON *member, const cJSON *value) {
    kr_shot_option option = {.is_off = cJSON_IsFalse(value),
                             .name_place = kr_json_key_place(json, member),
                             .value_place = kr_json_place(json, value)};
    if (cJSON_IsString(value)) {
        option.value = kr_text_format("%s", value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        option.value = kr_require_memory(cJSON_PrintUnformatted(value));
    } else if (!kr_json_expect(json, value, cJSON_IsBool(value),
                               "text, a number, or true for a switch")) {
        return;
    }
    option.name = kr_text_format("%s", name);
    KR_PUSH(*options, option);
}

void kr_shot_options_add(kr_shot_options *options, const kr_json *json, const char *name,
                         const cJSON *member) {
    if (cJSON_IsArray(member)) {
        KR_JSON_FOR_EACH(value, member) {
            add_option(options, json, name, member, value);
        }
    } else if (member) {
        add_option(options, json, name, member, member);
    }
}

void kr_shot_options_release(kr_shot_options *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].value);
    }
    free(options->items);
}
