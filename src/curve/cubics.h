// A value over time, as a chain of cubic Bézier pieces in time and value together. Every type of
// curve, every ease and every hold becomes one, so playing them is all the same.
#ifndef KR_CURVE_CUBICS_H
#define KR_CURVE_CUBICS_H

#include "base/array.h"
#include "curve/curve.h"
#include "math/vector.h"

typedef struct {
    double time;
    kr_vec3 value;
} kr_point;

typedef enum {
    KR_EASE_NONE, // the curve's type decides
    KR_EASE_CUBIC,
    KR_EASE_STEP
} kr_ease_kind;

// How a move runs that goes straight from one key to the next.
typedef struct {
    kr_ease_kind kind;
    double handles[2][2]; // shares of the time (0..1) and of the way, as in CSS's cubic-bezier
} kr_ease;

#define KR_EASE_LINEAR ((kr_ease){KR_EASE_CUBIC, {{1.0 / 3, 1.0 / 3}, {2.0 / 3, 2.0 / 3}}})

typedef struct {
    kr_point at;
    kr_ease ease; // of the move that arrives here
} kr_key;

enum { KR_LONGEST_MASK = 15, KR_SUBDIVISIONS = 6 };

typedef struct {
    kr_spline type;
    double period;                // 0 to hold the ends
    double tension;               // catmull-rom: 0 is the usual curve, and 1 stops at each key
    double mask[KR_LONGEST_MASK]; // subdivision: sums to 1
    size_t mask_length;
    bool keeps_points; // subdivision: only the new points are averaged
} kr_curve_style;

typedef struct {
    kr_point controls[4]; // time never runs backward along it
} kr_cubic;

typedef struct {
    KR_ARRAY(kr_cubic) pieces;
    double period;
} kr_cubics;

// There is at least one key. Their times never fall, and span no more than the period.
kr_cubics kr_cubics_build(const kr_key *keys, size_t count, const kr_curve_style *style);
void kr_cubics_release(kr_cubics *cubics);

// At a jump, the later value.
kr_vec3 kr_cubics_value(const kr_cubics *cubics, double time);

// The time within the lap that begins at `start`. A period of 0 leaves it alone.
double kr_time_in_lap(double time, double start, double period);

static inline kr_point kr_point_blend(kr_point a, kr_point b, double fraction) {
    return (kr_point){a.time + (b.time - a.time) * fraction,
                      kr_vec3_add_scaled(a.value, kr_vec3_subtract(b.value, a.value), fraction)};
}

#endif
