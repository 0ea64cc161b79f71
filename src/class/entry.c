// Runs one entry, or recalls its rows from an earlier run.
#include "base/file.h"
#include "base/folder.h"
#include "base/staged_file.h"
#include "class/scenes.h"
#include "class/unpack.h"

#include <string.h>
#include <unistd.h>

static char *result_path(const kr_class_entry *entry) {
    return kr_text_format("%s/entries/%s/result.json", entry->run->out, entry->id);
}

// A stopped entry is tried again under other limits. The rest need not be.
static char *describe_limits(const kr_options *options) {
    return kr_text_format("%g s, %d MB", options->time_limit, options->memory_limit);
}

// Frees the path.
static bool exists(char *path) {
    bool is_there = access(path, R_OK) == 0;
    free(path);
    return is_there;
}

static bool has_pictures(const cJSON *row, const char *out) {
    size_t frames = kr_row_count(row, "frames");
    bool is_whole = frames == 0 ||
                    (exists(kr_row_poster_path(row, out)) && exists(kr_row_video_path(row, out)));
    for (size_t frame = 0; frame < frames && is_whole; frame++) {
        is_whole = exists(kr_row_frame_path(row, out, frame));
    }
    return is_whole;
}

static bool recall(kr_class_entry *entry, const char *fingerprint) {
    char *path = result_path(entry);
    char *text = kr_file_read_quietly(path).data;
    cJSON *result = text ? cJSON_Parse(text) : NULL;
    char *limits = describe_limits(entry->run->options);
    const cJSON *rows = kr_row_member(result, "rows");
    bool is_current = strcmp(kr_row_text(result, "fingerprint"), fingerprint) == 0 &&
                      kr_json_first(rows) &&
                      (!kr_row_member(result, "stopped_at") ||
                       strcmp(kr_row_text(result, "stopped_at"), limits) == 0);
    KR_JSON_FOR_EACH(row, rows) {
        is_current = is_current && has_pictures(row, entry->run->out);
    }
    if (is_current) {
        entry->rows = cJSON_DetachItemFromObjectCaseSensitive(result, "rows");
    }
    free(limits);
    cJSON_Delete(result);
    free(text);
    free(path);
    return is_current;
}

// A failure to write only costs the next run some time.
static void remember(const kr_class_entry *entry, const char *fingerprint) {
    cJSON *result = kr_require_memory(cJSON_CreateObject());
    kr_json_add_text(result, "fingerprint", fingerprint);
    if (entry->stops > 0) {
        char *limits = describe_limits(entry->run->options);
        kr_json_add_text(result, "stopped_at", limits);
        free(limits);
    }
    kr_json_add(result, "rows", cJSON_Duplicate(entry->rows, true));
    char *text = kr_json_finish(result);
    char *path = result_path(entry);
    kr_log silent;
    kr_log_open(&silent, (kr_reporter){0});
    (void)kr_staged_file_write(path, text, strlen(text), &silent);
    kr_log_close(&silent);
    free(path);
    free(text);
}

void kr_class_forget(const kr_class_run *run, const cJSON *row) {
    char *path = kr_text_format("%s/%s/../result.json", run->out, kr_row_text(row, "pictures"));
    (void)unlink(path);
    free(path);
}

// Also removes what an earlier run left.
static void start_afresh(kr_class_entry *entry) {
    char *folder = kr_text_format("%s/entries/%s", entry->run->out, entry->id);
    kr_folder_remove(folder);
    free(folder);
    entry->rows = kr_require_memory(cJSON_CreateArray());
}

// For a fault of the entry as a whole.
static cJSON *add_bare_row(kr_class_entry *entry) {
    return kr_json_add(entry->rows, NULL, kr_row_create(""));
}

static void film_scenes(kr_class_entry *entry, kr_text_list files) {
    kr_found_scenes scenes = kr_class_find_scenes(entry, files);
    for (size_t i = 0; i < scenes.count; i++) {
        if (i < KR_MAX_ENTRY_SCENES) {
            kr_json_add(entry->rows, NULL, kr_class_film_scene(entry, &scenes.items[i], i + 1));
        }
        cJSON_Delete(scenes.items[i].report);
    }
    if (scenes.count == 0) {
        kr_row_error(add_bare_row(entry), "no-scene",
                     "it holds no .ray file, shot file or .key file");
    }
    if (scenes.count > KR_MAX_ENTRY_SCENES) {
        kr_row_error(add_bare_row(entry), "limit",
                     "it has %zu scenes, and only the first %d are shown", scenes.count,
                     KR_MAX_ENTRY_SCENES);
    }
    free(scenes.items);
}

static void run_unpacked(kr_class_entry *entry, const kr_unpacked *unpacked) {
    char *fingerprint = kr_text_format("%s-%s", entry->run->fingerprint, unpacked->digest);
    entry->is_kept = recall(entry, fingerprint);
    if (!entry->is_kept) {
        start_afresh(entry);
        film_scenes(entry, unpacked->files);
        if (!entry->is_unsure && !kr_monitor_stops(entry->run->monitor)) {
            remember(entry, fingerprint);
        }
    }
    free(fingerprint);
}

void kr_class_entry_run(kr_class_entry *entry) {
    const kr_class_run *run = entry->run;
    char *source = kr_text_format("%s/%s", run->request.folder, entry->file_name);
    entry->copy = kr_text_format("%s/entries/%s.files", run->out, entry->id);
    cJSON *failure = kr_row_create("");
    kr_log log;
    kr_log_open(&log, kr_row_reporter(failure));
    kr_unpacked unpacked =
        kr_unpack(source, entry->copy, (size_t)run->options->max_unpacked << 20, &log);
    kr_log_close(&log);
    if (unpacked.is_whole) {
        run_unpacked(entry, &unpacked);
    } else {
        start_afresh(entry);
    }
    if (kr_row_first_error(failure)) {
        kr_json_add(entry->rows, NULL, failure);
    } else {
        cJSON_Delete(failure);
    }
    kr_text_list_release(&unpacked.files);
    kr_folder_remove(entry->copy);
    free(entry->copy);
    entry->copy = NULL;
    free(source);
}
