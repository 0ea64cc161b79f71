#include "batch/shot_file.h"

#include "batch/outputs.h"
#include "format/encoding.h"
#include "format/override.h"
#include "format/shot/reader.h"

#include <string.h>
#include <strings.h>

// Flags override the shot file, also where they only exclude what it says.
static bool is_overridden(const kr_options *given, const kr_shot_option *option) {
    static const char *const excluded[][2] = {{"time", "frames"},    {"frames", "time"},
                                              {"time", "out"},       {"out", "sheet"},
                                              {"sheet", "out"},      {"camera", "camera-path"},
                                              {"camera", "look-at"}, {"camera-path", "camera"}};
    const kr_option *known = kr_option_find(option->name);
    const char *name = known && known->info.same_as ? known->info.same_as : option->name;
    for (size_t i = 0; i < KR_COUNT(excluded); i++) {
        if (kr_options_has(given, excluded[i][0]) && strcmp(name, excluded[i][1]) == 0) {
            return true;
        }
    }
    // A few frames must not take the place of what shows the whole film.
    bool shows_film = strcmp(name, "sheet") == 0 || (strcmp(name, "out") == 0 && option->value &&
                                                     kr_output_path_is_video(option->value));
    bool is_part = kr_options_has(given, "frames") || kr_options_has(given, "shard") ||
                   kr_options_has(given, "time");
    return kr_options_has(given, name) || (shows_film && is_part);
}

typedef struct {
    kr_log *log;
    kr_place place;
} placing;

static void report_at_place(const kr_diagnostic *diagnostic, void *context) {
    const placing *at = context;
    kr_log_error(at->log, "usage", at->place, "%s", diagnostic->message);
}

// The value as the command line would give it, or NULL with an error. The caller frees it.
static char *resolve_value(const kr_finder *finder, const kr_shot_option *option) {
    const char *name = option->name;
    if (strcmp(name, "in") == 0 || strcmp(name, "key") == 0 || strcmp(name, "camera-path") == 0 ||
        strcmp(name, "audio") == 0 || strcmp(name, "key-map") == 0 ||
        strcmp(name, "sky-picture") == 0 || strcmp(name, "cues") == 0) {
        return kr_finder_find(finder, option->value, option->value_place);
    }
    // Encoders have options that name files.
    if (finder->root && strncmp(name, "encoder", strlen("encoder")) == 0) {
        kr_log_error(finder->log, "outside-root", option->name_place,
                     "under --root, only the command line can give --%s", name);
        return NULL;
    }
    if ((strcmp(name, "out") == 0 || strcmp(name, "sheet") == 0 || strcmp(name, "bake") == 0 ||
         strcmp(name, "save-cues") == 0) &&
        !kr_finder_may_write(finder, option->value)) {
        kr_log_error(finder->log, "outside-root", option->value_place,
                     "'%s' is not inside --root %s", option->value, finder->root);
        return NULL;
    }
    return kr_text_format("%s", option->value);
}

static void apply_option(kr_project *project, const kr_finder *finder,
                         const kr_shot_option *option) {
    const kr_option *known = kr_option_find(option->name);
    if (!known) {
        char *hint = kr_option_suggest(option->name, "");
        kr_log_error(&project->log, "unknown-word", option->name_place, "unknown option '%s'%s",
                     option->name, hint);
        free(hint);
    } else if (strcmp(option->name, "root") == 0 || strcmp(option->name, "shot") == 0) {
        kr_log_error(&project->log, "usage", option->name_place,
                     "only the command line can give --%s", option->name);
    } else if (!option->value != !known->info.value) {
        kr_log_error(&project->log, "usage", option->value_place, "expected %s",
                     option->value ? "true or false" : "text or a number");
    } else if (!option->is_off) {
        char *value = option->value ? resolve_value(finder, option) : NULL;
        if (value || !option->value) {
            placing at = {&project->log, option->value_place};
            kr_options_set(project->options, option->name, value,
                           (kr_reporter){report_at_place, &at});
        }
        free(value);
    }
}

static bool read_shot(kr_project *project, const kr_options *given) {
    kr_finder finder;
    kr_source *source = NULL;
    kr_shot_options options = {0};
    if (kr_finder_open(&finder, given->shot_path, given->root, &project->log)) {
        source = kr_source_load(given->shot_path, KR_NOWHERE, &project->log);
    }
    if (source) {
        KR_PUSH(project->scene.sources, source);
        kr_shot_read(source, &finder, &project->script, &options);
    }
    for (size_t i = 0; i < options.count; i++) {
        if (!is_overridden(given, &options.items[i])) {
            apply_option(project, &finder, &options.items[i]);
        }
    }
    project->shot_names_outputs =
        project->options->output_paths.count > 0 || project->options->sheet_path;
    kr_shot_options_release(&options);
    kr_finder_release(&finder);
    return project->log.errors == 0;
}

kr_status kr_project_read_shot(kr_project *project, const kr_options *given) {
    if (given->shot_path && !read_shot(project, given)) {
        return KR_ERROR_INPUT;
    }
    kr_options_replay(project->options, given);
    kr_options *options = project->options;
    kr_options_apply_preset(options, kr_options_has(given, "preset") ? given : options);
    options->draw.shutter = kr_rate_time_of(options->rate, 1) * options->shutter_degrees / 360;
    options->draw.softness = kr_radians(options->soft_degrees);
    return KR_OK;
}

static bool apply_override(kr_project *project, const kr_override *override) {
    kr_script *script = &project->script;
    kr_subjects *subjects = &script->subjects[override->kind];
    if (override->kind == KR_SUBJECT_CAMERA) { // whichever one is shown
        bool applied = true;
        for (size_t i = 0; applied && i < subjects->count; i++) {
            applied = kr_override_apply(override, script, &subjects->items[i], &project->log);
        }
        return applied;
    }
    int32_t found = kr_subjects_find(subjects, override->name);
    if (found == KR_NONE && override->kind == KR_SUBJECT_VARIABLE) {
        char *hint = kr_subjects_suggest(subjects, override->name);
        kr_log_error(&project->log, "unknown-name", KR_NOWHERE,
                     "--set: there is no variable '%s'%s", override->name, hint);
        free(hint);
        return false;
    }
    kr_subject *subject = found != KR_NONE ? &subjects->items[found]
                                           : kr_script_add_subject(script, override->kind,
                                                                   override->name, KR_NOWHERE);
    return kr_override_apply(override, script, subject, &project->log);
}

kr_status kr_project_apply_overrides(kr_project *project, kr_subject_kind kind) {
    const kr_overrides *overrides = &project->options->overrides;
    for (size_t i = 0; i < overrides->count; i++) {
        if (overrides->items[i].kind == kind && !apply_override(project, &overrides->items[i])) {
            return KR_ERROR_USAGE;
        }
    }
    return KR_OK;
}
