#include "preview/session.h"

#include "film/commands.h"
#include "format/cue/writer.h"
#include "format/encoding.h"
#include "format/json.h"
#include "load/cues.h"

#include <string.h>

enum { MOST_DIAGNOSTICS = 100 };

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) {
        names++;
    }
    return *names != NULL;
}

static const char *text_at(const cJSON *pair, int index) {
    return cJSON_GetStringValue(cJSON_GetArrayItem(pair, index));
}

bool kr_trial_is_valid(const cJSON *trial) {
    static const char *const allowed[] = {"factor", "spline", "renderer", "set", NULL};
    const cJSON *options = kr_json_member(trial, "options");
    bool valid = cJSON_IsArray(options) && cJSON_IsString(kr_json_member(trial, "cues"));
    for (const cJSON *pair = valid ? options->child : NULL; valid && pair; pair = pair->next) {
        valid = text_at(pair, 0) && text_at(pair, 1) && is_among(text_at(pair, 0), allowed);
    }
    return valid;
}

// Quick and sharp frames may each find the same fault.
static void collect(const kr_diagnostic *diagnostic, void *context) {
    cJSON *all = ((kr_session *)context)->diagnostics;
    char *json = kr_diagnostic_to_json(diagnostic);
    bool is_wanted =
        cJSON_GetArraySize(all) < MOST_DIAGNOSTICS * (diagnostic->severity == KR_ERROR ? 2 : 1);
    for (const cJSON *known = all->child; known; known = known->next) {
        is_wanted &= strcmp(known->valuestring, json) != 0;
    }
    if (is_wanted) {
        cJSON_AddItemToArray(all, cJSON_CreateRaw(json));
    }
    free(json);
}

// NULL, with an error, if a value in the trial is wrong.
static kr_options *make_options(kr_session *s) {
    static const char *const left_out[] = {"time", "frames", "shard", NULL};
    kr_reporter reporter = {collect, s};
    kr_options *options = kr_options_create();
    for (size_t i = 0; i < s->flags->given.count; i++) {
        const kr_given_option *given = &s->flags->given.items[i];
        if (!is_among(given->option->info.name, left_out)) {
            kr_options_set(options, given->option->info.name, given->value, reporter);
        }
    }
    const cJSON *tried = kr_json_member(s->trial, "options");
    for (const cJSON *pair = tried ? tried->child : NULL; pair; pair = pair->next) {
        if (kr_options_set(options, text_at(pair, 0), text_at(pair, 1), reporter) != KR_OK) {
            kr_options_destroy(options);
            return NULL;
        }
    }
    return options;
}

// They are added as cues saved from a live film are, so that the page's text replays exactly.
static bool add_cues(kr_project *project, const char *cues) {
    kr_text text = {0};
    kr_cues_append_header(&text);
    kr_text_append(&text, "%s", cues);
    kr_source *source = kr_source_decode("the page's cues", (kr_bytes){text.bytes, text.length},
                                         KR_NOWHERE, &project->log);
    if (!source) {
        return false;
    }
    KR_PUSH(project->shot->scene.sources, source);
    return kr_cue_loader_finish(
        &(kr_cue_loader){.shot = project->shot, .replayed = source, .log = &project->log});
}

static kr_status prepare_project(kr_session *s) {
    kr_project *project = s->project;
    const char *cues = cJSON_GetStringValue(kr_json_member(s->trial, "cues"));
    kr_options options = *kr_project_run(project, NULL).options;
    if (project->shot && (!options.scene_path || kr_options_are_live(&options))) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "preview needs a scene, and takes no live cues");
        return KR_ERROR_USAGE;
    }
    if (project->shot && cues && *cues && !add_cues(project, cues)) {
        return KR_ERROR_INPUT;
    }
    options.time = NAN;
    options.frames.count = options.shard.count = 0;
    kr_length length = project->shot ? project->shot->length : kr_film_length(project->film);
    kr_status status = kr_timeline_plan(&s->timeline, &options, length, &project->log);
    if (status != KR_OK || project->film ||
        s->timeline.film_frames <= project->timeline.film_frames) {
        return status;
    }
    return kr_playback_check(project->playback, kr_timeline_last_seconds(&s->timeline),
                             &project->log);
}

void kr_session_load(kr_session *session, const cJSON *trial) {
    cJSON *copy = cJSON_Duplicate(trial, true);
    kr_session_unload(session);
    session->trial = copy;
    session->diagnostics = kr_require_memory(cJSON_CreateArray());
    session->status = KR_ERROR_USAGE;
    kr_options *options = make_options(session);
    if (!options) {
        return;
    }
    session->status = kr_project_open(options, (kr_reporter){collect, session}, &session->project);
    kr_options_destroy(options);
    if (session->status == KR_OK) {
        session->status = prepare_project(session);
    }
}

static void set_size(kr_options *options, const char *name, int pixels) {
    char *text = kr_text_format("%d", pixels);
    kr_options_set(options, name, text, (kr_reporter){0});
    free(text);
}

kr_status kr_session_load_draft(kr_session *session, int width, int height, kr_project **project) {
    kr_options *options = make_options(session);
    kr_options_set(options, "preset", "draft", (kr_reporter){0});
    set_size(options, "width", width);
    set_size(options, "height", height);
    kr_status status = kr_project_open(options, (kr_reporter){collect, session}, project);
    kr_options_destroy(options);
    return status;
}

void kr_session_unload(kr_session *session) {
    for (int quality = 0; quality < KR_QUALITIES; quality++) {
        kr_renderer_destroy(session->renderers[quality]);
        kr_film_source_destroy(session->films[quality].source);
    }
    kr_project_destroy(session->films[KR_QUICK].project);
    if (session->tracer) {
        kr_tracer_destroy(session->tracer);
    }
    kr_timeline_release(&session->timeline);
    kr_project_destroy(session->project);
    cJSON_Delete(session->trial);
    cJSON_Delete(session->diagnostics);
    *session = (kr_session){.flags = session->flags, .monitor = session->monitor};
}

bool kr_session_files_have_changed(const kr_session *session) {
    if (!session->project) {
        return false;
    }
    const kr_inputs *inputs = kr_project_run(session->project, NULL).inputs;
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (kr_input_has_changed(inputs->files.items[i])) {
            return true;
        }
    }
    return false;
}

kr_run kr_session_run(kr_session *session, kr_project *project) {
    kr_run run = kr_project_run(project, session->monitor);
    run.timeline = &session->timeline;
    run.keeps_no_bake = true;
    return run;
}
