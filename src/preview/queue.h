// Passes the page's questions from the server's threads to the one thread that has the project.
#ifndef KR_PREVIEW_QUEUE_H
#define KR_PREVIEW_QUEUE_H

#include "base/file.h"
#include "report/json_tree.h"

#include <stdatomic.h>

// HTTP's status codes.
enum {
    KR_HTTP_OK = 200,
    KR_HTTP_MALFORMED = 400,
    KR_HTTP_FORBIDDEN = 403,
    KR_HTTP_NOT_FOUND = 404,
    KR_HTTP_STALE = 409, // a newer question, or a saved file, has overtaken it
    KR_HTTP_TOO_LARGE = 413,
    KR_HTTP_FAULTY = 422 // the project has errors
};

typedef struct {
    unsigned status;
    const char *type; // a media type; NULL if there is no body
    kr_bytes body;    // owned
} kr_answer;

typedef struct kr_question {
    const cJSON *json; // borrowed
    double client;     // tells one open page from another
    atomic_bool is_stale;
    bool is_answered;
    kr_answer answer;
    struct kr_question *next;
} kr_question;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    kr_question *first; // oldest first; it stays listed while it is being answered
    size_t revision;    // how often the files have changed
    bool is_closed;
} kr_question_queue;

void kr_question_queue_open(kr_question_queue *queue);
// Releases all who wait, and refuses new questions.
void kr_question_queue_close(kr_question_queue *queue);
// Once no thread uses it.
void kr_question_queue_release(kr_question_queue *queue);

// For the server's threads. The client's earlier questions become stale.
kr_answer kr_question_queue_ask(kr_question_queue *queue, const cJSON *json, double client);
// Waits until the revision is another than `known`, or for that many seconds, and returns it.
size_t kr_question_queue_await_revision(kr_question_queue *queue, size_t known, double seconds);

// For the project's thread. NULL if none comes in that time. Answer it before taking the next.
kr_question *kr_question_queue_take(kr_question_queue *queue, double seconds);
void kr_question_queue_answer(kr_question_queue *queue, kr_answer answer);
void kr_question_queue_note_change(kr_question_queue *queue);

#endif
