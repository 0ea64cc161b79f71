// Tells the page what a project holds, as JSON.
#include "anim/analysis/series.h"
#include "base/path.h"
#include "film/happenings.h"
#include "math/euler.h"
#include "math/quaternion.h"
#include "preview/answers.h"
#include "report/json_tree.h"

// The page lists no more of each kind than this. A click still finds any joint.
enum { MOST_NAMES = 2000, MOST_SLIDERS = 32, MOST_HAPPENINGS = 5000 };

cJSON *kr_json_from_vector(kr_vec3 vector) {
    return cJSON_CreateDoubleArray(vector.at, 3);
}

static void add_number(cJSON *object, const char *key, double number) {
    kr_json_add(object, key, cJSON_CreateNumber(number));
}

static void add_name(cJSON *list, size_t index, const char *name) {
    if (index < MOST_NAMES) {
        kr_json_add_text(list, NULL, name);
    }
}

static void add_choice(cJSON *choices, const char *option, const char *const *names, int chosen) {
    cJSON *choice = kr_json_add(choices, option, cJSON_CreateObject());
    kr_json_add_text(choice, "own", names[chosen]);
    cJSON *list = kr_json_add(choice, "names", cJSON_CreateArray());
    for (size_t i = 0; names[i]; i++) {
        add_name(list, i, names[i]);
    }
}

static void add_happenings(cJSON *root, const kr_project *project, kr_rate rate) {
    kr_happenings all = project->film ? kr_film_happenings(project->film, &project->sounds)
                                      : kr_shot_happenings(project->shot, &project->sounds);
    all.count = all.count < MOST_HAPPENINGS ? all.count : MOST_HAPPENINGS;
    char *json = kr_happenings_to_json(&all, rate);
    kr_json_add(root, "happenings", cJSON_CreateRaw(json));
    free(json);
    free(all.items);
}

static void add_names(cJSON *root, const kr_shot *shot) {
    size_t count = 0;
    uint32_t *joints = kr_scene_list_distinct_joints(&shot->scene, &count);
    cJSON *list = kr_json_add(root, "joints", cJSON_CreateArray());
    for (size_t i = 0; i < count; i++) {
        add_name(list, i, shot->scene.nodes.items[joints[i]].name);
    }
    free(joints);
    uint32_t mover = kr_scene_first_actor(&shot->scene);
    kr_json_add_text(root, "mover", mover ? shot->scene.nodes.items[mover].name : NULL);
    const kr_subjects *variables = &shot->script.subjects[KR_SUBJECT_VARIABLE];
    list = kr_json_add(root, "variables", cJSON_CreateArray());
    for (size_t i = 0; i < variables->count; i++) {
        add_name(list, i, variables->items[i].name);
    }
    const kr_cast *cast = &shot->script.cast;
    list = kr_json_add(root, "actors", cJSON_CreateArray());
    for (size_t i = 0; i < cast->actors.count; i++) {
        add_name(list, i, cast->actors.items[i].name);
    }
    list = kr_json_add(root, "actions", cJSON_CreateArray());
    for (size_t i = 0; i < cast->actions.count; i++) {
        add_name(list, i, cast->actions.items[i].name);
    }
}

cJSON *kr_answer_project(kr_session *session) {
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    const kr_options *flags = session->flags;
    kr_json_add_text(root, "name",
                     kr_path_name(flags->shot_path ? flags->shot_path : flags->scene_path));
    kr_json_add(root, "ok", cJSON_CreateBool(session->status == KR_OK));
    kr_json_add(root, "diagnostics", cJSON_Duplicate(session->diagnostics, true));
    if (session->status != KR_OK) {
        return root;
    }
    const kr_options *options = kr_project_run(session->project, NULL).options;
    kr_json_add(root, "sequence", cJSON_CreateBool(session->project->film != NULL));
    kr_json_add_count(root, "frames", session->timeline.film_frames);
    add_number(root, "rate", kr_rate_frames_in(options->rate, 1));
    add_number(root, "start", isnan(flags->time) ? 0 : flags->time);
    add_number(root, "width", options->draw.width);
    add_number(root, "height", options->draw.height);
    cJSON *choices = kr_json_add(root, "choices", cJSON_CreateObject());
    add_choice(choices, "renderer", kr_backend_names, options->renderer);
    add_choice(choices, "factor", kr_factor_names, (int)options->motion.factor);
    add_choice(choices, "spline", kr_spline_names, (int)options->motion.spline);
    add_happenings(root, session->project, options->rate);
    if (session->project->shot) {
        add_names(root, session->project->shot);
    }
    return root;
}

// Something that the option "set" can hold, with the range that its slider should have.
typedef struct {
    kr_subject_kind kind;
    kr_property property;
    const char *name;
    kr_vec3 value;
    int components;
    double least, most;
} slider;

static void add_slider(cJSON *list, slider s) {
    cJSON *item = kr_json_add(list, NULL, cJSON_CreateObject());
    kr_json_add_text(item, "kind", kr_subject_plurals[s.kind]);
    kr_json_add_text(item, "name", s.name);
    kr_json_add_text(item, "property", kr_property_name(s.property));
    kr_json_add(item, "value", cJSON_CreateDoubleArray(s.value.at, s.components));
    add_number(item, "least", s.least);
    add_number(item, "most", s.most);
}

// One without a range gets a slider from 0, or from its value, to twice that.
static void add_variables(cJSON *list, const kr_rig *rig, double seconds) {
    const kr_subjects *variables = &rig->script->subjects[KR_SUBJECT_VARIABLE];
    for (size_t i = 0; i < variables->count && i < MOST_SLIDERS; i++) {
        const kr_subject *own = &variables->items[i];
        double value = kr_player_variable(&rig->player, own, seconds);
        slider s = {KR_SUBJECT_VARIABLE, KR_VALUE,          own->name, kr_vec3_splat(value), 1,
                    own->variable.least, own->variable.most};
        if (!(s.most - s.least < 1e9)) {
            s.least = kr_max(s.least, kr_min(0, 2 * value));
            s.most = kr_min(s.most, kr_max(1, 2 * value));
        }
        add_slider(list, s);
    }
}

// The values are those of the shot file's tracks, which play on top of the joint's keys.
static void add_joint(cJSON *list, const kr_rig *rig, const kr_query *query, double reach) {
    uint32_t node = query->name ? kr_scene_find_joint(rig->scene, query->name) : 0;
    if (node == 0) {
        return;
    }
    const kr_subjects *joints = &rig->script->subjects[KR_SUBJECT_JOINT];
    int32_t found = kr_subjects_find(joints, query->name);
    const kr_subject *own = found == KR_NONE ? &(kr_subject){0} : &joints->items[found];
    slider sliders[] = {
        {.property = KR_ROTATE, .components = 3, .least = -180, .most = 180},
        {.property = KR_TRANSLATE, .components = 3, .least = -reach, .most = reach},
        {.property = KR_SCALE, .value = kr_vec3_splat(1), .components = 3, .least = 0.1, .most = 3},
        {.property = KR_MORPH_WEIGHT, .components = 1, .most = 1}};
    bool is_morph = kr_node_morph(&rig->scene->nodes.items[node]) != NULL;
    for (size_t i = is_morph ? 3 : 0; i < (is_morph ? 4 : 3); i++) {
        slider s = sliders[i];
        s.kind = KR_SUBJECT_JOINT;
        s.name = query->name;
        s.value = kr_player_property(&rig->player, own, s.property, query->seconds, s.value);
        int32_t channel = kr_subject_find_channel(rig->script, own, s.property);
        if (channel != KR_NONE &&
            kr_channel_shape(&rig->script->channels.items[channel]) == KR_ONE_NUMBER) {
            s.components = 1;
        }
        add_slider(list, s);
    }
}

// A shot's name for a light, or else its number. The caller frees it.
static char *name_light(const kr_script *script, size_t index, const kr_subject **subject) {
    *subject = NULL;
    for (size_t i = 0; i < script->keyed_lights.count; i++) {
        if (script->keyed_lights.items[i].index == index) {
            *subject =
                &script->subjects[KR_SUBJECT_LIGHT].items[script->keyed_lights.items[i].subject];
            return kr_text_format("%s", (*subject)->name);
        }
    }
    return kr_text_format("%zu", index);
}

static void add_lights(cJSON *list, const kr_rig *rig, const kr_snapshot *snapshot, double seconds,
                       double reach) {
    for (size_t i = 0; i < snapshot->light_count && i < MOST_SLIDERS; i++) {
        const kr_light *light = &snapshot->lights[i];
        const kr_subject *own = NULL;
        char *name = name_light(rig->script, i, &own);
        add_slider(list, (slider){KR_SUBJECT_LIGHT, KR_COLOUR, name, light->diffuse, 3, 0, 2});
        slider where = {KR_SUBJECT_LIGHT, KR_POSITION, name, light->position, 3,
                        -4 * reach,       4 * reach};
        if (light->kind == KR_LIGHT_DIRECTIONAL) {
            where = (slider){KR_SUBJECT_LIGHT, KR_DIRECTION, name, light->direction, 3, -1, 1};
        }
        if (own) { // a light on a joint is keyed in the joint's space
            where.value =
                kr_player_property(&rig->player, own, where.property, seconds, where.value);
        }
        add_slider(list, where);
        free(name);
    }
}

cJSON *kr_answer_values(kr_session *session, const kr_query *query) {
    const kr_evaluator *evaluator = &session->project->shot->evaluator;
    kr_snapshot snapshot = kr_evaluate(evaluator, query->seconds);
    const kr_camera *view = &snapshot.camera;
    double distance = view->focus > 0
                          ? view->focus
                          : kr_vec3_distance(view->position, evaluator->defaults.centre);
    distance = distance > 0 ? distance : 1;
    cJSON *root = kr_require_memory(cJSON_CreateObject());
    cJSON *camera = kr_json_add(root, "camera", cJSON_CreateObject());
    kr_json_add(camera, "position", kr_json_from_vector(view->position));
    kr_json_add(camera, "target",
                kr_json_from_vector(kr_vec3_add_scaled(view->position, view->forward, distance)));
    add_number(camera, "fov", kr_degrees(view->field_of_view));
    add_number(camera, "size", view->size);
    cJSON *sliders = kr_json_add(root, "sliders", cJSON_CreateArray());
    double reach = pow(2, round(log2(distance))) / 2;
    add_joint(sliders, evaluator->rig, query, reach);
    add_variables(sliders, evaluator->rig, query->seconds);
    add_lights(sliders, evaluator->rig, &snapshot, query->seconds, reach);
    kr_snapshot_release(&snapshot);
    return root;
}

// Each as [time, x] or [time, x, y, z]. A page cannot show very many, so they are thinned.
static cJSON *list_points(const kr_points *points, int components) {
    enum { MOST_POINTS = 4000 };
    cJSON *list = kr_require_memory(cJSON_CreateArray());
    for (size_t i = 0; i < points->count; i += 1 + points->count / MOST_POINTS) {
        kr_point p = points->items[i];
        double numbers[] = {p.time, p.value.x, p.value.y, p.value.z};
        kr_json_add(list, NULL, cJSON_CreateDoubleArray(numbers, 1 + components));
    }
    return list;
}

// The joint's key with its constraints applied.
static kr_affine pose_in_socket(const kr_rig *rig, uint32_t node, double seconds) {
    const kr_node *joint = &rig->scene->nodes.items[node];
    kr_affine world[2];
    kr_rig_pose_nodes(rig, (uint32_t[]){joint->parent, node}, 2, seconds, world);
    kr_affine socket = kr_affine_compose(world[0], joint->offset);
    if (kr_mat3_is_singular(socket.linear)) {
        return kr_rig_sample(rig, node, seconds);
    }
    return kr_affine_compose(kr_affine_inverse(socket), world[1]);
}

// For a joint that actions or constraints move: its pose at even times, with no keys.
static void sample_joint(const kr_rig *rig, const kr_query *query, kr_series_list *all) {
    enum { STEPS = 600 };
    uint32_t node = query->name ? kr_scene_find_joint(rig->scene, query->name) : 0;
    if (node == 0) {
        return;
    }
    kr_series turn = {kr_text_format("%s.rotate", query->name), .components = 3};
    kr_series move = {kr_text_format("%s.translate", query->name), .components = 3};
    kr_vec3 angles = kr_vec3_splat(0);
    for (int i = 0; i <= STEPS; i++) {
        double seconds = query->from + (query->to - query->from) * i / STEPS;
        kr_affine key = pose_in_socket(rig, node, seconds);
        kr_mat3 rotation = kr_quat_to_matrix(kr_quat_nearest(key.linear));
        angles = kr_euler_align(kr_euler_from_matrix(rotation, KR_EULER_XYZ), angles, KR_EULER_XYZ);
        KR_PUSH(turn.curve, (kr_point){seconds, kr_vec3_scale(angles, kr_degrees(1))});
        KR_PUSH(move.curve, (kr_point){seconds, key.translation});
    }
    KR_PUSH(*all, turn);
    KR_PUSH(*all, move);
}

// What has no track is no fault here, and gives an empty list.
cJSON *kr_answer_curves(kr_session *session, const kr_query *query) {
    kr_log unheard;
    kr_log_open(&unheard, (kr_reporter){0});
    kr_series_list all = {0};
    kr_series_collect(&session->project->shot->rig, query->name,
                      (kr_series_range){query->from, query->to, NAN}, &unheard, &all);
    kr_log_close(&unheard);
    if (all.count == 0) {
        sample_joint(&session->project->shot->rig, query, &all);
    }
    cJSON *list = kr_require_memory(cJSON_CreateArray());
    for (size_t i = 0; i < all.count; i++) {
        const kr_series *series = &all.items[i];
        cJSON *item = kr_json_add(list, NULL, cJSON_CreateObject());
        kr_json_add_text(item, "name", series->name);
        kr_json_add(item, "curve", list_points(&series->curve, series->components));
        kr_json_add(item, "keys", list_points(&series->keys, series->components));
    }
    kr_series_list_release(&all);
    return list;
}
