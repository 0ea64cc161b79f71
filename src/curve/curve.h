// From a time to the keys that matter then, and how to blend them. Knows nothing of the values.
#ifndef KR_CURVE_CURVE_H
#define KR_CURVE_CURVE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    KR_SPLINE_NEAREST,
    KR_SPLINE_LINEAR,
    KR_SPLINE_CATMULL_ROM,
    KR_SPLINE_BSPLINE,
    KR_SPLINE_BEZIER,
    KR_SPLINE_MONOTONE,
    // These are for a shot's tracks alone; see cubics.h.
    KR_SPLINE_STEP,
    KR_SPLINE_C2,
    KR_SPLINE_SUBDIVISION
} kr_spline;

typedef enum { KR_WRAP_LOOP, KR_WRAP_CLAMP } kr_wrap;

// Indexed by the enums; they end with NULL.
extern const char *const kr_spline_names[]; // without a shot's own
extern const char *const kr_curve_type_names[];
extern const char *const kr_wrap_names[];

typedef struct {
    const double *times; // seconds, rising; borrowed
    size_t key_count;    // at least 1
    double period;       // under loop, the first key comes again this long after itself
    kr_spline spline;
    kr_wrap wrap;
} kr_curve;

// A segment's keys: the one before it, its start, its end, and the one after it. Under `bezier`,
// the four control points.
enum { KR_SPAN_KEYS = 4 };

typedef struct {
    size_t keys[KR_SPAN_KEYS];
    double weights[KR_SPAN_KEYS]; // sum to 1

    // The same blend for values that cannot be summed, as rounds of pairwise blends: in each
    // round, value i becomes the blend of values i and i + 1 by fractions[round][i].
    double fractions[KR_SPAN_KEYS - 1][KR_SPAN_KEYS - 1];
    // Past a clamped end there is no key. Its stand-in is the inner neighbour, reflected through
    // the end key. `weights` has that folded in; users of `fractions` must make it.
    bool reflect_first, reflect_last;

    // A monotone curve's weights depend on the values, so only kr_span_blend serves.
    bool is_monotone;
    double lengths[KR_SPAN_KEYS - 1]; // of the three segments
} kr_span;

double kr_span_blend_monotone(const kr_span *span, const double values[KR_SPAN_KEYS]);

static inline double kr_span_blend(const kr_span *span, const double values[KR_SPAN_KEYS]) {
    const double *w = span->weights;
    return span->is_monotone
               ? kr_span_blend_monotone(span, values)
               : w[0] * values[0] + w[1] * values[1] + w[2] * values[2] + w[3] * values[3];
}

// The slope at a key between two chords, with which a cubic never overshoots. F. Fritsch and
// J. Butland, "A Method for Constructing Local Monotone Piecewise Cubic Interpolants", 1984.
double kr_monotone_slope(double length_before, double before, double length_after, double after);

// The last of `count` rising numbers that is at most `wanted`, or else 0.
size_t kr_find_interval(const double *numbers, size_t count, double wanted);

static inline double kr_fraction_between(double from, double to, double at) {
    return to > from ? (at - from) / (to - from) : 0;
}

kr_span kr_curve_span(const kr_curve *curve, double seconds);

// Spreads keys evenly: over `count` intervals for a loop, and from end to end when clamped.
void kr_curve_space_evenly(double *times, size_t count, double duration, kr_wrap wrap);

#endif
