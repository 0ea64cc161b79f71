// Calls on an observer, any of whose callbacks may be NULL.
#ifndef KR_BATCH_OBSERVER_H
#define KR_BATCH_OBSERVER_H

#include "base/clock.h"
#include "batch/project.h"

static inline bool kr_observer_stops(kr_observer observer) {
    return observer.should_stop && observer.should_stop(observer.context);
}

// Reports this thread's CPU time since `*since`, unless `stage` is NULL, and resets it.
static inline void kr_observe_stage(kr_observer observer, const char *stage, double *since) {
    if (!observer.spent) {
        return;
    }
    double now = kr_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    if (stage) {
        observer.spent(stage, now - *since, observer.context);
    }
    *since = now;
}

#endif
