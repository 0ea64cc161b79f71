#include "preview/queue.h"

#include "base/clock.h"

#include <math.h>

void kr_question_queue_open(kr_question_queue *queue) {
    *queue = (kr_question_queue){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&queue->changed, &attributes);
    pthread_condattr_destroy(&attributes);
}

void kr_question_queue_close(kr_question_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->is_closed = true;
    queue->first = NULL;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void kr_question_queue_release(kr_question_queue *queue) {
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
}

// False once the monotonic clock has passed `due`.
static bool wait_until(kr_question_queue *queue, double due) {
    struct timespec time = {(time_t)due, (long)((due - floor(due)) * 1e9)};
    return pthread_cond_timedwait(&queue->changed, &queue->lock, &time) == 0;
}

kr_answer kr_question_queue_ask(kr_question_queue *queue, const cJSON *json, double client) {
    kr_question question = {json, client, .answer = {.status = KR_HTTP_STALE}};
    pthread_mutex_lock(&queue->lock);
    kr_question **end = &queue->first;
    for (; *end; end = &(*end)->next) {
        if ((*end)->client == client) {
            (*end)->is_stale = true;
        }
    }
    *end = queue->is_closed ? NULL : &question;
    pthread_cond_broadcast(&queue->changed);
    while (!question.is_answered && !queue->is_closed) {
        pthread_cond_wait(&queue->changed, &queue->lock);
    }
    pthread_mutex_unlock(&queue->lock);
    return question.answer; // NOLINT(clang-analyzer-core.StackAddressEscape): it is unlisted by now
}

size_t kr_question_queue_await_revision(kr_question_queue *queue, size_t known, double seconds) {
    double due = kr_clock_seconds(CLOCK_MONOTONIC) + seconds;
    pthread_mutex_lock(&queue->lock);
    while (queue->revision == known && !queue->is_closed && wait_until(queue, due)) {
    }
    size_t revision = queue->revision;
    pthread_mutex_unlock(&queue->lock);
    return revision;
}

kr_question *kr_question_queue_take(kr_question_queue *queue, double seconds) {
    double due = kr_clock_seconds(CLOCK_MONOTONIC) + seconds;
    pthread_mutex_lock(&queue->lock);
    while (!queue->first && wait_until(queue, due)) {
    }
    kr_question *question = queue->first;
    pthread_mutex_unlock(&queue->lock);
    return question;
}

void kr_question_queue_answer(kr_question_queue *queue, kr_answer answer) {
    pthread_mutex_lock(&queue->lock);
    kr_question *question = queue->first;
    queue->first = question->next;
    question->answer = answer;
    question->is_answered = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void kr_question_queue_note_change(kr_question_queue *queue) {
    pthread_mutex_lock(&queue->lock);
    queue->revision++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}
