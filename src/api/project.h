// What is behind the public kr_project.
#ifndef KR_API_PROJECT_H
#define KR_API_PROJECT_H

#include "render/playback.h"

struct kr_project {
    kr_log log;
    kr_shot *shot;
    kr_playback *playback; // of the shot, by its own rig
    kr_timeline timeline;
};

// For a command on the project. `monitor` may be NULL if the command takes no time.
kr_run kr_project_run(kr_project *project, kr_monitor *monitor);

#endif
