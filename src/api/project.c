#include "api/project.h"

#include "commands/commands.h"

kr_run kr_project_run(kr_project *project, kr_monitor *monitor) {
    return (kr_run){project->shot->options, &project->shot->inputs, &project->timeline,
                    &project->log, monitor};
}

static kr_status load(kr_project *project, const kr_options *given) {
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
    project->playback = kr_playback_create(shot, &shot->rig);
    return kr_playback_check(project->playback, kr_timeline_last_seconds(&project->timeline), log);
}

kr_status kr_project_load(const kr_options *options, kr_reporter reporter, kr_project **project) {
    *project = KR_NEW(kr_project, 1);
    kr_log_open(&(*project)->log, reporter);
    kr_status status = load(*project, options);
    kr_log_flush(&(*project)->log);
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
    kr_timeline_release(&project->timeline);
    kr_playback_destroy(project->playback);
    kr_shot_destroy(project->shot);
    free(project);
}

kr_status kr_project_judge(kr_project *project) {
    kr_run run = kr_project_run(project, NULL);
    return kr_run_judge(&run);
}

bool kr_project_streams_video(const kr_project *project) {
    return kr_options_stream_video(project->shot->options);
}

size_t kr_project_joint_count(const kr_project *project) {
    return kr_scene_joint_count(&project->shot->scene);
}

void kr_project_pose(const kr_project *project, double seconds, kr_joint_pose *joints) {
    const kr_scene *scene = &project->shot->scene;
    kr_affine *world = kr_rig_pose(&project->shot->rig, seconds);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].kind != KR_NODE_JOINT) {
            continue;
        }
        joints->name = scene->nodes.items[i].name;
        for (int entry = 0; entry < 16; entry++) {
            joints->world[entry / 4][entry % 4] = kr_affine_entry(&world[i], entry / 4, entry % 4);
        }
        joints++;
    }
    free(world);
}

char *kr_project_describe(const kr_project *project, kr_description what) {
    kr_run run = kr_project_run((kr_project *)project, NULL); // describing logs nothing
    return kr_command_describe(&run, project->shot, what);
}

static kr_run start(kr_project *project, kr_command command, kr_monitor *monitor) {
    kr_run run = kr_project_run(project, monitor);
    kr_options_review(run.options, command, run.log);
    return run;
}

// `check` takes the flags of every command, to check a file for any of them.
kr_status kr_project_review(kr_project *project) {
    kr_run run = start(project, KR_COMMANDS_THAT_LOAD, NULL);
    return kr_command_review(&run, project->playback);
}

kr_status kr_project_render(kr_project *project, kr_observer observer) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_RENDER, &monitor);
    return kr_command_render(&run, project->playback);
}

kr_status kr_project_compare(kr_project *project, kr_observer observer, char **table) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_COMPARE, &monitor);
    return kr_command_compare(&run, project->playback, table);
}

kr_status kr_project_plot(kr_project *project, kr_observer observer, size_t *points) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_CURVES, &monitor);
    return kr_command_curves(&run, project->shot, points);
}

kr_status kr_project_convert(kr_project *project, kr_observer observer) {
    kr_monitor monitor = kr_monitor_make(observer);
    kr_run run = start(project, KR_COMMAND_CONVERT, &monitor);
    return kr_command_convert(&run, project->playback);
}
