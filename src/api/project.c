// Loads a project, and hands it to the commands.
#include "api/project.h"

#include "commands/commands.h"
#include "film/commands.h"
#include "load/soundtrack.h"

kr_run kr_project_run(kr_project *project, kr_monitor *monitor) {
    const kr_film *film = project->film;
    return (kr_run){.options = film ? film->options : project->shot->options,
                    .inputs = film ? &film->inputs : &project->shot->inputs,
                    .timeline = &project->timeline,
                    .log = &project->log,
                    .monitor = monitor,
                    .sounds = &project->sounds};
}

static bool list_sounds(kr_project *project) {
    const kr_shot *shot = project->shot;
    double seconds = kr_film_seconds(shot->options, shot->length);
    project->sounds.film_length = seconds;
    if (shot->script.sounds.count == 0) { // finding the footsteps takes time
        return true;
    }
    kr_events events = {0};
    kr_timed_sounds timed = {0};
    bool listed = kr_shot_list_events(shot, seconds, &project->log, &events, &timed) &&
                  kr_soundtrack_make(&timed, seconds, &project->log, &project->sounds);
    free(events.items);
    free(timed.items);
    return listed;
}

static kr_status load_shot(kr_project *project, const kr_options *given) {
    kr_log *log = &project->log;
    kr_status status = kr_shot_load((kr_shot_request){.options = given}, log, &project->shot);
    const kr_shot *shot = project->shot;
    log->muted = &shot->options->muted_codes;
    if (status != KR_OK) {
        return status;
    }
    status = kr_timeline_plan(&project->timeline, shot->options, shot->length, log);
    if (status != KR_OK) {
        return status;
    }
    if (!list_sounds(project)) {
        return KR_ERROR_INPUT;
    }
    project->playback = kr_playback_create(shot, &shot->rig);
    return kr_playback_check(project->playback, kr_timeline_last_seconds(&project->timeline), log);
}

static kr_status load_film(kr_project *project, const kr_options *given) {
    kr_log *log = &project->log;
    kr_status status = kr_film_load(given, log, &project->film);
    const kr_film *film = project->film;
    log->muted = &film->options->muted_codes;
    if (status != KR_OK) {
        return status;
    }
    double seconds = kr_film_seconds(film->options, kr_film_length(film));
    if (!kr_soundtrack_make(&film->edit->sounds, seconds, log, &project->sounds)) {
        return KR_ERROR_INPUT;
    }
    return kr_timeline_plan(&project->timeline, film->options, kr_film_length(film), log);
}

kr_status kr_project_open(const kr_options *options, kr_reporter reporter, kr_project **project) {
    *project = KR_NEW(kr_project, 1);
    kr_log_open(&(*project)->log, reporter);
    bool is_film = options->shot_path && kr_is_sequence_file(options->shot_path);
    kr_status status = is_film ? load_film(*project, options) : load_shot(*project, options);
    kr_log_flush(&(*project)->log);
    return status;
}

kr_status kr_project_load(const kr_options *options, kr_reporter reporter, kr_project **project) {
    kr_status status = kr_project_open(options, reporter, project);
    if (status != KR_OK) {
        kr_project_destroy(*project);
        *project = NULL;
    }
    return status;
}

void kr_project_destroy(kr_project *project) {
    if (!project) {
        return;
    }
    kr_log_close(&project->log);
    kr_soundtrack_release(&project->sounds);
    kr_timeline_release(&project->timeline);
    kr_playback_destroy(project->playback);
    kr_shot_destroy(project->shot);
    kr_film_destroy(project->film);
    free(project);
}

kr_status kr_project_judge(kr_project *project) {
    kr_run run = kr_project_run(project, NULL);
    return kr_run_judge(&run);
}

static kr_run start(kr_project *project, kr_command command, kr_monitor *monitor) {
    kr_run run = kr_project_run(project, monitor);
    kr_options_review(run.options, command, run.log);
    return run;
}

// `check` takes the flags of every command, to check a file for any of them.
kr_status kr_project_review(kr_project *project) {
    kr_run run = start(project, KR_COMMANDS_THAT_LOAD, NULL);
    if (run.options->audio_path &&
        !kr_sound_check(run.options->audio_path, KR_NOWHERE, run.log, &(double){0})) {
        return KR_ERROR_INPUT;
    }
    return project->film ? kr_film_review(project->film, &run)
                         : kr_command_review(&run, project->playback);
}

kr_status kr_project_render(kr_project *project, kr_observer observer) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_RENDER, &monitor);
    return project->film ? kr_film_render(project->film, &run)
                         : kr_command_render(&run, project->playback);
}

static kr_status refuse_film(const kr_run *run, const char *command) {
    kr_log_error(run->log, "usage", KR_NOWHERE,
                 "%s takes one shot, not a sequence; give one of its entries", command);
    return KR_ERROR_USAGE;
}

kr_status kr_project_compare(kr_project *project, kr_observer observer, char **table) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_COMPARE, &monitor);
    *table = NULL;
    return project->film ? refuse_film(&run, "compare")
                         : kr_command_compare(&run, project->playback, table);
}

kr_status kr_project_plot(kr_project *project, kr_observer observer, size_t *points) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_CURVES, &monitor);
    *points = 0;
    return project->film ? refuse_film(&run, "curves")
                         : kr_command_curves(&run, project->shot, points);
}

kr_status kr_project_convert(kr_project *project, kr_observer observer) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_CONVERT, &monitor);
    return project->film ? refuse_film(&run, "convert")
                         : kr_command_convert(&run, project->playback);
}
