#include "base/limits.h"
#include "format/encoding.h"
#include "format/sequence/parts.h"
#include "format/shot/header.h"
#include "format/shot/sound.h"

#include <string.h>

#define SLOWEST 0.001
#define FASTEST 1000.0

const char *const kr_entry_kind_names[] = {"shot", "scene", "still", "card", "credits", NULL};

#define COMMON_KEYS "duration", "dissolve", "fade", "fade_colour", "caption", "sound"
#define SHOT_KEYS "from", "to", "speed", "camera", "renderer", "options"

static const char *const shot_keys[] = {"shot", COMMON_KEYS, SHOT_KEYS, NULL};
static const char *const scene_keys[] = {"scene", "keys", COMMON_KEYS, SHOT_KEYS, NULL};
static const char *const still_keys[] = {"still", "background", COMMON_KEYS, NULL};
static const char *const card_keys[] = {"card", "background", COMMON_KEYS, KR_STYLE_KEYS, NULL};
static const char *const credits_keys[] = {"credits", "background", COMMON_KEYS, KR_STYLE_KEYS,
                                           NULL};
// By kr_entry_kind.
static const char *const *const entry_keys[] = {shot_keys, scene_keys, still_keys, card_keys,
                                                credits_keys};

typedef struct {
    kr_json json;
    const kr_finder *finder;
} reader;

bool kr_is_sequence_file(const char *path) {
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    kr_source *source = kr_source_load(path, KR_NOWHERE, &unheard);
    bool is_sequence = false;
    if (source && strstr(source->text, "\"sequence\"")) { // most shots need no parsing
        kr_json json;
        is_sequence =
            kr_json_open(&json, source, &unheard) && kr_json_member(json.root, "sequence");
        kr_json_close(&json);
    }
    kr_source_destroy(source);
    kr_log_close(&unheard);
    return is_sequence;
}

static void read_sounds(const reader *r, const cJSON *value, kr_sound_cues *sounds) {
    const cJSON *item = cJSON_IsArray(value) ? value->child : value;
    for (; item; item = cJSON_IsArray(value) ? item->next : NULL) {
        kr_sound_cue cue;
        kr_sound_cue_read(&r->json, r->finder, item, &cue);
        KR_PUSH(*sounds, cue);
    }
}

static void read_mark(const kr_json *json, const cJSON *value, kr_mark *mark) {
    static const char *const keys[] = {KR_TRIGGER_KEYS, NULL};
    if (!value) {
        return;
    }
    mark->place = kr_json_place(json, value);
    if (cJSON_IsNumber(value)) {
        kr_json_read_number(json, value, 0, KR_MAX_SECONDS, &mark->seconds);
    } else if (kr_json_expect(json, value, kr_json_member(value, "on") != NULL,
                              "seconds, or an event as in {\"on\": \"wave\"}") &&
               kr_json_check_object(json, value, keys)) {
        kr_trigger_read(json, value, &mark->trigger);
    }
}

static void read_timing(const kr_json *json, const cJSON *object, kr_entry *entry) {
    const cJSON *duration = kr_json_member(object, "duration");
    const cJSON *dissolve = kr_json_member(object, "dissolve");
    const cJSON *fade = kr_json_member(object, "fade");
    read_mark(json, kr_json_member(object, "from"), &entry->from);
    read_mark(json, kr_json_member(object, "to"), &entry->to);
    if (duration && kr_json_member(object, "to")) {
        kr_log_error(json->log, "bad-value", kr_json_key_place(json, duration),
                     "give \"to\" or \"duration\", not both");
    }
    kr_json_read_number(json, duration, 1e-6, KR_MAX_SECONDS, &entry->duration);
    kr_json_read_number(json, kr_json_member(object, "speed"), SLOWEST, FASTEST, &entry->speed);
    kr_json_read_number(json, dissolve, 0, KR_MAX_SECONDS, &entry->dissolve);
    entry->dissolve_place = kr_json_place(json, dissolve ? dissolve : object);
    kr_sequence_read_fades(json, fade, &entry->fade_in, &entry->fade_out);
    entry->fade_place = kr_json_place(json, fade ? fade : object);
    kr_sequence_read_colour(json, kr_json_member(object, "fade_colour"), &entry->fade_colour);
}

static void read_options(const kr_json *json, const cJSON *object, kr_shot_options *options) {
    if (object && kr_json_check_object(json, object, NULL)) {
        KR_JSON_FOR_EACH(member, object) {
            bool names_input =
                strcmp(member->string, "in") == 0 || strcmp(member->string, "key") == 0;
            if (names_input) {
                kr_log_error(json->log, "bad-value", kr_json_key_place(json, member),
                             "give \"scene\" and \"keys\" in an entry, beside its \"options\"");
            } else {
                kr_shot_options_add(options, json, member->string, member);
            }
        }
    }
}

static void read_file(const reader *r, const cJSON *object, const cJSON *name, kr_entry *entry) {
    const kr_json *json = &r->json;
    if (kr_json_expect(json, name, cJSON_IsString(name) && *name->valuestring, "a file's path")) {
        entry->path = kr_finder_find(r->finder, name->valuestring, kr_json_place(json, name));
    }
    const cJSON *camera = kr_json_member(object, "camera");
    kr_sequence_read_name(json, camera, &entry->camera);
    entry->camera_place = kr_json_place(json, camera ? camera : object);
    kr_shot_options_add(&entry->options, json, "key", kr_json_member(object, "keys"));
    kr_shot_options_add(&entry->options, json, "renderer", kr_json_member(object, "renderer"));
    read_options(json, kr_json_member(object, "options"), &entry->options);
}

// The member that says what the entry shows, or NULL with an error.
static const cJSON *find_subject(const kr_json *json, const cJSON *object, kr_entry_kind *kind) {
    const cJSON *found = NULL;
    for (int i = 0; kr_entry_kind_names[i]; i++) {
        const cJSON *member = kr_json_member(object, kr_entry_kind_names[i]);
        if (member && found) {
            kr_log_error(json->log, "bad-value", kr_json_key_place(json, member),
                         "an entry shows one thing, not a \"%s\" and a \"%s\"; text over a "
                         "picture is a \"caption\"",
                         found->string, member->string);
            return NULL;
        }
        if (member) {
            found = member;
            *kind = (kr_entry_kind)i;
        }
    }
    kr_json_expect(json, object, found != NULL,
                   "an entry with a \"shot\", a \"scene\", a \"still\", a \"card\" or \"credits\"");
    return found;
}

static void read_entry(const reader *r, const cJSON *object, kr_sequence *sequence) {
    const kr_json *json = &r->json;
    kr_entry entry = {.place = kr_json_place(json, object),
                      .from.seconds = NAN,
                      .to.seconds = NAN,
                      .duration = NAN,
                      .speed = 1,
                      .fade_colour = kr_vec3_splat(NAN),
                      .background = kr_vec3_splat(NAN)};
    const cJSON *subject = find_subject(json, object, &entry.kind);
    if (!subject || !kr_json_check_object(json, object, entry_keys[entry.kind])) {
        return;
    }
    if (entry.kind == KR_ENTRY_CARD || entry.kind == KR_ENTRY_CREDITS) {
        kr_title_kind kind = entry.kind == KR_ENTRY_CARD ? KR_TITLE_CARD : KR_TITLE_CREDITS;
        kr_sequence_read_title(json, object, subject, kind, &entry);
    } else {
        read_file(r, object, subject, &entry);
    }
    read_timing(json, object, &entry);
    kr_sequence_read_colour(json, kr_json_member(object, "background"), &entry.background);
    kr_sequence_read_captions(json, kr_json_member(object, "caption"), &entry);
    read_sounds(r, kr_json_member(object, "sound"), &entry.sounds);
    KR_PUSH(sequence->entries, entry);
}

// It serves the titles that name none.
static void apply_font(const kr_json *json, kr_sequence *sequence) {
    char *font = NULL;
    kr_sequence_read_name(json, kr_json_member(json->root, "font"), &font);
    for (size_t i = 0; font && i < sequence->entries.count; i++) {
        const kr_entry *entry = &sequence->entries.items[i];
        for (size_t c = 0; c < entry->captions.count; c++) {
            char **own = &entry->captions.items[c].font;
            *own = *own ? *own : kr_text_format("%s", font);
        }
    }
    free(font);
}

static void read_root(const reader *r, kr_sequence *sequence) {
    static const char *const keys[] = {"version", "options", "font", "sequence",
                                       "sound",   "$schema", NULL};
    const kr_json *json = &r->json;
    kr_json_check_object(json, json->root, keys);
    read_options(json, kr_json_member(json->root, "options"), &sequence->options);
    const cJSON *entries = kr_json_member(json->root, "sequence");
    if (kr_json_expect(json, entries ? entries : json->root,
                       entries && cJSON_IsArray(entries) && entries->child,
                       "a \"sequence\": a list of one entry or more")) {
        KR_JSON_FOR_EACH(entry, entries) {
            read_entry(r, entry, sequence);
        }
    }
    apply_font(json, sequence);
    read_sounds(r, kr_json_member(json->root, "sound"), &sequence->sounds);
}

bool kr_sequence_read(const kr_source *source, const kr_finder *finder, kr_sequence *sequence) {
    size_t errors = finder->log->errors;
    reader r = {.finder = finder};
    if (kr_json_open(&r.json, source, finder->log) && kr_shot_check_version(&r.json)) {
        read_root(&r, sequence);
    }
    kr_json_close(&r.json);
    return finder->log->errors == errors;
}

static void release_entry(kr_entry *entry) {
    for (size_t i = 0; i < entry->captions.count; i++) {
        free(entry->captions.items[i].text);
        free(entry->captions.items[i].font);
    }
    free(entry->captions.items);
    free(entry->path);
    free(entry->camera);
    kr_trigger_release(&entry->from.trigger);
    kr_trigger_release(&entry->to.trigger);
    kr_shot_options_release(&entry->options);
    kr_sound_cues_release(&entry->sounds);
}

void kr_sequence_release(kr_sequence *sequence) {
    for (size_t i = 0; i < sequence->entries.count; i++) {
        release_entry(&sequence->entries.items[i]);
    }
    free(sequence->entries.items);
    kr_shot_options_release(&sequence->options);
    kr_sound_cues_release(&sequence->sounds);
    *sequence = (kr_sequence){0};
}
