// What is behind the public kr_project.
#ifndef KR_BATCH_PROJECT_H
#define KR_BATCH_PROJECT_H

#include "batch/timeline.h"
#include "eval/evaluator.h"

struct kr_project {
    kr_options *options; // the shot file's, under those given
    bool shot_names_outputs;
    bool camera_depends_on_length;
    kr_log log;
    kr_script script;
    kr_scene scene;
    kr_rig rig;
    double cued_seconds;            // until the last action has ended
    const kr_source *replayed_cues; // saved from a live film; the scene owns it
    kr_bake bake;
    kr_evaluator shot;
    kr_timeline timeline;
};

// With default options, and no scene.
kr_project *kr_project_create_empty(kr_reporter reporter);

// False, with an error, if the path is one of the project's inputs.
bool kr_project_may_write(kr_project *project, const char *path);
// "out/NAME" and then `rest`, NAME being the input's stem. The caller frees it.
char *kr_project_default_output(const kr_project *project, const char *rest);
// The outputs given, or else just `*fallback`. Those in a shot file are for its film alone.
kr_text_list kr_project_outputs_or(const kr_project *project, char **fallback);
// Whole, and never over one of the project's inputs.
bool kr_project_write_file(kr_project *project, const char *path, const void *bytes, size_t size);

static inline double kr_options_aspect(const kr_options *options) {
    return (double)options->draw.width / options->draw.height;
}

#endif
