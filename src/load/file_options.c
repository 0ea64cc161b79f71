#include "load/file_options.h"

#include "output/formats.h"

#include <string.h>

// Flags override a file, also where they only exclude what it says.
static bool is_overridden(const kr_options *stronger, const char *name, const char *value) {
    static const char *const excluded[][2] = {{"time", "frames"},    {"frames", "time"},
                                              {"time", "out"},       {"out", "sheet"},
                                              {"sheet", "out"},      {"camera", "camera-path"},
                                              {"camera", "look-at"}, {"camera-path", "camera"}};
    bool is_kept = strcmp(name, "sheet") == 0 && stronger->own_sheet;
    for (size_t i = 0; !is_kept && i < KR_COUNT(excluded); i++) {
        if (strcmp(name, excluded[i][1]) == 0 && kr_options_has(stronger, excluded[i][0])) {
            return true;
        }
    }
    // A few frames must not take the place of what shows the whole film.
    bool shows_film = strcmp(name, "sheet") == 0 ||
                      (strcmp(name, "out") == 0 && value && kr_is_video_path(value));
    bool is_part = kr_options_has(stronger, "frames") || kr_options_has(stronger, "shard") ||
                   kr_options_has(stronger, "time");
    return kr_options_has(stronger, name) || (shows_film && is_part);
}

// The value as the command line would give it, or NULL with an error. The caller frees it.
static char *resolve_value(const kr_finder *finder, const kr_shot_option *written, unsigned flags) {
    if (flags & KR_OPTION_READS) {
        return kr_finder_find_aside(finder, written->value, written->value_place);
    }
    if (flags & KR_OPTION_UNCONFINED && finder->root) {
        kr_log_error(finder->log, "outside-root", written->name_place,
                     "under --root, only the command line can give --%s", written->name);
        return NULL;
    }
    if (flags & KR_OPTION_WRITES && !kr_finder_may_write(finder, written->value)) {
        kr_log_error(finder->log, "outside-root", written->value_place,
                     "'%s' is not inside --root %s", written->value, finder->root);
        return NULL;
    }
    return kr_text_format("%s", written->value);
}

typedef struct {
    kr_log *log;
    kr_place place;
} located_log;

static void report_at_place(const kr_diagnostic *diagnostic, void *context) {
    const located_log *at = context;
    kr_log_error(at->log, "bad-value", at->place, "%s", diagnostic->message);
}

static void give(kr_options *options, const kr_shot_option *written, const kr_option *option,
                 const kr_finder *finder) {
    if (option->flags & KR_OPTION_NEVER_IN_FILE) {
        kr_log_error(finder->log, "usage", written->name_place,
                     "only the command line can give --%s", written->name);
        return;
    }
    if (!written->value != !option->info.value) {
        kr_log_error(finder->log, "bad-value", written->value_place, "expected %s",
                     written->value ? "true or false" : "text or a number");
        return;
    }
    char *value = written->value ? resolve_value(finder, written, option->flags) : NULL;
    if (written->is_off || (written->value && !value)) {
        return;
    }
    located_log at = {finder->log, written->value_place};
    if (kr_options_set(options, written->name, value, (kr_reporter){report_at_place, &at}) ==
        KR_OK) {
        KR_LAST(options->given).is_from_file = true;
    }
    free(value);
}

void kr_options_give_from_file(kr_options *options, const kr_shot_options *written,
                               const kr_options *stronger, unsigned left_out,
                               const kr_finder *finder) {
    for (size_t i = 0; i < written->count; i++) {
        const kr_shot_option *own = &written->items[i];
        const kr_option *option = kr_option_find(own->name);
        if (!option) {
            char *hint = kr_option_suggest(own->name, "");
            kr_log_error(finder->log, "unknown-word", own->name_place, "unknown option '%s'%s",
                         own->name, hint);
            free(hint);
            continue;
        }
        option = kr_option_original(option);
        if (!(option->flags & left_out) &&
            !is_overridden(stronger, option->info.name, own->value)) {
            give(options, own, option, finder);
        }
    }
}

void kr_options_note_inputs(const kr_options *options, kr_inputs *inputs) {
    for (size_t i = 0; kr_option_row(i); i++) {
        if (kr_option_row(i)->flags & KR_OPTION_READS) {
            kr_text_list paths = kr_options_paths(options, kr_option_row(i));
            for (size_t p = 0; p < paths.count; p++) {
                kr_inputs_note(inputs, paths.items[p]);
            }
        }
    }
}
