// Interruptions. The work is asked to stop, and if it has not done so within a moment, or a second
// signal comes, a watchdog thread tidies up and ends the program.
#include "cli/cli.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { GRACE_NANOSECONDS = 600000000, NANOSECONDS = 1000000000 };

static atomic_int first_signal;
static sem_t arrivals;
static atomic_flag is_ending = ATOMIC_FLAG_INIT;
static last_words *report;
static void *report_context;

static void catch_signal(int number) {
    int none = 0;
    atomic_compare_exchange_strong(&first_signal, &none, number);
    sem_post(&arrivals);
}

int caught_signal(void) {
    return first_signal;
}

void claim_ending(void) {
    while (atomic_flag_test_and_set(&is_ending)) {
        pause(); // the watchdog is ending the program
    }
}

static void *watch(void *unused) {
    while (sem_wait(&arrivals) != 0) {
    }
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec += (due.tv_nsec + GRACE_NANOSECONDS) / NANOSECONDS;
    due.tv_nsec = (due.tv_nsec + GRACE_NANOSECONDS) % NANOSECONDS;
    while (sem_timedwait(&arrivals, &due) != 0 && errno == EINTR) {
    }
    alarm(1); // in case the report waits on a full pipe
    if (!atomic_flag_test_and_set(&is_ending)) {
        kr_abandon_outputs();
        report(report_context, KR_INTERRUPTED + first_signal);
        _Exit(KR_INTERRUPTED + first_signal);
    }
    return unused;
}

// Signals that the caller ignores, as nohup does, stay ignored. Without a watchdog the first
// signal still asks the work to stop, and the second ends the program.
void catch_interruptions(last_words *say, void *context) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    report = say;
    report_context = context;
    sem_init(&arrivals, 0, 0);
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = SA_RESTART};
    pthread_t watchdog;
    if (pthread_create(&watchdog, NULL, watch, NULL) == 0) {
        pthread_detach(watchdog);
    } else {
        action.sa_flags |= (int)SA_RESETHAND;
    }
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(numbers[i], &action, NULL);
        }
    }
}
