// Loading shots in tests. Their JSON is written with ' for ", and without the version.
#ifndef KR_TESTS_SUPPORT_SHOTS_H
#define KR_TESTS_SUPPORT_SHOTS_H

#include "api/project.h"
#include "support/support.h"

static inline kr_project *load_shot(const char *scene, const char *members, const char *flags) {
    char *text = kr_text_format("{'version': 1, %s}", members);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    write_file("shot.json", "%s", text);
    write_file("scene.ray", "%s", scene);
    free(text);
    char *all = kr_text_format("shot=shot.json %s", flags);
    kr_options *options = parse_options("scene.ray", all);
    kr_project *project = NULL;
    if (kr_project_load(options, collect_messages(), &project) != KR_OK) {
        fail_msg("%s", said());
    }
    kr_options_destroy(options);
    free(all);
    return project;
}

#endif
