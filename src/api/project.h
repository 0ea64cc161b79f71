// What is behind the public kr_project.
#ifndef KR_API_PROJECT_H
#define KR_API_PROJECT_H

#include "film/film.h"
#include "render/playback.h"

struct kr_project {
    kr_log log;
    kr_shot *shot; // it holds one of these two
    kr_film *film;
    kr_playback *playback; // of the shot, by its own rig
    kr_timeline timeline;
    kr_sound_list sounds;
};

// As kr_project_load, but `*project` is set even on failure. Only its inputs can be used then.
kr_status kr_project_open(const kr_options *options, kr_reporter reporter, kr_project **project);

// For a command on the project. `monitor` may be NULL if the command takes no time.
kr_run kr_project_run(kr_project *project, kr_monitor *monitor);

#endif
