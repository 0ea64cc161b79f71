// What `check` says of a scene. The caller frees the text.
#ifndef KR_REPORT_SUMMARY_H
#define KR_REPORT_SUMMARY_H

#include "base/inputs.h"
#include "scene/scene.h"
#include "shot/script.h"

typedef struct {
    const kr_scene *scene;
    const kr_script *script;
    const kr_inputs *inputs;
    double seconds;
    size_t frame_count; // that a render would have
} kr_summary;

char *kr_report_summary(const kr_summary *summary);
char *kr_report_summary_json(const kr_summary *summary);

#endif
