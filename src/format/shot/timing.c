// Cuts and sounds, each at a time or on an event.
#include "base/suggest.h"
#include "format/shot/parts.h"
#include "format/shot/sound.h"

#include <strings.h>

static bool is_word_of(const char *const *words, const char *word) {
    while (*words && strcasecmp(*words, word) != 0) {
        words++;
    }
    return *words != NULL;
}

static char *suggest_event(const kr_cast *cast, const char *const *words, const char *word,
                           const kr_log *log) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; log->errors <= KR_MOST_OF_A_KIND && i < cast->actions.count; i++) {
        KR_PUSH(names, cast->actions.items[i].name);
    }
    for (; *words; words++) {
        KR_PUSH(names, *words);
    }
    KR_PUSH(names, NULL);
    char *hint = kr_suggest(word, names.items, "");
    free(names.items);
    return hint;
}

static void check_trigger(kr_shot_reader *r, const kr_trigger *trigger, bool may_follow_cuts) {
    // A turn, and a vehicle's travel, go by their cue's word.
    static const char *const all_words[] = {"cut",  "footstep", "contact", "step", "back",
                                            "turn", "go",       "follow",  "face", NULL};
    const char *const *words = may_follow_cuts ? all_words : all_words + 1;
    const kr_cast *cast = &r->script->cast;
    if (kr_cast_find_action(cast, trigger->on) == KR_NONE && !is_word_of(words, trigger->on)) {
        char *hint = suggest_event(cast, words, trigger->on, r->json.log);
        kr_log_error(r->json.log, "unknown-name", trigger->place, "there is no action '%s'%s",
                     trigger->on, *hint ? hint : "; other events are \"footstep\" and \"contact\"");
        free(hint);
    } else if (trigger->actor && kr_cast_find_actor(cast, trigger->actor) == KR_NONE) {
        kr_log_error(r->json.log, "unknown-name", trigger->place, "there is no actor '%s'",
                     trigger->actor);
    }
}

static uint32_t find_camera(kr_shot_reader *r, const cJSON *name) {
    const kr_subjects *cameras = &r->script->subjects[KR_SUBJECT_CAMERA];
    int32_t camera = kr_subjects_find(cameras, name->valuestring);
    if (camera == KR_NONE) {
        bool may_show = r->json.log->errors <= KR_MOST_OF_A_KIND;
        char *hint = may_show ? kr_subjects_suggest(cameras, name->valuestring) : NULL;
        kr_log_error(r->json.log, "unknown-name", kr_json_place(&r->json, name),
                     "there is no camera '%s'%s", name->valuestring, hint ? hint : "");
        free(hint);
    }
    return (uint32_t)camera;
}

static void read_event_cut(kr_shot_reader *r, const cJSON *when, uint32_t camera) {
    static const char *const keys[] = {KR_TRIGGER_KEYS, NULL};
    kr_event_cut cut = {.camera = camera};
    if (kr_json_check_object(&r->json, when, keys) &&
        kr_json_expect(&r->json, when, kr_json_member(when, "on") != NULL,
                       "an event, as in {\"on\": \"wave\"}") &&
        kr_trigger_read(&r->json, when, &cut.trigger)) {
        check_trigger(r, &cut.trigger, false);
    }
    KR_PUSH(r->script->event_cuts, cut);
}

static void read_cut(kr_shot_reader *r, const cJSON *item) {
    bool is_pair = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 2;
    const cJSON *name = is_pair ? item->child->next : NULL;
    if (!kr_json_expect(&r->json, item, cJSON_IsString(name), "a cut: [time, \"camera\"]") ||
        !name) {
        return;
    }
    double time = 0;
    if (cJSON_IsObject(item->child)) {
        read_event_cut(r, item->child, find_camera(r, name));
    } else if (kr_json_read_number(&r->json, item->child, 0, KR_MAX_SECONDS, &time)) {
        KR_PUSH(r->script->cuts, (kr_cut){.time = time, .camera = find_camera(r, name)});
    }
}

static void read_sound(kr_shot_reader *r, const cJSON *entry) {
    kr_sound_cue cue;
    if (kr_sound_cue_read(&r->json, r->finder, entry, &cue) && cue.trigger.on) {
        check_trigger(r, &cue.trigger, true);
    }
    KR_PUSH(r->script->sounds, cue);
}

void kr_shot_read_timing(kr_shot_reader *r) {
    kr_shot_read_each(r, "cuts", true, read_cut);
    kr_script_sort_cuts(r->script);
    kr_shot_read_each(r, "sound", true, read_sound);
}
