// Three-dimensional vectors of doubles, passed by value.
#ifndef KR_MATH_VECTOR_H
#define KR_MATH_VECTOR_H

#include <math.h>
#include <stdbool.h>

#define KR_PI 3.14159265358979323846

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} kr_vec3;

static inline double kr_degrees(double radians) {
    return radians * (180 / KR_PI);
}

static inline double kr_radians(double degrees) {
    return degrees * (KR_PI / 180);
}

// The same turn, the shorter way round: from -pi to pi.
static inline double kr_shortest_turn(double radians) {
    return remainder(radians, 2 * KR_PI);
}

// Unlike fmin and fmax these are one instruction; a NaN in `b` is passed over.
static inline double kr_min(double a, double b) {
    return b < a ? b : a;
}

static inline double kr_max(double a, double b) {
    return b > a ? b : a;
}

static inline double kr_clamp(double value, double low, double high) {
    return kr_min(high, kr_max(low, value));
}

// From 0 to 1 as `share` goes from 0 to 1, and level at both ends.
static inline double kr_smoothstep(double share) {
    share = kr_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

static inline kr_vec3 kr_vec3_make(double x, double y, double z) {
    return (kr_vec3){.at = {x, y, z}};
}

static inline kr_vec3 kr_vec3_splat(double value) {
    return kr_vec3_make(value, value, value);
}

static inline kr_vec3 kr_vec3_from_doubles(const double *values) {
    return kr_vec3_make(values[0], values[1], values[2]);
}

static inline kr_vec3 kr_vec3_from_floats(const float *values) {
    return kr_vec3_make(values[0], values[1], values[2]);
}

static inline void kr_vec3_to_floats(kr_vec3 v, float *values) {
    for (int i = 0; i < 3; i++) {
        values[i] = (float)v.at[i];
    }
}

static inline kr_vec3 kr_vec3_add(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_make(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline kr_vec3 kr_vec3_subtract(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_make(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline kr_vec3 kr_vec3_scale(kr_vec3 v, double factor) {
    return kr_vec3_make(v.x * factor, v.y * factor, v.z * factor);
}

static inline kr_vec3 kr_vec3_add_scaled(kr_vec3 a, kr_vec3 b, double factor) {
    return kr_vec3_add(a, kr_vec3_scale(b, factor));
}

static inline double kr_vec3_dot(kr_vec3 a, kr_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline kr_vec3 kr_vec3_cross(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_make(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double kr_vec3_length(kr_vec3 v) {
    return sqrt(kr_vec3_dot(v, v));
}

static inline double kr_vec3_distance(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_length(kr_vec3_subtract(a, b));
}

// The largest magnitude among the components.
static inline double kr_vec3_largest(kr_vec3 v) {
    return kr_max(fabs(v.x), kr_max(fabs(v.y), fabs(v.z)));
}

// Zero stays zero.
static inline kr_vec3 kr_vec3_unit(kr_vec3 v) {
    double length = kr_vec3_length(v);
    return length > 0 ? kr_vec3_scale(v, 1 / length) : kr_vec3_make(0, 0, 0);
}

// A unit vector at a right angle to the unit vector `v`, as near to +y as is well defined.
static inline kr_vec3 kr_vec3_upright(kr_vec3 v) {
    kr_vec3 hint = fabs(v.y) < 0.999 ? kr_vec3_make(0, 1, 0) : kr_vec3_make(0, 0, -1);
    return kr_vec3_unit(kr_vec3_add_scaled(hint, v, -kr_vec3_dot(hint, v)));
}

#endif
