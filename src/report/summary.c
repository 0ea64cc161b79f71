#include "report/summary.h"

#include "report/json_tree.h"
#include "report/names.h"

static const char *const solid_plurals[KR_SOLID_KINDS] = {"spheres", "boxes", "cylinders", "cones",
                                                          "tori"};

// Morph targets are joints only by the way that they are animated.
static size_t count_joints(const kr_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        count += node->kind == KR_NODE_JOINT && !kr_node_morph(node);
    }
    return count;
}

// The names that --camera takes, ending with NULL. The caller frees just the list.
static const char **list_cameras(const kr_summary *summary) {
    const kr_subjects *subjects = &summary->script->subjects[KR_SUBJECT_CAMERA];
    const kr_scene *scene = summary->scene;
    const char **names = KR_NEW(const char *, subjects->count + scene->cameras.count + 1);
    size_t count = 0;
    for (size_t i = 0; i < subjects->count; i++) {
        const kr_subject *camera = &subjects->items[i];
        if (camera->place.source &&
            !kr_scene_find_camera(scene, camera->name)) { // flags make the others
            names[count++] = camera->name;
        }
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        const kr_mounted_camera *camera = &scene->cameras.items[i];
        names[count++] =
            camera->name && *camera->name ? camera->name : scene->nodes.items[camera->node].name;
    }
    return names;
}

static void append_shapes(kr_text *text, const kr_shape_counts *counts) {
    size_t total = counts->triangles;
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        total += counts->solids[kind];
    }
    kr_text_append(text, "shapes  %zu", total);
    const char *separator = " (";
    for (int kind = 0; kind <= KR_SOLID_KINDS; kind++) {
        size_t count = kind < KR_SOLID_KINDS ? counts->solids[kind] : counts->triangles;
        if (count > 0) {
            kr_text_append(text, "%s%s %zu", separator,
                           kind < KR_SOLID_KINDS ? solid_plurals[kind] : "triangles", count);
            separator = ", ";
        }
    }
    kr_text_append(text, "%s\n", total > 0 ? ")" : "");
}

static void append_clip(kr_text *text, const kr_clip *clip) {
    kr_text_append(text, "        ");
    kr_report_append_name(text, clip->place.source->path);
    if (clip->name) {
        kr_text_append(text, "#");
        kr_report_append_name(text, clip->name);
    }
    kr_text_append(text, ": %zu joint%s, %zu key%s, %g s\n", clip->track_count,
                   kr_plural(clip->track_count), clip->key_count, kr_plural(clip->key_count),
                   clip->duration);
}

// Frees the list. An empty one gives no line.
static void append_names(kr_text *text, const char *title, const char **names) {
    size_t count = 0;
    while (names[count]) {
        count++;
    }
    if (count > 0) {
        kr_text_append(text, "%-7s %zu\n", title, count);
    }
    for (size_t i = 0; i < count; i++) {
        kr_text_append(text, "        ");
        kr_report_append_name(text, names[i]);
        kr_text_append(text, "\n");
    }
    free(names);
}

char *kr_report_summary(const kr_summary *summary) {
    const kr_scene *scene = summary->scene;
    kr_text text = {0};
    append_shapes(&text, &scene->counts);
    kr_text_append(&text, "joints  %zu\nlights  %zu\nclips   %zu\n", count_joints(scene),
                   scene->setting.lights.count, scene->clips.count);
    for (size_t i = 0; i < scene->clips.count; i++) {
        append_clip(&text, &scene->clips.items[i]);
    }
    append_names(&text, "cameras", list_cameras(summary));
    append_names(&text, "morphs", kr_scene_list_morphs(scene));
    kr_text_append(&text, "length  %g s, %zu frame%s\n", summary->seconds, summary->frame_count,
                   kr_plural(summary->frame_count));
    return kr_text_take(&text);
}

static void add_clips(cJSON *root, const kr_scene *scene) {
    cJSON *clips = kr_json_add(root, "clips", cJSON_CreateArray());
    for (size_t i = 0; i < scene->clips.count; i++) {
        const kr_clip *clip = &scene->clips.items[i];
        cJSON *entry = kr_json_add(clips, NULL, cJSON_CreateObject());
        kr_json_add_text(entry, "file", clip->place.source->path);
        kr_json_add_count(entry, "joints", clip->track_count);
        kr_json_add_count(entry, "keys", clip->key_count);
        kr_json_add(entry, "duration", cJSON_CreateNumber(clip->duration));
        kr_json_add_text(entry, "name", clip->name);
    }
}

// Frees the list.
static void add_names(cJSON *root, const char *key, const char **names) {
    cJSON *array = kr_json_add(root, key, cJSON_CreateArray());
    for (size_t i = 0; names[i]; i++) {
        kr_json_add_text(array, NULL, names[i]);
    }
    free(names);
}

static void add_files(cJSON *root, const kr_inputs *inputs) {
    cJSON *array = kr_json_add(root, "files", cJSON_CreateArray());
    for (size_t i = 0; i < inputs->files.count; i++) {
        if (inputs->files.items[i]->exists) {
            kr_json_add_text(array, NULL, inputs->files.items[i]->path);
        }
    }
}

char *kr_report_summary_json(const kr_summary *summary) {
    const kr_scene *scene = summary->scene;
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    cJSON *shapes = kr_json_add(root, "shapes", cJSON_CreateObject());
    for (int kind = 0; kind < KR_SOLID_KINDS; kind++) {
        kr_json_add_count(shapes, solid_plurals[kind], scene->counts.solids[kind]);
    }
    kr_json_add_count(shapes, "triangles", scene->counts.triangles);
    kr_json_add_count(root, "joints", count_joints(scene));
    kr_json_add_count(root, "lights", scene->setting.lights.count);
    add_clips(root, scene);
    kr_json_add(root, "duration", cJSON_CreateNumber(summary->seconds));
    kr_json_add_count(root, "frames", summary->frame_count);
    add_names(root, "cameras", list_cameras(summary));
    add_names(root, "morphs", kr_scene_list_morphs(scene));
    add_files(root, summary->inputs);
    return kr_json_finish(root);
}
