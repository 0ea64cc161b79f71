// Counter-based random numbers: a value depends on its inputs alone, never on what ran before.
#ifndef KR_BASE_RANDOM_H
#define KR_BASE_RANDOM_H

#include <stdint.h>

// SplitMix64's mixing function.
static inline uint64_t kr_random_bits(uint64_t seed, uint64_t counter) {
    uint64_t bits = seed + (counter + 1) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

// In [0, 1).
static inline double kr_random_fraction(uint64_t seed, uint64_t counter) {
    return (double)(kr_random_bits(seed, counter) >> 11) * 0x1p-53;
}

#endif
