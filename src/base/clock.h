// The system's clocks, in seconds.
#ifndef KR_BASE_CLOCK_H
#define KR_BASE_CLOCK_H

#include <time.h>

static inline double kr_clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
