// Frame rates as exact ratios.
#ifndef KR_BASE_RATE_H
#define KR_BASE_RATE_H

#include <stddef.h>

typedef struct {
    int frames, seconds; // in lowest terms
} kr_rate;

static inline int kr_common_divisor(int a, int b) {
    return b == 0 ? a : kr_common_divisor(b, a % b);
}

// Computed from the number each time, so that no error piles up.
static inline double kr_rate_time_of(kr_rate rate, size_t frame) {
    return (double)frame * rate.seconds / rate.frames;
}

static inline double kr_rate_frames_in(kr_rate rate, double seconds) {
    return seconds * rate.frames / rate.seconds;
}

#endif
