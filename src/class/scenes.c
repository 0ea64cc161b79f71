// An entry's scenes are its shot files and .ray files that no other uses, and its loose .key files,
// each with a scene to play it.
#include "class/scenes.h"

#include "base/file.h"
#include "base/name_index.h"
#include "base/path.h"

#include <string.h>

typedef enum { SHOT, RAY, KEYS } file_kind;

typedef struct {
    const char *path;
    file_kind kind;
    KR_ARRAY(int32_t) mentions; // the other files whose names its text holds
    bool is_mentioned;
    bool is_used;         // by another file
    bool is_paired;       // it plays loose keys
    kr_found_scene found; // without a report until it is checked
} candidate;

typedef struct {
    kr_class_entry *entry;
    KR_ARRAY(candidate) files;
    kr_name_index by_name; // without their folders
    size_t checks;
} search;

static kr_bytes read_file(const search *s, const char *name) {
    char *path = kr_path_join(s->entry->copy, name);
    kr_bytes bytes = kr_file_read_quietly(path);
    free(path);
    return bytes;
}

// By its words and not by parsing, so that a broken shot file is reported too.
static bool looks_like_shot(const search *s, const char *name) {
    char *text = read_file(s, name).data;
    bool is_shot =
        text &&
        (strstr(text, "\"scene\"") || strstr(text, "\"sequence\"") ||
         (strstr(text, "\"include\"") && strstr(text, ".json\"") && strstr(text, "\"version\"")));
    free(text);
    return is_shot;
}

static void list_candidates(search *s, kr_text_list files) {
    for (size_t i = 0; i < files.count; i++) {
        const char *path = files.items[i];
        const char *ending = kr_path_ending(path);
        if (i > 0 && strcmp(path, files.items[i - 1]) == 0) {
            continue; // a zip file may hold one name twice
        }
        if (strcasecmp(ending, "ray") == 0) {
            KR_PUSH(s->files, (candidate){.path = path, .kind = RAY});
        } else if (strcasecmp(ending, "key") == 0) {
            KR_PUSH(s->files, (candidate){.path = path, .kind = KEYS});
        } else if (strcasecmp(ending, "json") == 0 && looks_like_shot(s, path)) {
            KR_PUSH(s->files, (candidate){.path = path, .kind = SHOT});
        }
    }
    for (size_t i = 0; i < s->files.count; i++) {
        kr_name_index_add(&s->by_name, kr_path_name(s->files.items[i].path), (int32_t)i);
    }
}

static bool are_neighbours(const candidate *a, const candidate *b) {
    size_t length = (size_t)(kr_path_name(a->path) - a->path);
    return length == (size_t)(kr_path_name(b->path) - b->path) &&
           strncmp(a->path, b->path, length) == 0;
}

// Of several files with one name, one beside the file that names it is taken to be meant.
static void add_mentions(search *s, candidate *file, kr_named_list named) {
    size_t count = named.count < KR_MAX_ENTRY_SCENES ? named.count : KR_MAX_ENTRY_SCENES;
    bool has_neighbour = false;
    for (size_t i = 0; i < count; i++) {
        const candidate *other = &s->files.items[named.items[i].value];
        has_neighbour |= other != file && are_neighbours(file, other);
    }
    for (size_t i = 0; i < count; i++) {
        candidate *other = &s->files.items[named.items[i].value];
        if (other != file && (!has_neighbour || are_neighbours(file, other))) {
            KR_PUSH(file->mentions, named.items[i].value);
            other->is_mentioned = true;
        }
    }
}

// Mentions only guess at what a file uses. They say which files to check first, and they stand in
// for the list of files that a failed check does not give.
static void find_mentions(search *s, size_t index) {
    static const char separators[] = " \t\r\n\"'!/\\";
    candidate *file = &s->files.items[index];
    char *text = file->kind == KEYS ? NULL : read_file(s, file->path).data;
    char *rest = NULL;
    for (char *word = text ? strtok_r(text, separators, &rest) : NULL;
         word && file->mentions.count < KR_MAX_ENTRY_CHECKS;
         word = strtok_r(NULL, separators, &rest)) {
        if ((unsigned char)word[strlen(word) - 1] <= '9') {
            continue; // most words are numbers
        }
        add_mentions(s, file, kr_name_index_matches(&s->by_name, word));
    }
    free(text);
}

static void use_mentioned(search *s, const candidate *scene) {
    KR_ARRAY(const candidate *) waiting = {0};
    KR_PUSH(waiting, scene);
    while (waiting.count > 0) {
        const candidate *file = waiting.items[--waiting.count];
        for (size_t i = 0; i < file->mentions.count; i++) {
            candidate *other = &s->files.items[file->mentions.items[i]];
            if (other != scene && !other->is_used) {
                other->is_used = true;
                KR_PUSH(waiting, other);
            }
        }
    }
    free(waiting.items);
}

static void use_file(search *s, const candidate *scene, const char *name) {
    char *path = kr_path_join(s->entry->copy, name);
    char *relative = kr_path_relative(s->entry->copy, path);
    kr_named_list named = kr_name_index_matches(&s->by_name, kr_path_name(relative));
    for (size_t i = 0; i < named.count; i++) {
        candidate *other = &s->files.items[named.items[i].value];
        other->is_used |= other != scene && strcmp(other->path, relative) == 0;
    }
    free(relative);
    free(path);
}

static bool has_too_many_frames(const cJSON *report) {
    const cJSON *error = kr_row_first_error(report);
    return strcmp(kr_row_text(error, "code"), "limit") == 0 &&
           strstr(kr_row_text(error, "message"), "--duration");
}

static kr_found_scene check(search *s, kr_class_scene scene) {
    kr_found_scene found = {scene, NULL, false};
    if (++s->checks > KR_MAX_ENTRY_CHECKS) {
        found.report = kr_row_create("");
        kr_row_error(found.report, "limit", "it was not tried, since the entry has had %d checks",
                     KR_MAX_ENTRY_CHECKS);
        return found;
    }
    found.report = kr_child_check(s->entry, scene, (kr_text_list){0});
    if (has_too_many_frames(found.report)) {
        const kr_class_run *run = s->entry->run;
        char *flag = kr_text_format("--duration=%.17g",
                                    kr_rate_time_of(run->options->rate, run->most_frames));
        cJSON_Delete(found.report);
        found.report = kr_child_check(s->entry, scene, (kr_text_list){&flag, 1, 1});
        found.is_endless = true;
        free(flag);
    }
    return found;
}

// A file that is used is never checked afterwards, so files that use each other leave one scene.
static void check_unused(search *s, bool are_mentioned) {
    for (size_t i = 0; i < s->files.count; i++) {
        candidate *file = &s->files.items[i];
        if (file->kind == KEYS || file->is_used || file->is_mentioned != are_mentioned) {
            continue;
        }
        file->found = check(s, (kr_class_scene){file->path, NULL, file->kind == SHOT});
        const cJSON *summary = kr_row_member(file->found.report, "summary");
        if (!summary) {
            use_mentioned(s, file);
        }
        KR_JSON_FOR_EACH(name, kr_row_member(summary, "files")) {
            use_file(s, file, name->valuestring);
        }
    }
}

static size_t count_joints(const cJSON *report) {
    return kr_row_count(kr_row_member(report, "summary"), "joints");
}

// How many of the scene's joints and the keys' names are left without a partner, or SIZE_MAX if
// most of the names are.
static size_t count_misfits(const cJSON *report) {
    const cJSON *clip = kr_json_first(kr_row_member(kr_row_member(report, "summary"), "clips"));
    size_t unused = kr_child_count(report, "unused-keys");
    size_t still = kr_child_count(report, "still-joint");
    if (kr_row_first_error(report) || 2 * unused > kr_row_count(clip, "joints") ||
        unused >= KR_MOST_OF_A_KIND || still >= count_joints(report)) {
        return SIZE_MAX;
    }
    return unused + still;
}

// The entry's own scene that fits best, or else the class's figure.
static kr_found_scene pair(search *s, const char *keys) {
    kr_found_scene best = {0};
    candidate *player = NULL;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < s->files.count && fewest > 0 && s->checks < KR_MAX_ENTRY_CHECKS; i++) {
        candidate *file = &s->files.items[i];
        if (file->kind != RAY || file->is_used || count_joints(file->found.report) == 0) {
            continue;
        }
        kr_found_scene tried = check(s, (kr_class_scene){file->path, keys, false});
        size_t misfits = count_misfits(tried.report);
        cJSON_Delete(misfits < fewest ? best.report : tried.report);
        if (misfits < fewest) {
            best = tried;
            player = file;
            fewest = misfits;
        }
    }
    if (player) {
        player->is_paired = true;
        return best;
    }
    if (s->entry->run->figure) {
        return check(s, (kr_class_scene){s->entry->run->figure, keys, false});
    }
    best = check(s, (kr_class_scene){NULL, keys, false});
    if (!kr_row_first_error(best.report)) {
        kr_row_error(best.report, "no-scene",
                     "no scene of the entry has the joints of these keys; --figure gives one");
    }
    return best;
}

// A figure that has no keys of its own is shown only with the keys that it plays.
static bool is_shown(const candidate *file) {
    const cJSON *clips = kr_row_member(kr_row_member(file->found.report, "summary"), "clips");
    return !file->is_used && !(file->is_paired && !kr_json_first(clips));
}

kr_found_scenes kr_class_find_scenes(kr_class_entry *entry, kr_text_list files) {
    search s = {.entry = entry};
    list_candidates(&s, files);
    for (size_t i = 0; i < s.files.count; i++) {
        find_mentions(&s, i);
    }
    check_unused(&s, false);
    check_unused(&s, true);
    for (size_t i = 0; i < s.files.count; i++) {
        if (s.files.items[i].kind == KEYS && !s.files.items[i].is_used) {
            s.files.items[i].found = pair(&s, s.files.items[i].path);
        }
    }
    kr_found_scenes scenes = {0};
    for (size_t i = 0; i < s.files.count; i++) {
        candidate *file = &s.files.items[i];
        if (is_shown(file)) {
            KR_PUSH(scenes, file->found);
        } else {
            cJSON_Delete(file->found.report);
        }
        free(file->mentions.items);
    }
    kr_name_index_release(&s.by_name);
    free(s.files.items);
    return scenes;
}
