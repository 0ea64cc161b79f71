// The whole command: lists the entries, runs them on every core, and writes the outputs.
#include "class/class.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/name_index.h"
#include "base/name_set.h"
#include "base/path.h"
#include "base/threads.h"
#include "class/child.h"
#include "class/unpack.h"
#include "load/fingerprint.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// Each process has a few threads, so that the last entries still use the cores that others left.
enum { FEWEST_THREADS = 4 };

typedef struct {
    kr_class_run *run;
    KR_ARRAY(kr_class_entry) entries;
    atomic_size_t next;
    size_t done; // under the monitor's lock
} roster;

// In the folder of entries' results. Without it, that folder may be someone else's.
#define MARK ".keyrender-class"

// Whether the folder is new or empty, or else `own` is an earlier run's.
static bool is_free_for_results(const char *folder, const char *own) {
    kr_text_list names = {0};
    char *mark = kr_path_join(own, MARK);
    bool is_free = !kr_folder_list(folder, &names) || names.count == 0 || access(mark, F_OK) == 0;
    kr_text_list_release(&names);
    free(mark);
    return is_free;
}

// `out` and `own` are resolved.
static bool would_replace_named_file(const kr_options *options, const char *out, const char *own) {
    static const char *const outputs[] = {"index.html",  "key.csv",   "reel.mp4",
                                          "report.json", "sheet.png", "table.csv"};
    const char *const paths[] = {options->sky_path, options->camera_path, options->audio_path,
                                 options->figure_path};
    bool would = false;
    for (size_t i = 0; i < KR_COUNT(paths); i++) {
        char *path = kr_path_resolve(paths[i] ? paths[i] : "/");
        would |= kr_path_is_within(path, own);
        for (size_t k = 0; k < KR_COUNT(outputs); k++) {
            char *output = kr_path_join(out, outputs[k]);
            would |= strcmp(path, output) == 0;
            free(output);
        }
        free(path);
    }
    return would;
}

// The results may be a folder among the entries, but may not mix with an entry's or the handout's
// files, which would then change with every run.
static bool keeps_apart(const kr_class_run *run) {
    char *out = kr_path_resolve(run->out);
    char *parent = kr_path_folder(out);
    char *own = kr_path_join(out, "entries");
    char *folder = kr_path_resolve(run->request.folder);
    char *handout =
        kr_path_resolve(run->options->handout_path ? run->options->handout_path : folder);
    bool is_apart = !kr_path_is_within(folder, own) && !kr_path_is_within(handout, own) &&
                    (!kr_path_is_within(out, folder) ||
                     (strcmp(parent, folder) == 0 && is_free_for_results(out, own))) &&
                    !(run->options->handout_path && kr_path_is_within(out, handout)) &&
                    is_free_for_results(own, own) &&
                    !would_replace_named_file(run->options, out, own);
    free(handout);
    free(folder);
    free(own);
    free(parent);
    free(out);
    return is_apart;
}

static kr_status check_usage(kr_class_run *run) {
    const kr_options *options = run->options;
    if (options->output_paths.count != 1 || kr_options_stream_video(options) || options->dry_run) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "class takes one --out FOLDER for its results, and no --dry-run");
        return KR_ERROR_USAGE;
    }
    run->out = options->output_paths.items[0];
    if (!keeps_apart(run)) {
        kr_log_error(run->log, "overwrites-input", KR_NOWHERE,
                     "cannot write to '%s': the results would mix with the inputs or other files",
                     run->out);
        return KR_ERROR_OUTPUT;
    }
    run->most_frames =
        (size_t)fmax(1, floor(kr_rate_frames_in(options->rate, options->max_seconds) + 1e-6));
    return kr_options_check_size(options, run->log);
}

// Whether entries get the option as it was given.
static bool is_handed_down(const kr_option *option) {
    static const char *const own[] = {"out",   "strict", "threads", "audio",    "fps",
                                      "width", "height", "resume",  "duration", "lenient"};
    option = kr_option_original(option);
    for (size_t i = 0; i < KR_COUNT(own); i++) {
        if (strcmp(option->info.name, own[i]) == 0) {
            return false;
        }
    }
    unsigned both = KR_COMMAND_CLASS | KR_COMMAND_RENDER;
    return (kr_option_commands(option) & both) == both;
}

static void list_flags(kr_class_run *run, kr_digest *digest) {
    const kr_options *options = run->options;
    KR_PUSH(run->flags, kr_text_format("--lenient"));
    KR_PUSH(run->flags, kr_text_format("--frames=all")); // a shot's own list is for its own rate
    KR_PUSH(run->flags, kr_text_format("--width=%d", options->draw.width));
    KR_PUSH(run->flags, kr_text_format("--height=%d", options->draw.height));
    KR_PUSH(run->flags, kr_text_format("--fps=%d/%d", options->rate.frames, options->rate.seconds));
    for (size_t i = 0; i < options->given.count; i++) {
        const kr_given_option *given = &options->given.items[i];
        const char *name = given->option->info.name;
        if (!is_handed_down(given->option)) {
            continue;
        }
        if (!given->value) {
            KR_PUSH(run->flags, kr_text_format("--%s", name));
        } else if (given->option->flags & KR_OPTION_READS) {
            char *path = kr_path_resolve(given->value);
            kr_digest_add_file(digest, path);
            KR_PUSH(run->flags, kr_text_format("--%s=%s", name, path));
            free(path);
        } else {
            KR_PUSH(run->flags, kr_text_format("--%s=%s", name, given->value));
        }
    }
    for (size_t i = 0; i < run->flags.count; i++) {
        kr_digest_add(digest, run->flags.items[i], strlen(run->flags.items[i]));
    }
}

// A fault in the figure is the user's, and must not be put down to every entry.
static bool check_figure(kr_class_run *run, kr_digest *digest) {
    run->figure = kr_path_resolve(run->options->figure_path);
    kr_digest_add(digest, run->figure, strlen(run->figure));
    kr_class_entry trial = {.run = run, .copy = kr_text_format("."), .threads = 1};
    cJSON *report =
        kr_child_check(&trial, (kr_class_scene){.path = run->figure}, (kr_text_list){0});
    KR_JSON_FOR_EACH(file, kr_row_member(kr_row_member(report, "summary"), "files")) {
        kr_digest_add_file(digest, file->valuestring);
    }
    const cJSON *error = kr_row_first_error(report);
    bool is_good = !error;
    if (error) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "--figure '%s' does not load: %s",
                     run->options->figure_path, kr_row_text(error, "message"));
    }
    cJSON_Delete(report);
    free(trial.copy);
    return is_good;
}

// Likewise for the files that flags name.
static bool check_named_files(const kr_class_run *run) {
    const kr_options *options = run->options;
    const char *const paths[] = {options->sky_path, options->camera_path, options->audio_path};
    for (size_t i = 0; i < KR_COUNT(paths); i++) {
        if (paths[i] && !kr_file_check(paths[i], KR_NOWHERE, run->log)) {
            return false;
        }
    }
    return true;
}

static bool prepare_settings(kr_class_run *run) {
    if (!check_named_files(run)) {
        return false;
    }
    kr_digest *digest = kr_digest_start();
    kr_digest_add(digest, KR_VERSION, sizeof KR_VERSION);
    kr_digest_add(digest, &run->most_frames, sizeof run->most_frames);
    kr_digest_add(digest, &run->options->duration, sizeof run->options->duration);
    list_flags(run, digest);
    bool is_ready = !run->options->figure_path || check_figure(run, digest);
    kr_digest_finish(digest, run->fingerprint);
    return is_ready;
}

static void digest_text(const char *text, char digits[KR_DIGEST_DIGITS + 1]) {
    kr_digest *digest = kr_digest_start();
    kr_digest_add(digest, text, strlen(text));
    kr_digest_finish(digest, digits);
}

// A zip file goes by its stem, unless a folder has that name.
static void add_entry(roster *r, const char *file_name, bool is_zip, const kr_name_index *files,
                      kr_name_set *names) {
    char *stem = is_zip ? kr_path_stem(file_name) : NULL;
    const char *name = stem && kr_name_index_find(files, stem) < 0 ? stem : file_name;
    char *printable = kr_text_printable(name, strlen(name));
    kr_class_entry entry = {.run = r->run,
                            .file_name = kr_text_format("%s", file_name),
                            .name = kr_name_set_claim(names, printable)};
    char digits[KR_DIGEST_DIGITS + 1];
    digest_text(file_name, digits);
    memcpy(entry.id, digits, KR_ENTRY_ID_DIGITS);
    KR_PUSH(r->entries, entry);
    free(printable);
    free(stem);
}

static bool is_same_file(const char *a, const char *b) {
    kr_file_id first;
    kr_file_id second;
    return b && kr_file_identify(a, &first) && kr_file_identify(b, &second) &&
           kr_file_id_equal(first, second);
}

static void add_entries(roster *r, kr_text_list files) {
    const kr_class_run *run = r->run;
    kr_name_index index = {0};
    kr_name_set names = {0};
    for (size_t i = 0; i < files.count; i++) {
        kr_name_index_add(&index, files.items[i], (int32_t)i);
    }
    for (size_t i = 0; i < files.count; i++) {
        const char *name = files.items[i];
        char *path = kr_text_format("%s/%s", run->request.folder, name);
        struct stat facts;
        bool is_folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
        bool is_wanted = !kr_name_is_litter(name) && !is_same_file(path, run->out) &&
                         !is_same_file(path, run->options->handout_path);
        if (is_wanted && (is_folder || kr_path_is_zip(name))) {
            add_entry(r, name, !is_folder, &index, &names);
        } else if (is_wanted) {
            kr_log_note(run->log, "left-out", KR_NOWHERE,
                        "'%s' is no entry, since it is neither a folder nor a zip file", name);
        }
        free(path);
    }
    kr_name_set_release(&names);
    kr_name_index_release(&index);
}

static bool list_entries(roster *r) {
    const char *folder = r->run->request.folder;
    kr_text_list files = {0};
    if (!kr_folder_list(folder, &files)) {
        kr_log_error(r->run->log, "unreadable-file", KR_NOWHERE, "cannot read the folder '%s': %s",
                     folder, strerror(errno));
        return false;
    }
    add_entries(r, files);
    kr_text_list_release(&files);
    if (r->entries.count == 0) {
        kr_log_error(r->run->log, "no-scene", KR_NOWHERE,
                     "'%s' holds no entry: each must be a folder or a zip file", folder);
    }
    return r->entries.count > 0;
}

// Two runs would remove each other's files. Gives a descriptor that holds the lock, or -1.
static int lock_results(const kr_class_run *run) {
    char *folder = kr_path_join(run->out, "entries");
    char *mark = kr_path_join(folder, MARK);
    int lock =
        kr_folder_create(folder) == 0 ? open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock < 0) {
        kr_log_error(run->log, "cannot-write", KR_NOWHERE, "cannot write to '%s': %s", run->out,
                     strerror(errno));
    } else if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        kr_log_error(run->log, "cannot-write", KR_NOWHERE, "another run is writing to '%s'",
                     run->out);
        close(lock);
        lock = -1;
    }
    free(mark);
    free(folder);
    return lock;
}

// Only folders that are named as ours are: those of entries that have gone.
static void remove_leftovers(const roster *r) {
    kr_name_index ids = {0};
    for (size_t i = 0; i < r->entries.count; i++) {
        kr_name_index_add(&ids, r->entries.items[i].id, (int32_t)i);
    }
    char *folder = kr_path_join(r->run->out, "entries");
    kr_text_list names = {0};
    (void)kr_folder_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *rest = name + strspn(name, "0123456789abcdef");
        if (rest == name + KR_ENTRY_ID_DIGITS && (!*rest || strcmp(rest, ".files") == 0) &&
            kr_name_index_find(&ids, name) < 0) {
            char *path = kr_path_join(folder, name);
            kr_folder_remove(path);
            free(path);
        }
    }
    kr_text_list_release(&names);
    free(folder);
    kr_name_index_release(&ids);
}

static void run_entries(void *context, KR_UNUSED size_t thread) {
    roster *r = context;
    const kr_class_run *run = r->run;
    size_t cores = kr_options_threads(run->options);
    size_t count = r->entries.count;
    for (size_t i = r->next++; i < count && !kr_monitor_stops(run->monitor); i = r->next++) {
        kr_class_entry *entry = &r->entries.items[i];
        entry->threads = (size_t)kr_clamp(ceil((double)cores / (double)(count - i)),
                                          fmin(FEWEST_THREADS, (double)cores), (double)cores);
        kr_class_entry_run(entry);
        if (run->request.finished && !kr_monitor_stops(run->monitor)) {
            pthread_mutex_lock(&run->monitor->lock);
            run->request.finished(entry->name, ++r->done, count, entry->is_kept,
                                  run->monitor->observer.context);
            pthread_mutex_unlock(&run->monitor->lock);
        }
    }
}

static kr_class_result gather_rows(const roster *r) {
    kr_class_result result = {.entries = r->entries.count};
    for (size_t i = 0; i < r->entries.count; i++) {
        const kr_class_entry *entry = &r->entries.items[i];
        result.kept += entry->is_kept;
        for (cJSON *row = entry->rows->child; row; row = row->next) {
            kr_row_set(row, "entry", cJSON_CreateString(entry->name));
            KR_PUSH(r->run->rows, row);
            const char *status = kr_row_text(row, "status");
            result.ok += strcmp(status, "ok") == 0;
            result.warnings += strcmp(status, "warning") == 0;
            result.errors += strcmp(status, "error") == 0;
        }
    }
    return result;
}

static kr_status run_locked(roster *r, kr_class_result *result) {
    kr_class_run *run = r->run;
    kr_handout handout;
    kr_status status = kr_handout_load(&handout, run) ? KR_OK : KR_ERROR_INPUT;
    if (status == KR_OK) {
        kr_threads_run(kr_options_threads(run->options), run_entries, r);
        status = kr_monitor_stops(run->monitor) ? KR_INTERRUPTED : KR_OK;
    }
    if (status == KR_OK) {
        kr_class_result counts = gather_rows(r);
        kr_class_find_matches(run->rows, &handout);
        status = kr_class_write_outputs(run);
        *result = status == KR_OK ? counts : *result;
    }
    kr_handout_release(&handout);
    if (status != KR_OK) {
        return status;
    }
    remove_leftovers(r);
    if (run->options->strict && result->ok < run->rows.count) {
        kr_log_error(run->log, "strict", KR_NOWHERE,
                     "%zu of %zu scenes have warnings or errors, and --strict is given",
                     run->rows.count - result->ok, run->rows.count);
        return KR_ERROR_INPUT;
    }
    return KR_OK;
}

static kr_status run_listed(roster *r, kr_class_result *result) {
    int lock = lock_results(r->run);
    if (lock < 0) {
        return KR_ERROR_OUTPUT;
    }
    kr_status status = run_locked(r, result);
    close(lock);
    return status;
}

kr_status kr_class_run_all(kr_class_run *run, kr_class_result *result) {
    roster r = {.run = run};
    kr_status status = check_usage(run);
    if (status == KR_OK) {
        status =
            list_entries(&r) && prepare_settings(run) ? run_listed(&r, result) : KR_ERROR_INPUT;
    }
    for (size_t i = 0; i < r.entries.count; i++) {
        free(r.entries.items[i].file_name);
        free(r.entries.items[i].name);
        cJSON_Delete(r.entries.items[i].rows);
    }
    free(r.entries.items);
    free(run->rows.items);
    free(run->figure);
    kr_text_list_release(&run->flags);
    return status;
}
