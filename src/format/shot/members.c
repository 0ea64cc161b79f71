// The kinds of value that an object's member may have.
#include "format/shot/parts.h"
#include "format/shot/track.h"

void kr_shot_read_number(kr_shot_reader *r, const cJSON *object, const char *key, double least,
                         double most, double *number) {
    kr_json_read_number(&r->json, kr_json_member(object, key), least, most, number);
}

void kr_shot_read_vector(kr_shot_reader *r, const cJSON *object, const char *key, kr_vec3 *vector) {
    kr_json_read_vector(&r->json, kr_json_member(object, key), -KR_MAX_SHOT_NUMBER,
                        KR_MAX_SHOT_NUMBER, vector);
}

void kr_shot_read_direction(kr_shot_reader *r, const cJSON *object, const char *key,
                            kr_vec3 *direction) {
    kr_track_read_axis(&r->json, kr_json_member(object, key), direction);
}

void kr_shot_read_flag(kr_shot_reader *r, const cJSON *object, const char *key, bool *flag) {
    const cJSON *value = kr_json_member(object, key);
    if (value && kr_json_expect(&r->json, value, cJSON_IsBool(value), "true or false")) {
        *flag = cJSON_IsTrue(value);
    }
}

void kr_shot_read_pair(kr_shot_reader *r, const cJSON *object, const char *key, double least,
                       double most, double *first, double *second) {
    const cJSON *value = kr_json_member(object, key);
    bool is_pair = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
    if (value &&
        kr_json_expect(&r->json, value, is_pair || cJSON_IsNumber(value),
                       "a number, or two in [ ]") &&
        kr_json_read_number(&r->json, is_pair ? value->child : value, least, most, first)) {
        kr_json_read_number(&r->json, is_pair ? value->child->next : value, least, most, second);
    }
}

char *kr_shot_keep_text(kr_shot_reader *r, const char *text) {
    return kr_script_keep(r->script, kr_text_format("%s", text));
}

static bool read_name(kr_shot_reader *r, const cJSON *value, kr_joint_link *link) {
    if (!value || !kr_json_expect(&r->json, value, cJSON_IsString(value), "a name in quotes")) {
        return false;
    }
    *link = (kr_joint_link){kr_shot_keep_text(r, value->valuestring),
                            kr_json_place(&r->json, value), 0};
    return true;
}

void kr_shot_read_name(kr_shot_reader *r, const cJSON *object, const char *key,
                       kr_written_name *name) {
    kr_joint_link link = {0};
    if (read_name(r, kr_json_member(object, key), &link)) {
        *name = (kr_written_name){link.name, link.place};
    }
}

void kr_shot_read_joint(kr_shot_reader *r, const cJSON *object, const char *key,
                        kr_joint_link *link) {
    read_name(r, kr_json_member(object, key), link);
}

void kr_shot_read_joints(kr_shot_reader *r, const cJSON *object, const char *key,
                         kr_joint_links *links) {
    const cJSON *value = kr_json_member(object, key);
    if (!value) {
        return;
    }
    *links = (kr_joint_links){0};
    kr_joint_link link = {0};
    if (!cJSON_IsArray(value) && read_name(r, value, &link)) {
        KR_PUSH(*links, link);
    }
    KR_JSON_FOR_EACH(
        item, cJSON_IsArray(value) && kr_shot_check_collection(r, value, true) ? value : NULL) {
        if (read_name(r, item, &link)) {
            KR_PUSH(*links, link);
        }
    }
    KR_SHOT_KEEP(r, *links);
}

void kr_shot_read_channel(kr_shot_reader *r, const cJSON *object, const char *key,
                          kr_property property, int32_t *channel) {
    const cJSON *track = kr_json_member(object, key);
    if (!track) {
        return;
    }
    kr_channel read;
    kr_track_read(&r->json, track, property, &r->script->subjects[KR_SUBJECT_VARIABLE], &read);
    size_t before = r->pieces;
    r->pieces +=
        read.keys.count << (read.style.type == KR_SPLINE_SUBDIVISION ? KR_SUBDIVISIONS : 0);
    if (before <= KR_MAX_SHOT_KEYS && r->pieces > KR_MAX_SHOT_KEYS) {
        kr_log_error(r->json.log, "limit", read.place,
                     "the shot passes the limit of %d keys; one of a subdivision curve counts %d",
                     KR_MAX_SHOT_KEYS, 1 << KR_SUBDIVISIONS);
    }
    *channel = (int32_t)r->script->channels.count;
    KR_PUSH(r->script->channels, read);
}

int32_t kr_shot_read_file(kr_shot_reader *r, const cJSON *value, kr_references *files) {
    kr_joint_link name = {0};
    if (!read_name(r, value, &name)) {
        return KR_NONE;
    }
    KR_PUSH(*files, (kr_reference){.name = name.name, .place = name.place});
    return (int32_t)files->count - 1;
}

void kr_shot_check_pair(kr_shot_reader *r, const cJSON *object, const char *key, const char *other,
                        bool needed) {
    const cJSON *member = kr_json_member(object, key);
    if (member && needed != (kr_json_member(object, other) != NULL)) {
        kr_log_error(r->json.log, "bad-value", kr_json_key_place(&r->json, member),
                     "\"%s\" %s \"%s\"", key, needed ? "needs" : "cannot go with", other);
    }
}

bool kr_shot_check_collection(kr_shot_reader *r, const cJSON *all, bool is_list) {
    if (!all || !(is_list ? kr_json_expect(&r->json, all, cJSON_IsArray(all), "a list, in [ ]")
                          : kr_json_check_object(&r->json, all, NULL))) {
        return false;
    }
    if (cJSON_GetArraySize(all) > KR_MAX_SHOT_NAMES) {
        kr_log_error(r->json.log, "limit", kr_json_key_place(&r->json, all),
                     "the shot passes the limit of %d %s", KR_MAX_SHOT_NAMES, all->string);
        return false;
    }
    return true;
}
