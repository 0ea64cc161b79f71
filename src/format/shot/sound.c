#include "format/shot/sound.h"

#include "base/limits.h"

#define LOUDEST 100.0

static char *read_text(const kr_json *json, const cJSON *value) {
    if (!value || !kr_json_expect(json, value, cJSON_IsString(value), "a name in quotes")) {
        return NULL;
    }
    return kr_text_format("%s", value->valuestring);
}

static void refuse_without_on(const kr_json *json, const cJSON *object) {
    static const char *const keys[] = {KR_TRIGGER_KEYS};
    for (size_t i = 0; i < KR_COUNT(keys); i++) {
        const cJSON *member = kr_json_member(object, keys[i]);
        if (member) {
            kr_log_error(json->log, "bad-value", kr_json_key_place(json, member),
                         "\"%s\" needs \"on\"", keys[i]);
        }
    }
}

bool kr_trigger_read(const kr_json *json, const cJSON *object, kr_trigger *trigger) {
    static const char *const ends[] = {"start", "end", NULL};
    size_t errors = json->log->errors;
    const cJSON *on = kr_json_member(object, "on");
    *trigger = (kr_trigger){0};
    if (!on) {
        refuse_without_on(json, object);
        return json->log->errors == errors;
    }
    trigger->on = read_text(json, on);
    trigger->actor = read_text(json, kr_json_member(object, "actor"));
    trigger->place = kr_json_place(json, on);
    int end = 0;
    kr_json_read_choice(json, kr_json_member(object, "at"), ends, &end);
    trigger->is_at_end = end == 1;
    const cJSON *nth = kr_json_member(object, "nth");
    double number = 0;
    if (nth && kr_json_read_number(json, nth, 1, KR_MAX_STRIPS, &number)) {
        kr_json_expect(json, nth, number == floor(number), "a whole number");
    }
    trigger->nth = (size_t)number;
    kr_json_read_number(json, kr_json_member(object, "delay"), -KR_MAX_SECONDS, KR_MAX_SECONDS,
                        &trigger->delay);
    return json->log->errors == errors;
}

static void read_file(const kr_json *json, const kr_finder *finder, const cJSON *file,
                      kr_timed_sound *sound) {
    if (kr_json_expect(json, file, cJSON_IsString(file), "a sound file's path")) {
        sound->place = kr_json_place(json, file);
        sound->path = kr_finder_find_aside(finder, file->valuestring, sound->place);
    }
}

static void read_playing(const kr_json *json, const cJSON *entry, kr_timed_sound *sound) {
    kr_json_read_number(json, kr_json_member(entry, "start"), -KR_MAX_SECONDS, KR_MAX_SECONDS,
                        &sound->start);
    kr_json_read_number(json, kr_json_member(entry, "duration"), 1e-3, KR_MAX_SECONDS,
                        &sound->duration);
    kr_json_read_number(json, kr_json_member(entry, "volume"), 0, LOUDEST, &sound->volume);
    const cJSON *fade = kr_json_member(entry, "fade");
    bool is_pair = cJSON_IsArray(fade) && cJSON_GetArraySize(fade) == 2;
    if (fade &&
        kr_json_expect(json, fade, is_pair || cJSON_IsNumber(fade), "a number, or two in [ ]") &&
        kr_json_read_number(json, is_pair ? fade->child : fade, 0, KR_MAX_SECONDS,
                            &sound->fade_in)) {
        kr_json_read_number(json, is_pair ? fade->child->next : fade, 0, KR_MAX_SECONDS,
                            &sound->fade_out);
    }
    const cJSON *loop = kr_json_member(entry, "loop");
    sound->loops = loop && kr_json_expect(json, loop, cJSON_IsBool(loop), "true or false") &&
                   cJSON_IsTrue(loop);
}

bool kr_sound_cue_read(const kr_json *json, const kr_finder *finder, const cJSON *entry,
                       kr_sound_cue *cue) {
    static const char *const keys[] = {"file", "start", "duration",      "volume",
                                       "fade", "loop",  KR_TRIGGER_KEYS, NULL};
    size_t errors = json->log->errors;
    *cue = (kr_sound_cue){.sound = kr_timed_sound_default(NULL)};
    if (cJSON_IsString(entry)) {
        read_file(json, finder, entry, &cue->sound);
        return json->log->errors == errors;
    }
    const cJSON *file = kr_json_member(entry, "file");
    if (!kr_json_check_object(json, entry, keys) ||
        !kr_json_expect(json, entry, file != NULL, "a sound with a \"file\"") || !file) {
        return false;
    }
    read_file(json, finder, file, &cue->sound);
    read_playing(json, entry, &cue->sound);
    const cJSON *start = kr_json_member(entry, "start");
    if (kr_trigger_read(json, entry, &cue->trigger) && cue->trigger.on && start) {
        kr_log_error(json->log, "bad-value", kr_json_key_place(json, start),
                     "\"start\" cannot go with \"on\"; \"delay\" counts from the event");
    }
    return json->log->errors == errors;
}
