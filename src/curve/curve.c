#include "curve/curve.h"

#include "math/vector.h"

#include <string.h>

// Frames often fall exactly halfway between keys; rounding must not pick the side.
#define HALFWAY (0.5 - 1e-9)

#define SPLINE_NAMES "nearest", "linear", "catmull-rom", "bspline", "bezier", "monotone"

const char *const kr_spline_names[] = {SPLINE_NAMES, NULL};
const char *const kr_curve_type_names[] = {SPLINE_NAMES, "step", "c2", "subdivision", NULL};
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

size_t kr_find_interval(const double *numbers, size_t count, double wanted) {
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(numbers[middle] <= wanted ? &low : &high) = middle;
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

double kr_monotone_slope(double length_before, double before, double length_after, double after) {
    double first = 2 * length_after + length_before;
    double second = length_after + 2 * length_before;
    return before * after > 0 ? (first + second) / (first / before + second / after) : 0;
}

double kr_span_blend_monotone(const kr_span *span, const double values[KR_SPAN_KEYS]) {
    const double *h = span->lengths;
    double chord = (values[2] - values[1]) / h[1];
    double before = span->reflect_first ? chord : (values[1] - values[0]) / h[0];
    double after = span->reflect_last ? chord : (values[3] - values[2]) / h[2];
    double leaving = kr_monotone_slope(h[0], before, h[1], chord) - chord;
    double arriving = kr_monotone_slope(h[1], chord, h[2], after) - chord;
    double u = span->fractions[2][0];
    return values[1] + h[1] * u * (chord + (1 - u) * ((1 - u) * leaving - u * arriving));
}

static void choose_fractions(kr_spline spline, const double *times, double seconds, kr_span *span) {
    double u = kr_fraction_between(times[1], times[2], seconds);
    if (spline == KR_SPLINE_NEAREST) {
        u = u < HALFWAY ? 0 : 1;
    }
    span->is_monotone = spline == KR_SPLINE_MONOTONE;
    for (int i = 0; i < KR_SPAN_KEYS - 1; i++) {
        span->lengths[i] = times[i + 1] - times[i];
    }
    // These pick the segment's own two keys.
    double straight[3][3] = {{1, 1, 0}, {0, 1}, {u}};
    double de_boor[3][3] = {{(u + 2) / 3, (u + 1) / 3, u / 3}, {(u + 1) / 2, u / 2}, {u}};
    memcpy(span->fractions, spline == KR_SPLINE_BSPLINE ? de_boor : straight, sizeof straight);
    if (spline == KR_SPLINE_CATMULL_ROM) {
        // P. Barry and R. Goldman, "A Recursive Evaluation Algorithm for a Class of Catmull-Rom
        // Splines", 1988.
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 3 - round; i++) {
                span->fractions[round][i] =
                    kr_fraction_between(times[i], times[i + round + 1], seconds);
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
        size_t segments = curve->key_count - (curve->wrap == KR_WRAP_CLAMP);
        size_t segment = kr_find_interval(curve->times, segments, seconds);
        size_t cubic = segment - segment % 3;
        // Bézier control points that are left over are joined straight.
        if (curve->spline == KR_SPLINE_BEZIER && cubic + 3 <= segments) {
            gather_keys(curve, cubic + 1, &span, times);
            double u = kr_fraction_between(times[0], times[3], seconds);
            memcpy(span.fractions, (double[3][3]){{u, u, u}, {u, u}, {u}}, sizeof span.fractions);
        } else {
            gather_keys(curve, segment, &span, times);
            choose_fractions(curve->spline, times, seconds, &span);
        }
    }
    derive_weights(&span);
    return span;
}
