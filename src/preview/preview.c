// The preview's loop: it follows the files, and answers the page's questions one at a time.
//
// A question is {"client": N, "about": WHAT, "trial": ..., and the members of a kr_query}. It holds
// all that its answer depends on, so pages need no state here, and several can be open.
#include "base/clock.h"
#include "base/limits.h"
#include "preview/answers.h"
#include "preview/server.h"
#include "report/json_tree.h"

#include <keyrender/preview.h>

#include <string.h>

// Files are polled, which also works on network file systems and for folders that do not exist yet.
#define POLL_SECONDS 0.04

typedef struct {
    kr_observer observer;
    kr_monitor monitor;
    kr_question_queue queue;
    kr_session session;
    const kr_question *question; // that is being answered, or NULL
    double next_poll;
    bool files_have_changed;
} preview;

static bool is_interrupted(const preview *p) {
    return p->observer.should_stop && p->observer.should_stop(p->observer.context);
}

// With very many files it polls less often, so as to take at most a tenth of the time.
static bool poll_files(preview *p) {
    double start = kr_clock_seconds(CLOCK_MONOTONIC);
    if (!p->files_have_changed && start >= p->next_poll) {
        double spent = kr_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
        p->files_have_changed = kr_session_files_have_changed(&p->session);
        spent = kr_clock_seconds(CLOCK_THREAD_CPUTIME_ID) - spent;
        p->next_poll = start + kr_max(POLL_SECONDS / 2, 10 * spent);
    }
    return p->files_have_changed;
}

static bool should_drop_work(void *context) {
    preview *p = context;
    return (p->question && p->question->is_stale) || is_interrupted(p) || poll_files(p);
}

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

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
    kr_vec3 position = read_point(member(json, "position"));
    kr_vec3 forward = kr_vec3_subtract(read_point(member(json, "target")), position);
    double degrees = number_within(member(json, "fov"), 1e-3, 179.9);
    double size = number_within(member(json, "size"), 0, KR_MAX_SHOT_NUMBER);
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
    double frame = number_within(member(json, "frame"), 0, KR_MAX_FRAMES);
    if (isnan(frame)) {
        return false;
    }
    *query = (kr_query){.frame = (size_t)kr_min(frame, (double)timeline->film_frames - 1),
                        .quality = cJSON_IsTrue(member(json, "sharp")) ? KR_SHARP : KR_QUICK,
                        .has_camera = cJSON_IsObject(member(json, "camera")),
                        .name = cJSON_GetStringValue(member(json, "name")),
                        .from = number_within(member(json, "from"), 0, KR_MAX_SECONDS),
                        .to = number_within(member(json, "to"), 0, KR_MAX_SECONDS),
                        .x = number_within(member(json, "x"), 0, 1),
                        .y = number_within(member(json, "y"), 0, 1)};
    query->seconds = kr_timeline_seconds(timeline, query->frame);
    return !query->has_camera || read_camera(member(json, "camera"), &query->camera);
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

static bool is_same_trial(const cJSON *a, const cJSON *b) {
    if (!a) { // as it was loaded at the start
        return !member(b, "options")->child && !*member(b, "cues")->valuestring;
    }
    return cJSON_Compare(member(a, "options"), member(b, "options"), true) &&
           cJSON_Compare(member(a, "cues"), member(b, "cues"), true);
}

// Loading forgets what the files were like, so a change that is not yet announced must be first.
static void load(preview *p, const cJSON *trial) {
    if (p->files_have_changed || kr_session_files_have_changed(&p->session)) {
        kr_question_queue_note_change(&p->queue);
    }
    p->files_have_changed = false;
    kr_session_load(&p->session, trial);
}

static kr_answer answer(preview *p, const kr_question *question) {
    kr_session *session = &p->session;
    const cJSON *trial = member(question->json, "trial");
    const char *about = cJSON_GetStringValue(member(question->json, "about"));
    if (!about || !kr_trial_is_valid(trial)) {
        return (kr_answer){.status = KR_HTTP_MALFORMED};
    }
    if (question->is_stale) {
        return (kr_answer){.status = KR_HTTP_STALE};
    }
    if (!is_same_trial(session->trial, trial)) {
        load(p, trial);
    }
    if (strcmp(about, "project") == 0) {
        cJSON *root = kr_answer_project(session);
        kr_json_add_count(root, "revision", p->queue.revision); // only this thread changes it
        return json_answer(root);
    }
    if (session->status != KR_OK) {
        return (kr_answer){.status = KR_HTTP_FAULTY};
    }
    kr_query query;
    if (!read_query(question->json, &session->timeline, &query)) {
        return (kr_answer){.status = KR_HTTP_MALFORMED};
    }
    return answer_query(session, about, &query);
}

static void serve(preview *p) {
    kr_session_load(&p->session, NULL);
    while (!is_interrupted(p)) {
        p->question = kr_question_queue_take(&p->queue, POLL_SECONDS);
        if (poll_files(p)) {
            load(p, p->session.trial);
        }
        if (p->question) {
            kr_question_queue_answer(&p->queue, answer(p, p->question));
        }
    }
    kr_session_unload(&p->session);
}

static kr_server *start(const kr_options *options, kr_question_queue *queue, kr_log *log) {
    if (!options->scene_path && !options->shot_path) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "no scene is given; name one with --in FILE.ray, or in a --shot");
        return NULL;
    }
    if (kr_options_are_live(options)) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "preview takes its live cues from the page, not from --cues -");
        return NULL;
    }
    kr_options_review(options, KR_COMMAND_RENDER, log);
    return kr_server_start(options->port, queue, log);
}

kr_status kr_preview(const kr_options *options, kr_reporter reporter, kr_observer observer) {
    preview p = {.observer = observer};
    p.monitor = kr_monitor_make((kr_observer){.should_stop = should_drop_work, .context = &p});
    p.session = (kr_session){.flags = options, .monitor = &p.monitor};
    kr_question_queue_open(&p.queue);
    kr_log log;
    kr_log_open(&log, reporter);
    kr_server *server = start(options, &p.queue, &log);
    kr_log_close(&log);
    if (server) {
        char *address = kr_server_address(server);
        if (observer.wrote) {
            observer.wrote(address, observer.context);
        }
        free(address);
        serve(&p);
        kr_question_queue_close(&p.queue);
        kr_server_stop(server);
    }
    kr_question_queue_release(&p.queue);
    return server ? KR_INTERRUPTED : KR_ERROR_USAGE;
}
