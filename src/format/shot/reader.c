#include "format/shot/reader.h"

#include "format/shot/parts.h"

#include <string.h>

// Of the outermost file that has it, to which this turns; or NULL.
static const cJSON *find_setting(kr_shot_reader *r, const char *key) {
    for (size_t file = r->files.count; file-- > 0;) {
        const cJSON *member = kr_shot_enter_member(r, file, key);
        if (member) {
            return member;
        }
    }
    return NULL;
}

static void read_inputs(kr_shot_reader *r) {
    const cJSON *scene = find_setting(r, "scene");
    if (scene && kr_json_expect(&r->json, scene, cJSON_IsString(scene), "a .ray file's path")) {
        kr_shot_options_add(r->options, &r->json, "in", scene);
    }
    const cJSON *keys = find_setting(r, "keys");
    kr_shot_options_add(r->options, &r->json, "key", keys);
    r->script->ignores_scene_keys = keys && cJSON_IsArray(keys) && !keys->child;
    for (size_t file = r->files.count; file-- > 0;) {
        const cJSON *cues = kr_shot_enter_member(r, file, "cues");
        if (cJSON_IsString(cues)) {
            kr_shot_options_add(r->options, &r->json, "cues", cues);
            return;
        }
    }
}

static void read_option(kr_shot_reader *r, const cJSON *member) {
    if (strcmp(member->string, "in") == 0 || strcmp(member->string, "key") == 0) {
        kr_log_error(r->json.log, "bad-value", kr_json_key_place(&r->json, member),
                     "give \"scene\" and \"keys\" beside \"options\", not in it");
    } else {
        kr_shot_options_add(r->options, &r->json, member->string, member);
    }
}

// Those of included files come first, so that where two options clash, the outer file's wins.
static void read_options(kr_shot_reader *r) {
    kr_shot_entries options = kr_shot_gather(r, "options", false);
    for (size_t file = 0; file < r->files.count; file++) {
        for (size_t i = 0; i < options.count; i++) {
            if (options.items[i].file == file) {
                read_option(r, kr_shot_enter(r, options.items[i]));
            }
        }
    }
    free(options.items);
}

bool kr_shot_read(const kr_source *source, const kr_finder *finder, kr_script *script,
                  kr_shot_options *options) {
    static const char *const keys[] = {
        "version",    "include", "scene",     "keys",        "options",   "variables",
        "joints",     "lights",  "materials", "cameras",     "cuts",      "layers",
        "actions",    "actors",  "cues",      "constraints", "particles", "springs",
        "simulation", "sound",   "$schema",   NULL};
    size_t errors = finder->log->errors;
    kr_shot_reader r = {.finder = finder, .script = script, .options = options};
    if (kr_shot_open_files(&r, source)) {
        for (size_t i = 0; i < r.files.count; i++) {
            kr_json_check_object(&r.files.items[i], r.files.items[i].root, keys);
        }
        read_inputs(&r);
        read_options(&r);
        for (kr_subject_kind kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
            kr_shot_read_subjects(&r, kind);
        }
        kr_shot_read_cast(&r);
        kr_shot_read_timing(&r);
        kr_shot_read_constraints(&r);
        kr_shot_read_physics(&r);
    }
    kr_shot_close_files(&r);
    return finder->log->errors == errors;
}
