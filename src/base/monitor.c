#include "base/monitor.h"

#include "base/clock.h"

// Calls the observer's function of that name, if it has one.
#define NOTIFY(monitor, name, ...)                                                                 \
    do {                                                                                           \
        if ((monitor)->observer.name) {                                                            \
            pthread_mutex_lock(&(monitor)->lock);                                                  \
            (monitor)->observer.name(__VA_ARGS__, (monitor)->observer.context);                    \
            pthread_mutex_unlock(&(monitor)->lock);                                                \
        }                                                                                          \
    } while (0)

bool kr_monitor_stops(kr_monitor *monitor) {
    if (!monitor->observer.should_stop) {
        return false;
    }
    pthread_mutex_lock(&monitor->lock);
    bool stops = monitor->observer.should_stop(monitor->observer.context);
    pthread_mutex_unlock(&monitor->lock);
    return stops;
}

void kr_monitor_progress(kr_monitor *monitor, size_t done, size_t count) {
    NOTIFY(monitor, progress, done, count);
}

void kr_monitor_kept(kr_monitor *monitor, size_t frame) {
    NOTIFY(monitor, kept, frame);
}

void kr_monitor_wrote(kr_monitor *monitor, const char *path) {
    NOTIFY(monitor, wrote, path);
}

void kr_monitor_spent(kr_monitor *monitor, const char *stage, double *since) {
    if (!monitor->observer.spent) {
        return;
    }
    double now = kr_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
    if (stage) {
        NOTIFY(monitor, spent, stage, now - *since);
    }
    *since = now;
}
