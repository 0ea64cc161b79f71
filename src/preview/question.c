// Checks a question's members, and passes it to its answer.
//
// A question is {"client": N, "about": WHAT, "trial": ..., and the members of a kr_query}. It holds
// all that its answer depends on, so pages need no state here, and several can be open.
#include "base/limits.h"
#include "format/json.h"
#include "preview/answers.h"

#include <string.h>

// NaN unless it is a number in that range.
static double number_within(const cJSON *item, double least, double most) {
    bool fits = cJSON_IsNumber(item) && item->valuedouble >= least && item->valuedouble <= most;
    return fits ? item->valuedouble : (double)NAN;
}

static kr_vec3 read_point(const cJSON *array) {
    kr_vec3 point;
    for (int i = 0; i < 3; i++) {
        point.at[i] =
            number_within(cJSON_GetArrayItem(array, i), -KR_MAX_SHOT_NUMBER, KR_MAX_SHOT_NUMBER);
    }
    return point;
}

static bool read_camera(const cJSON *json, kr_camera *camera) {
    kr_vec3 position = read_point(kr_json_member(json, "position"));
    kr_vec3 forward = kr_vec3_subtract(read_point(kr_json_member(json, "target")), position);
    double degrees = number_within(kr_json_member(json, "fov"), 1e-3, 179.9);
    double size = number_within(kr_json_member(json, "size"), 0, KR_MAX_SHOT_NUMBER);
    if (!isnormal(kr_vec3_length(forward)) || isnan(degrees) || isnan(size)) {
        return false;
    }
    *camera = kr_camera_make(position, forward, kr_vec3_make(0, 1, 0), kr_radians(degrees));
    camera->size = size;
    camera->focus = kr_vec3_length(forward);
    return true;
}

// The film may have become shorter since the page asked, so a later frame gives the last.
static bool read_query(const cJSON *json, const kr_timeline *timeline, kr_query *query) {
    double frame = number_within(kr_json_member(json, "frame"), 0, KR_MAX_FRAMES);
    if (isnan(frame)) {
        return false;
    }
    *query =
        (kr_query){.frame = (size_t)kr_min(frame, (double)timeline->film_frames - 1),
                   .quality = cJSON_IsTrue(kr_json_member(json, "sharp")) ? KR_SHARP : KR_QUICK,
                   .has_camera = cJSON_IsObject(kr_json_member(json, "camera")),
                   .name = cJSON_GetStringValue(kr_json_member(json, "name")),
                   .from = number_within(kr_json_member(json, "from"), 0, KR_MAX_SECONDS),
                   .to = number_within(kr_json_member(json, "to"), 0, KR_MAX_SECONDS),
                   .x = number_within(kr_json_member(json, "x"), 0, 1),
                   .y = number_within(kr_json_member(json, "y"), 0, 1)};
    query->seconds = kr_timeline_seconds(timeline, query->frame);
    return !query->has_camera || read_camera(kr_json_member(json, "camera"), &query->camera);
}

static kr_answer json_answer(cJSON *root) {
    char *text = kr_json_finish(root);
    return (kr_answer){KR_HTTP_OK, "application/json", {text, strlen(text)}};
}

static kr_answer answer_query(kr_session *session, const char *about, const kr_query *query) {
    bool is_shot = session->project->shot != NULL;
    if (strcmp(about, "frame") == 0) {
        return kr_answer_frame(session, query);
    }
    if (is_shot && strcmp(about, "values") == 0) {
        return json_answer(kr_answer_values(session, query));
    }
    if (is_shot && strcmp(about, "curves") == 0 && query->to > query->from) {
        return json_answer(kr_answer_curves(session, query));
    }
    if (is_shot && strcmp(about, "pick") == 0 && !isnan(query->x + query->y)) {
        return json_answer(kr_answer_pick(session, query));
    }
    return (kr_answer){.status = KR_HTTP_MALFORMED};
}

kr_answer kr_answer_question(kr_session *session, const cJSON *question, size_t revision) {
    const char *about = cJSON_GetStringValue(kr_json_member(question, "about"));
    if (!about) {
        return (kr_answer){.status = KR_HTTP_MALFORMED};
    }
    if (strcmp(about, "project") == 0) {
        cJSON *root = kr_answer_project(session);
        kr_json_add_count(root, "revision", revision);
        return json_answer(root);
    }
    if (session->status != KR_OK) {
        return (kr_answer){.status = KR_HTTP_FAULTY};
    }
    kr_query query;
    if (!read_query(question, &session->timeline, &query)) {
        return (kr_answer){.status = KR_HTTP_MALFORMED};
    }
    return answer_query(session, about, &query);
}
