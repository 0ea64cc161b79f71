// What a project says of itself.
#include "api/project.h"
#include "commands/commands.h"
#include "film/commands.h"
#include "film/happenings.h"

static char *describe_timeline(const kr_project *project, bool json) {
    kr_happenings all = project->film ? kr_film_happenings(project->film, &project->sounds)
                                      : kr_shot_happenings(project->shot, &project->sounds);
    char *text =
        (json ? kr_happenings_to_json : kr_happenings_to_text)(&all, project->timeline.rate);
    free(all.items);
    return text;
}

char *kr_project_describe(const kr_project *project, kr_description what) {
    if (what == KR_DESCRIBE_TIMELINE || what == KR_DESCRIBE_TIMELINE_JSON) {
        return describe_timeline(project, what == KR_DESCRIBE_TIMELINE_JSON);
    }
    kr_run run = kr_project_run((kr_project *)project, NULL); // describing logs nothing
    return project->film ? kr_film_describe(project->film, &run, what)
                         : kr_command_describe(&run, project->shot, what);
}

size_t kr_project_joint_count(const kr_project *project) {
    return project->shot ? kr_scene_joint_count(&project->shot->scene) : 0;
}

void kr_project_pose(const kr_project *project, double seconds, kr_joint_pose *joints) {
    if (!project->shot) {
        return;
    }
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

bool kr_project_is_sequence(const kr_project *project) {
    return project->film != NULL;
}

bool kr_project_streams_video(const kr_project *project) {
    return kr_options_stream_video(project->film ? project->film->options : project->shot->options);
}
