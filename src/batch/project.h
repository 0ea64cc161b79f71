// What is behind the public kr_project.
#ifndef KR_BATCH_PROJECT_H
#define KR_BATCH_PROJECT_H

#include "batch/timeline.h"
#include "shot/shot.h"

struct kr_project {
    const kr_options *options;
    kr_log log;
    kr_scene scene;
    kr_rig rig;
    kr_shot shot;
    kr_timeline timeline;
};

static inline double kr_options_aspect(const kr_options *options) {
    return (double)options->draw.width / options->draw.height;
}

#endif
