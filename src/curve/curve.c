#include "curve/curve.h"

#include "math/vector.h"

#include <string.h>

// Frames often fall exactly halfway between keys; rounding must not pick the side.
#define HALFWAY (0.5 - 1e-9)

const char *const kr_spline_names[] = {"nearest", "linear", "catmull-rom", "bspline", NULL};
const char *const kr_wrap_names[] = {"loop", "clamp", NULL};

void kr_curve_space_evenly(double *times, size_t count, double duration, kr_wrap wrap) {
    size_t intervals = wrap == KR_WRAP_CLAMP && count > 1 ? count - 1 : count;
    for (size_t k = 0; k < count; k++) {
        times[k] = duration * (double)k / (double)intervals;
    }
}

static double wrap_time(const kr_curve *curve, double seconds) {
    double first = curve->times[0];
    if (curve->wrap == KR_WRAP_CLAMP) {
        return kr_clamp(seconds, first, curve->times[curve->key_count - 1]);
    }
    double phase = fmod(seconds - first, curve->period);
    return first + (phase < 0 ? phase + curve->period : phase);
}

// The last key at or before `seconds` that starts a segment.
static size_t find_segment(const kr_curve *curve, double seconds) {
    size_t low = 0;
    size_t high = curve->key_count - (curve->wrap == KR_WRAP_CLAMP);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(curve->times[middle] <= seconds ? &low : &high) = middle;
    }
    return low;
}

static void gather_keys(const kr_curve *curve, size_t start, kr_span *span, double *times) {
    size_t count = curve->key_count;
    for (size_t i = 0; i < KR_SPAN_KEYS; i++) {
        size_t one_lap_on = start + count + i - 1;
        size_t laps = one_lap_on / count;
        span->keys[i] = one_lap_on % count;
        times[i] = curve->times[span->keys[i]] + ((double)laps - 1) * curve->period;
    }
    span->reflect_first = curve->wrap == KR_WRAP_CLAMP && start == 0;
    span->reflect_last = curve->wrap == KR_WRAP_CLAMP && start + 2 == count;
    if (span->reflect_first) {
        span->keys[0] = span->keys[1];
        times[0] = 2 * times[1] - times[2];
    }
    if (span->reflect_last) {
        span->keys[3] = span->keys[2];
        times[3] = 2 * times[2] - times[1];
    }
}

static double fraction_between(double from, double to, double at) {
    return to > from ? (at - from) / (to - from) : 0;
}

static void choose_fractions(kr_spline spline, const double *times, double seconds, kr_span *span) {
    double u = fraction_between(times[1], times[2], seconds);
    if (spline == KR_SPLINE_NEAREST) {
        u = u < HALFWAY ? 0 : 1;
    }
    // These pick the segment's own two keys, which is all that the first two splines need.
    double straight[3][3] = {{1, 1, 0}, {0, 1}, {u}};
    double de_boor[3][3] = {{(u + 2) / 3, (u + 1) / 3, u / 3}, {(u + 1) / 2, u / 2}, {u}};
    memcpy(span->fractions, spline == KR_SPLINE_BSPLINE ? de_boor : straight, sizeof straight);
    if (spline == KR_SPLINE_CATMULL_ROM) { // by Barry and Goldman's pyramid
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 3 - round; i++) {
                span->fractions[round][i] =
                    fraction_between(times[i], times[i + round + 1], seconds);
            }
        }
    }
}

static void fold_reflection(double *stand_in, double *end, double *inner) {
    *end += 2 * *stand_in;
    *inner -= *stand_in;
    *stand_in = 0;
}

// Runs the rounds backwards, handing each blend's weight down to its two inputs.
static void derive_weights(kr_span *span) {
    double *weights = span->weights;
    weights[0] = 1;
    for (int round = 2; round >= 0; round--) {
        for (int i = 2 - round; i >= 0; i--) {
            weights[i + 1] += weights[i] * span->fractions[round][i];
            weights[i] *= 1 - span->fractions[round][i];
        }
    }
    if (span->reflect_first) {
        fold_reflection(&weights[0], &weights[1], &weights[2]);
    }
    if (span->reflect_last) {
        fold_reflection(&weights[3], &weights[2], &weights[1]);
    }
}

kr_span kr_curve_span(const kr_curve *curve, double seconds) {
    kr_span span = {0};
    if (curve->key_count > 1) {
        double times[KR_SPAN_KEYS];
        seconds = wrap_time(curve, seconds);
        gather_keys(curve, find_segment(curve, seconds), &span, times);
        choose_fractions(curve->spline, times, seconds, &span);
    }
    derive_weights(&span);
    return span;
}
