// Tells a kr_observer how work is going. Any thread may use it: it makes one call at a time.
#ifndef KR_BASE_MONITOR_H
#define KR_BASE_MONITOR_H

#include <keyrender/keyrender.h>

#include <pthread.h>

typedef struct {
    kr_observer observer;
    pthread_mutex_t lock;
} kr_monitor;

static inline kr_monitor kr_monitor_make(kr_observer observer) {
    return (kr_monitor){observer, PTHREAD_MUTEX_INITIALIZER};
}

bool kr_monitor_stops(kr_monitor *monitor);
void kr_monitor_progress(kr_monitor *monitor, size_t done, size_t count);
void kr_monitor_kept(kr_monitor *monitor, size_t frame);
void kr_monitor_wrote(kr_monitor *monitor, const char *path);

// Reports this thread's CPU time since `*since`, unless `stage` is NULL, and resets it.
void kr_monitor_spent(kr_monitor *monitor, const char *stage, double *since);

#endif
