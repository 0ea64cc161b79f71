// Variables, joints, lights, materials and cameras.
#include "format/path_reader.h"
#include "format/shot/parts.h"

#include <string.h>

#define MOST KR_MAX_SHOT_NUMBER

enum { MOST_SETTINGS = 7 };

static void read_link(kr_shot_reader *r, const cJSON *name, kr_joint_link *link) {
    if (name && kr_json_expect(&r->json, name, cJSON_IsString(name), "a joint's name")) {
        *link = (kr_joint_link){kr_text_format("%s", name->valuestring),
                                kr_json_place(&r->json, name), 0};
    }
}

static void read_variable(kr_shot_reader *r, const cJSON *object, kr_subject *subject) {
    kr_variable_settings *variable = &subject->variable;
    const cJSON *range = kr_json_member(object, "range");
    bool is_pair = cJSON_IsArray(range) && cJSON_GetArraySize(range) == 2;
    if (range && kr_json_expect(&r->json, range, is_pair, "a range, as in [0, 1]") &&
        kr_json_read_number(&r->json, range->child, -MOST, MOST, &variable->least)) {
        kr_json_read_number(&r->json, range->child->next, variable->least, MOST, &variable->most);
    }
    kr_shot_read_name(r, object, "distance_of", &variable->actor_name);
    kr_shot_read_name(r, object, "actor", &variable->actor_name);
    kr_shot_read_name(r, object, "since", &variable->action_name);
    kr_shot_check_pair(r, object, "actor", "since", true);
    kr_shot_check_pair(r, object, "since", "value", false);
    kr_shot_check_pair(r, object, "since", "distance_of", false);
    kr_shot_check_pair(r, object, "distance_of", "value", false);
    variable->initial = kr_clamp(0, variable->least, variable->most);
    kr_shot_read_number(r, object, "default", kr_max(variable->least, -MOST),
                        kr_min(variable->most, MOST), &variable->initial);
}

static void read_light(kr_shot_reader *r, const cJSON *object, kr_subject *light) {
    static const char *const types[] = {"directional", "point", "spot", "rectangle", NULL};
    const cJSON *type = kr_json_member(object, "type");
    int kind = 0;
    light->light.is_new = type && kr_json_read_choice(&r->json, type, types, &kind);
    light->light.kind = (kr_light_kind)kind;
    if (type && !light->name[strspn(light->name, "0123456789")]) {
        kr_log_error(
            r->json.log, "syntax", kr_json_place(&r->json, type),
            "a \"type\" makes a new light, which needs a name; a number means one of the scene's");
    }
    read_link(r, kr_json_member(object, "on"), &light->light.mount);
}

void kr_shot_read_path(kr_shot_reader *r, const cJSON *path, kr_point_list *points) {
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

static void read_camera(kr_shot_reader *r, const cJSON *object, kr_subject *subject) {
    kr_camera_settings *camera = &subject->camera;
    static const char *const orbit[] = {"latitude", "longitude", "distance"};
    for (size_t i = 0; i < KR_COUNT(orbit); i++) {
        kr_shot_check_pair(r, object, orbit[i], "position", false);
        kr_shot_check_pair(r, object, orbit[i], "path", false);
    }
    kr_shot_check_pair(r, object, "path", "position", false);
    kr_shot_check_pair(r, object, "path", "chase", false);
    kr_shot_check_pair(r, object, "size", "fov", false);
    kr_shot_check_pair(r, object, "lag", "chase", true);
    kr_shot_check_pair(r, object, "level", "chase", true);
    kr_shot_read_flag(r, object, "level", &camera->stays_level);
    kr_shot_check_pair(r, object, "along", "path", true);
    kr_shot_check_pair(r, object, "start", "path", true);
    kr_shot_check_pair(r, object, "end", "path", true);
    read_link(r, kr_json_member(object, "chase"), &camera->mount);
    read_link(r, kr_json_member(object, "watch"), &camera->watched);
    kr_shot_read_number(r, object, "lag", 0, KR_MAX_SECONDS, &camera->lag);
    kr_shot_read_number(r, object, "start", 0, KR_MAX_SECONDS, &camera->path_start);
    kr_shot_read_number(r, object, "end", camera->path_start + 1e-6, KR_MAX_SECONDS,
                        &camera->path_end);
    const cJSON *path = kr_json_member(object, "path");
    if (path) {
        kr_shot_read_path(r, path, &camera->path);
    }
}

// What each kind of subject has besides its properties.
static const struct {
    const char *keys[MOST_SETTINGS];
    void (*read)(kr_shot_reader *r, const cJSON *object, kr_subject *subject);
} settings[KR_SUBJECT_KINDS] = {
    [KR_SUBJECT_VARIABLE] = {{"default", "range", "distance_of", "since", "actor"}, read_variable},
    [KR_SUBJECT_LIGHT] = {{"type", "on"}, read_light},
    [KR_SUBJECT_CAMERA] = {{"watch", "chase", "lag", "level", "path", "start", "end"}, read_camera},
};

static void read_subject(kr_shot_reader *r, const cJSON *object, kr_subject_kind kind,
                         kr_subject *subject) {
    const char *keys[KR_PROPERTY_COUNT + MOST_SETTINGS + 1] = {0};
    size_t count = kr_property_list_names(kind, keys);
    memcpy(keys + count, settings[kind].keys, sizeof settings[kind].keys);
    kr_json_check_object(&r->json, object, keys);
    if (settings[kind].read) {
        settings[kind].read(r, object, subject);
    }
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        int32_t channel = KR_NONE;
        if (kr_subject_kind_has(kind, p)) {
            kr_shot_read_channel(r, object, kr_property_name(p), p, &channel);
        }
        if (channel != KR_NONE) {
            KR_PUSH(subject->channels, (uint32_t)channel);
        }
    }
}

void kr_shot_read_subject(kr_shot_reader *r, const cJSON *member, kr_subject_kind kind,
                          kr_subject *subject) {
    if (kind == KR_SUBJECT_JOINT && cJSON_IsArray(member)) {
        KR_JSON_FOR_EACH(layer, member) {
            read_subject(r, layer, kind, subject);
        }
    } else {
        read_subject(r, member, kind, subject);
    }
}

void kr_shot_read_subjects(kr_shot_reader *r, kr_subject_kind kind) {
    kr_shot_entries entries = kr_shot_gather(r, kr_subject_plurals[kind], false);
    for (size_t i = 0; i < entries.count; i++) {
        const cJSON *member = kr_shot_enter(r, entries.items[i]);
        kr_place place = kr_json_key_place(&r->json, member);
        kr_shot_read_subject(r, member, kind,
                             kr_script_add_subject(r->script, kind, member->string, place));
    }
    free(entries.items);
}
