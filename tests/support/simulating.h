// Simulates a project's particles and springs without rendering them.
#ifndef KR_SUPPORT_SIMULATING_H
#define KR_SUPPORT_SIMULATING_H

#include "api/project.h"

// Up to its last chosen frame.
static inline kr_status simulate_project(kr_project *project) {
    kr_monitor monitor = kr_monitor_make((kr_observer){0});
    kr_run run = kr_project_run(project, &monitor);
    return kr_playback_simulate(project->playback, kr_timeline_last_seconds(run.timeline), &run);
}

#endif
