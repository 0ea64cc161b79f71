#include "format/shot/reader.h"

#include "base/limits.h"
#include "format/path_reader.h"
#include "format/shot/track.h"

#include <string.h>

#define MOST KR_MAX_SHOT_NUMBER

enum { MOST_SETTINGS = 6 };

typedef struct {
    kr_json json;
    const kr_finder *finder;
    kr_script *script;
    kr_shot_options *options;
    size_t pieces; // that the curves so far will take
} shot_reader;

static void add_option(shot_reader *r, const char *name, const cJSON *member, const cJSON *value) {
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

static void add_options(shot_reader *r, const char *name, const cJSON *member) {
    if (cJSON_IsArray(member)) {
        KR_JSON_FOR_EACH(value, member) {
            add_option(r, name, member, value);
        }
    } else if (member) {
        add_option(r, name, member, member);
    }
}

static void read_options(shot_reader *r, const cJSON *root) {
    const cJSON *scene = kr_json_member(root, "scene");
    if (scene && kr_json_expect(&r->json, scene, cJSON_IsString(scene), "a .ray file's path")) {
        add_option(r, "in", scene, scene);
    }
    const cJSON *keys = kr_json_member(root, "keys");
    add_options(r, "key", keys);
    r->script->ignores_scene_keys = keys && cJSON_IsArray(keys) && !keys->child;
    const cJSON *options = kr_json_member(root, "options");
    if (!options || !kr_json_check_object(&r->json, options, NULL)) {
        return;
    }
    KR_JSON_FOR_EACH(member, options) {
        if (strcmp(member->string, "in") == 0 || strcmp(member->string, "key") == 0) {
            kr_log_error(r->json.log, kr_json_key_place(&r->json, member),
                         "give \"scene\" and \"keys\" beside \"options\", not in it");
        } else {
            add_options(r, member->string, member);
        }
    }
}

static void read_link(shot_reader *r, const cJSON *name, kr_joint_link *link) {
    if (name && kr_json_expect(&r->json, name, cJSON_IsString(name), "a joint's name")) {
        *link = (kr_joint_link){kr_text_format("%s", name->valuestring),
                                kr_json_place(&r->json, name), 0};
    }
}

static void read_variable(shot_reader *r, const cJSON *object, kr_subject *variable) {
    const cJSON *range = kr_json_member(object, "range");
    bool is_pair = cJSON_IsArray(range) && cJSON_GetArraySize(range) == 2;
    if (range && kr_json_expect(&r->json, range, is_pair, "a range, as in [0, 1]") &&
        kr_json_read_number(&r->json, range->child, -MOST, MOST, &variable->least)) {
        kr_json_read_number(&r->json, range->child->next, variable->least, MOST, &variable->most);
    }
    variable->initial = kr_clamp(0, variable->least, variable->most);
    kr_json_read_number(&r->json, kr_json_member(object, "default"), kr_max(variable->least, -MOST),
                        kr_min(variable->most, MOST), &variable->initial);
}

static void read_light(shot_reader *r, const cJSON *object, kr_subject *light) {
    static const char *const types[] = {"directional", "point", "spot", NULL};
    const cJSON *type = kr_json_member(object, "type");
    int kind = 0;
    light->is_new_light = type && kr_json_read_choice(&r->json, type, types, &kind);
    light->light_kind = (kr_light_kind)kind;
    if (type && !light->name[strspn(light->name, "0123456789")]) {
        kr_log_error(
            r->json.log, kr_json_place(&r->json, type),
            "a \"type\" makes a new light, which needs a name; a number means one of the scene's");
    }
    read_link(r, kr_json_member(object, "on"), &light->mount);
}

static void read_path(shot_reader *r, const cJSON *path, kr_point_list *points) {
    kr_place place = kr_json_place(&r->json, path);
    if (cJSON_IsString(path)) {
        char *found = kr_finder_find(r->finder, path->valuestring, place);
        if (found) {
            kr_path_file_load(found, place, r->json.log, points);
        }
        free(found);
    } else if (kr_json_expect(&r->json, path, cJSON_IsArray(path),
                              "a list of points, or a file's path")) {
        bool valid = true;
        KR_JSON_FOR_EACH(point, path) {
            KR_PUSH(*points, kr_vec3_splat(0));
            valid &= kr_json_read_vector(&r->json, point, -MOST, MOST, &KR_LAST(*points));
        }
        if (valid) {
            kr_path_points_check(points, place, r->json.log);
        }
    }
}

// One key needs another beside it, or cannot stand with it.
static void check_pair(shot_reader *r, const cJSON *object, const char *key, const char *other,
                       bool needed) {
    const cJSON *member = kr_json_member(object, key);
    if (member && needed != (kr_json_member(object, other) != NULL)) {
        kr_log_error(r->json.log, kr_json_key_place(&r->json, member), "\"%s\" %s \"%s\"", key,
                     needed ? "needs" : "cannot go with", other);
    }
}

static void read_camera(shot_reader *r, const cJSON *object, kr_subject *camera) {
    static const char *const orbit[] = {"latitude", "longitude", "distance"};
    for (size_t i = 0; i < KR_COUNT(orbit); i++) {
        check_pair(r, object, orbit[i], "position", false);
        check_pair(r, object, orbit[i], "path", false);
    }
    check_pair(r, object, "path", "position", false);
    check_pair(r, object, "path", "chase", false);
    check_pair(r, object, "size", "fov", false);
    check_pair(r, object, "lag", "chase", true);
    check_pair(r, object, "start", "path", true);
    check_pair(r, object, "end", "path", true);
    read_link(r, kr_json_member(object, "chase"), &camera->mount);
    read_link(r, kr_json_member(object, "watch"), &camera->watched);
    kr_json_read_number(&r->json, kr_json_member(object, "lag"), 0, KR_MAX_SECONDS, &camera->lag);
    kr_json_read_number(&r->json, kr_json_member(object, "start"), 0, KR_MAX_SECONDS,
                        &camera->path_start);
    kr_json_read_number(&r->json, kr_json_member(object, "end"), camera->path_start + 1e-6,
                        KR_MAX_SECONDS, &camera->path_end);
    const cJSON *path = kr_json_member(object, "path");
    if (path) {
        read_path(r, path, &camera->path);
    }
}

// What each kind of subject has besides its properties.
static const struct {
    const char *keys[MOST_SETTINGS];
    void (*read)(shot_reader *r, const cJSON *object, kr_subject *subject);
} settings[KR_SUBJECT_KINDS] = {
    [KR_SUBJECT_VARIABLE] = {{"default", "range"}, read_variable},
    [KR_SUBJECT_LIGHT] = {{"type", "on"}, read_light},
    [KR_SUBJECT_CAMERA] = {{"watch", "chase", "lag", "path", "start", "end"}, read_camera},
};

static void read_track(shot_reader *r, const cJSON *track, kr_property property,
                       kr_subject *subject) {
    kr_channel channel;
    kr_track_read(&r->json, track, property, &r->script->subjects[KR_SUBJECT_VARIABLE], &channel);
    size_t before = r->pieces;
    r->pieces += channel.keys.count
                 << (channel.style.type == KR_SPLINE_SUBDIVISION ? KR_SUBDIVISIONS : 0);
    if (before <= KR_MAX_SHOT_KEYS && r->pieces > KR_MAX_SHOT_KEYS) {
        kr_log_error(r->json.log, channel.place,
                     "the shot passes the limit of %d keys; one of a subdivision curve counts %d",
                     KR_MAX_SHOT_KEYS, 1 << KR_SUBDIVISIONS);
    }
    kr_script_add_channel(r->script, subject, channel);
}

static void read_subject(shot_reader *r, const cJSON *object, kr_subject_kind kind,
                         kr_subject *subject) {
    const char *keys[KR_PROPERTY_COUNT + MOST_SETTINGS + 1] = {0};
    size_t count = 0;
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        if (kr_properties[p].subjects & 1U << kind) {
            keys[count++] = kr_properties[p].name;
        }
    }
    memcpy(keys + count, settings[kind].keys, sizeof settings[kind].keys);
    kr_json_check_object(&r->json, object, keys);
    if (settings[kind].read) {
        settings[kind].read(r, object, subject);
    }
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        const cJSON *track = kr_json_member(object, kr_properties[p].name);
        if (track && kr_properties[p].subjects & 1U << kind) {
            read_track(r, track, p, subject);
        }
    }
}

static void read_subjects(shot_reader *r, const cJSON *all, kr_subject_kind kind) {
    if (!all || !kr_json_check_object(&r->json, all, NULL)) {
        return;
    }
    if (cJSON_GetArraySize(all) > KR_MAX_SHOT_NAMES) {
        kr_log_error(r->json.log, kr_json_key_place(&r->json, all),
                     "the shot passes the limit of %d %s", KR_MAX_SHOT_NAMES, all->string);
        return;
    }
    KR_JSON_FOR_EACH(member, all) {
        kr_subject *subject = kr_script_add_subject(r->script, kind, member->string,
                                                    kr_json_key_place(&r->json, member));
        if (kind == KR_SUBJECT_JOINT && cJSON_IsArray(member)) {
            KR_JSON_FOR_EACH(layer, member) {
                read_subject(r, layer, kind, subject);
            }
        } else {
            read_subject(r, member, kind, subject);
        }
    }
}

static int compare_cuts(const void *left, const void *right) {
    const kr_cut *a = left;
    const kr_cut *b = right;
    return a->time != b->time ? (a->time < b->time ? -1 : 1) : (int)a->camera - (int)b->camera;
}

static void read_cut(shot_reader *r, const cJSON *item) {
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
        kr_log_error(r->json.log, kr_json_place(&r->json, name), "there is no camera '%s'%s",
                     name->valuestring, hint);
        free(hint);
    }
    cut.camera = (uint32_t)camera;
    KR_PUSH(r->script->cuts, cut);
}

static void read_cuts(shot_reader *r, const cJSON *cuts) {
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
        kr_log_error(json->log, kr_json_place(json, version),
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
    static const char *const keys[] = {"version",   "scene",  "keys",    "options",
                                       "variables", "joints", "lights",  "materials",
                                       "cameras",   "cuts",   "$schema", NULL};
    size_t errors = finder->log->errors;
    shot_reader r = {.finder = finder, .script = script, .options = options};
    if (kr_json_open(&r.json, source, finder->log) && check_version(&r.json)) {
        kr_json_check_object(&r.json, r.json.root, keys);
        read_options(&r, r.json.root);
        for (kr_subject_kind kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
            read_subjects(&r, kr_json_member(r.json.root, kr_subject_plurals[kind]), kind);
        }
        read_cuts(&r, kr_json_member(r.json.root, "cuts"));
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
