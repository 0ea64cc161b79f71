// The preview's loop: it follows the files, and answers the page's questions one at a time.
#include "base/clock.h"
#include "format/json.h"
#include "preview/answers.h"
#include "preview/server.h"
#include "report/json_tree.h"

#include <keyrender/preview.h>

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

static bool is_same_trial(const cJSON *a, const cJSON *b) {
    if (!a) { // as it was loaded at the start
        return !kr_json_member(b, "options")->child && !*kr_json_member(b, "cues")->valuestring;
    }
    return cJSON_Compare(kr_json_member(a, "options"), kr_json_member(b, "options"), true) &&
           cJSON_Compare(kr_json_member(a, "cues"), kr_json_member(b, "cues"), true);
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
    const cJSON *trial = kr_json_member(question->json, "trial");
    if (!kr_trial_is_valid(trial)) {
        return (kr_answer){.status = KR_HTTP_MALFORMED};
    }
    if (question->is_stale) {
        return (kr_answer){.status = KR_HTTP_STALE};
    }
    if (!is_same_trial(session->trial, trial)) {
        load(p, trial);
    }
    // Only this thread changes the revision.
    return kr_answer_question(session, question->json, p->queue.revision);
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
