#include "format/json.h"
#include "report/report.h"

#include <cJSON.h>
#include <string.h>

static cJSON *add(cJSON *parent, const char *key, cJSON *item) {
    kr_require_memory(item);
    if (key) {
        cJSON_AddItemToObjectCS(parent, key, item);
    } else {
        cJSON_AddItemToArray(parent, item);
    }
    return item;
}

static void add_count(cJSON *object, const char *key, size_t count) {
    add(object, key, cJSON_CreateNumber((double)count));
}

// File names need not be UTF-8, but JSON must.
static void add_text(cJSON *object, const char *key, const char *text) {
    char *printable = text ? kr_text_printable(text, strlen(text)) : NULL;
    add(object, key, printable ? cJSON_CreateString(printable) : cJSON_CreateNull());
    free(printable);
}

static char *finish(cJSON *root) {
    char *text = kr_require_memory(cJSON_PrintUnformatted(root));
    cJSON_Delete(root);
    return text;
}

char *kr_report_summary_json(const kr_scene *scene, double seconds, size_t frame_count) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    cJSON *shapes = add(root, "shapes", cJSON_CreateObject());
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        add_count(shapes, kr_solid_plurals[kind], scene->counts.solids[kind]);
    }
    add_count(shapes, "triangles", scene->counts.triangles);
    add_count(root, "joints", kr_scene_joint_count(scene));
    add_count(root, "lights", scene->setting.lights.count);
    cJSON *clips = add(root, "clips", cJSON_CreateArray());
    for (size_t i = 0; i < scene->clips.count; i++) {
        const kr_clip *clip = &scene->clips.items[i];
        cJSON *entry = add(clips, NULL, cJSON_CreateObject());
        add_text(entry, "file", clip->place.source->path);
        add_count(entry, "joints", clip->track_count);
        add_count(entry, "keys", clip->key_count);
        add(entry, "duration", cJSON_CreateNumber(clip->duration));
    }
    add(root, "duration", cJSON_CreateNumber(seconds));
    add_count(root, "frames", frame_count);
    return finish(root);
}

char *kr_report_pose_json(const kr_scene *scene, const kr_affine *world, double seconds) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    add(root, "time", cJSON_CreateNumber(seconds));
    cJSON *joints = add(root, "joints", cJSON_CreateArray());
    for (size_t i = 0; i < scene->nodes.count; i++) {
        if (scene->nodes.items[i].kind != KR_NODE_JOINT) {
            continue;
        }
        cJSON *joint = add(joints, NULL, cJSON_CreateObject());
        add_text(joint, "name", scene->nodes.items[i].name);
        cJSON *rows = add(joint, "world", cJSON_CreateArray());
        for (int row = 0; row < 4; row++) {
            cJSON *numbers = add(rows, NULL, cJSON_CreateArray());
            for (int column = 0; column < 4; column++) {
                add(numbers, NULL, cJSON_CreateNumber(kr_affine_entry(&world[i], row, column)));
            }
        }
    }
    return finish(root);
}

char *kr_text_to_json(const char *text) {
    char *printable = kr_text_printable(text, strlen(text));
    char *quoted = kr_json_quote(printable);
    free(printable);
    return quoted;
}

static void add_location(cJSON *object, kr_location location) {
    add_text(object, "file", location.file);
    add_count(object, "line", location.line);
    add_count(object, "column", location.column);
}

char *kr_diagnostic_to_json(const kr_diagnostic *diagnostic) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    add_text(root, "severity", kr_severity_names[diagnostic->severity]);
    add_text(root, "code", kr_diagnostic_code(diagnostic));
    add_text(root, "message", diagnostic->message);
    add_location(root, diagnostic->location);
    add_text(root, "source", diagnostic->excerpt);
    cJSON *chain = add(root, "included_from", cJSON_CreateArray());
    for (size_t i = 0; i < diagnostic->include_depth; i++) {
        add_location(add(chain, NULL, cJSON_CreateObject()), diagnostic->included_from[i]);
    }
    return finish(root);
}
