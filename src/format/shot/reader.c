#include "format/shot/reader.h"

#include "format/shot/parts.h"

#include <string.h>

static void add_option(kr_shot_reader *r, const char *name, const cJSON *member,
                       const cJSON *value) {
    kr_shot_option option = {.is_off = cJSON_IsFalse(value),
                             .name_place = kr_json_key_place(&r->json, member),
                             .value_place = kr_json_place(&r->json, value)};
    if (cJSON_IsString(value)) {
        option.value = kr_text_format("%s", value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        option.value = kr_require_memory(cJSON_PrintUnformatted(value));
    } else if (!kr_json_expect(&r->json, value, cJSON_IsBool(value),
                               "text, a number, or true for a switch")) {
        return;
    }
    option.name = kr_text_format("%s", name);
    KR_PUSH(*r->options, option);
}

static void add_options(kr_shot_reader *r, const char *name, const cJSON *member) {
    if (cJSON_IsArray(member)) {
        KR_JSON_FOR_EACH(value, member) {
            add_option(r, name, member, value);
        }
    } else if (member) {
        add_option(r, name, member, member);
    }
}

static void read_options(kr_shot_reader *r, const cJSON *root) {
    const cJSON *scene = kr_json_member(root, "scene");
    if (scene && kr_json_expect(&r->json, scene, cJSON_IsString(scene), "a .ray file's path")) {
        add_option(r, "in", scene, scene);
    }
    const cJSON *keys = kr_json_member(root, "keys");
    add_options(r, "key", keys);
    r->script->ignores_scene_keys = keys && cJSON_IsArray(keys) && !keys->child;
    const cJSON *cues = kr_json_member(root, "cues");
    if (cJSON_IsString(cues)) {
        add_option(r, "cues", cues, cues);
    }
    const cJSON *options = kr_json_member(root, "options");
    if (!options || !kr_json_check_object(&r->json, options, NULL)) {
        return;
    }
    KR_JSON_FOR_EACH(member, options) {
        if (strcmp(member->string, "in") == 0 || strcmp(member->string, "key") == 0) {
            kr_log_error(r->json.log, "bad-value", kr_json_key_place(&r->json, member),
                         "give \"scene\" and \"keys\" beside \"options\", not in it");
        } else {
            add_options(r, member->string, member);
        }
    }
}

static int compare_cuts(const void *left, const void *right) {
    const kr_cut *a = left;
    const kr_cut *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (int)a->camera - (int)b->camera;
}

static void read_cut(kr_shot_reader *r, const cJSON *item) {
    const kr_subjects *cameras = &r->script->subjects[KR_SUBJECT_CAMERA];
    const cJSON *name =
        cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2 ? item->child->next : NULL;
    kr_cut cut = {0};
    if (!kr_json_expect(&r->json, item, cJSON_IsString(name), "a cut: [time, \"camera\"]") ||
        !name || !kr_json_read_number(&r->json, item->child, 0, KR_MAX_SECONDS, &cut.time)) {
        return;
    }
    int32_t camera = kr_subjects_find(cameras, name->valuestring);
    if (camera == KR_NONE) {
        char *hint = kr_subjects_suggest(cameras, name->valuestring);
        kr_log_error(r->json.log, "unknown-name", kr_json_place(&r->json, name),
                     "there is no camera '%s'%s", name->valuestring, hint);
        free(hint);
    }
    cut.camera = (uint32_t)camera;
    KR_PUSH(r->script->cuts, cut);
}

static void read_cuts(kr_shot_reader *r, const cJSON *cuts) {
    bool fits = cJSON_IsArray(cuts) && cJSON_GetArraySize(cuts) <= KR_MAX_SHOT_NAMES;
    if (!cuts || !kr_json_expect(&r->json, cuts, fits, "a list of at most 10000 cuts")) {
        return;
    }
    KR_JSON_FOR_EACH(item, cuts) {
        read_cut(r, item);
    }
    if (r->script->cuts.count > 1) {
        qsort(r->script->cuts.items, r->script->cuts.count, sizeof(kr_cut), compare_cuts);
    }
}

// A later version's keys would only be reported as unknown, so this comes first.
static bool check_version(const kr_json *json) {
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
                          "the version 1");
}

bool kr_shot_read(const kr_source *source, const kr_finder *finder, kr_script *script,
                  kr_shot_options *options) {
    static const char *const keys[] = {
        "version",     "scene",     "keys",    "options",    "variables", "joints", "lights",
        "materials",   "cameras",   "cuts",    "layers",     "actions",   "actors", "cues",
        "constraints", "particles", "springs", "simulation", "$schema",   NULL};
    size_t errors = finder->log->errors;
    kr_shot_reader r = {.finder = finder, .script = script, .options = options};
    if (kr_json_open(&r.json, source, finder->log) && check_version(&r.json)) {
        kr_json_check_object(&r.json, r.json.root, keys);
        read_options(&r, r.json.root);
        for (kr_subject_kind kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
            kr_shot_read_subjects(&r, kr_json_member(r.json.root, kr_subject_plurals[kind]), kind);
        }
        read_cuts(&r, kr_json_member(r.json.root, "cuts"));
        kr_shot_read_cast(&r);
        kr_shot_read_constraints(&r);
        kr_shot_read_physics(&r);
    }
    kr_json_close(&r.json);
    return finder->log->errors == errors;
}

void kr_shot_options_release(kr_shot_options *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->items[i].name);
        free(options->items[i].value);
    }
    free(options->items);
}
