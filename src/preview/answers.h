// What the page can ask about a session's project.
#ifndef KR_PREVIEW_ANSWERS_H
#define KR_PREVIEW_ANSWERS_H

#include "preview/session.h"

// A question's members, checked.
typedef struct {
    size_t frame;
    double seconds; // of that frame
    kr_quality quality;
    bool has_camera; // in place of the shot's
    kr_camera camera;
    const char *name; // of a joint, a variable, a light or a material; may be NULL
    double from, to;  // seconds
    double x, y;      // in the picture, each from 0 to 1
} kr_query;

// The shot through the query's camera.
static inline kr_evaluator kr_query_evaluator(const kr_session *session, const kr_query *query) {
    kr_evaluator evaluator = session->project->playback->evaluator;
    if (query->has_camera) {
        kr_camera own = kr_evaluate_camera(&evaluator, query->seconds);
        evaluator.cameras.count = 0;
        evaluator.defaults.view = query->camera;
        evaluator.defaults.view.exposure = own.exposure;
        evaluator.defaults.view.aperture = own.aperture;
    }
    return evaluator;
}

// question.c. The session has loaded the question's trial. `revision` counts changes to its files.
kr_answer kr_answer_question(kr_session *session, const cJSON *question, size_t revision);

// frames.c. A PNG file.
kr_answer kr_answer_frame(kr_session *session, const kr_query *query);

// describe.c. The first also serves a project that has failed to load. The rest need a shot.
cJSON *kr_answer_project(kr_session *session);
// The camera, and the values that sliders can hold.
cJSON *kr_answer_values(kr_session *session, const kr_query *query);
cJSON *kr_answer_curves(kr_session *session, const kr_query *query);
cJSON *kr_json_from_vector(kr_vec3 vector);

// pick.c. What is under a point of the picture.
cJSON *kr_answer_pick(kr_session *session, const kr_query *query);

#endif
