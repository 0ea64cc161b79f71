#include "format/json.h"
#include "report/json_tree.h"
#include "report/report.h"

#include <string.h>

char *kr_report_pose_json(const kr_scene *scene, const kr_affine *world, double seconds) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    kr_json_add(root, "time", cJSON_CreateNumber(seconds));
    cJSON *joints = kr_json_add(root, "joints", cJSON_CreateArray());
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].kind != KR_NODE_JOINT) {
            continue;
        }
        cJSON *joint = kr_json_add(joints, NULL, cJSON_CreateObject());
        kr_json_add_text(joint, "name", scene->nodes.items[i].name);
        cJSON *rows = kr_json_add(joint, "world", cJSON_CreateArray());
        for (int row = 0; row < 4; row++) {
            cJSON *numbers = kr_json_add(rows, NULL, cJSON_CreateArray());
            for (int column = 0; column < 4; column++) {
                kr_json_add(numbers, NULL,
                            cJSON_CreateNumber(kr_affine_entry(&world[i], row, column)));
            }
        }
    }
    return kr_json_finish(root);
}

char *kr_text_to_json(const char *text) {
    char *printable = kr_text_printable(text, strlen(text));
    char *quoted = kr_json_quote(printable);
    free(printable);
    return quoted;
}

static void add_location(cJSON *object, kr_location location) {
    kr_json_add_text(object, "file", location.file);
    kr_json_add_count(object, "line", location.line);
    kr_json_add_count(object, "column", location.column);
}

char *kr_diagnostic_to_json(const kr_diagnostic *diagnostic) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    kr_json_add_text(root, "severity", kr_severity_names[diagnostic->severity]);
    kr_json_add_text(root, "code", kr_diagnostic_code(diagnostic));
    kr_json_add_text(root, "message", diagnostic->message);
    add_location(root, diagnostic->location);
    kr_json_add_text(root, "source", diagnostic->excerpt);
    cJSON *chain = kr_json_add(root, "included_from", cJSON_CreateArray());
    for (size_t i = 0; i < diagnostic->include_depth; i++) {
        add_location(kr_json_add(chain, NULL, cJSON_CreateObject()), diagnostic->included_from[i]);
    }
    return kr_json_finish(root);
}
