// Turns a curve into few straight pieces, by adaptive subdivision.
#ifndef KR_CURVE_FLATTEN_H
#define KR_CURVE_FLATTEN_H

#include "curve/cubics.h"

typedef KR_ARRAY(kr_point) kr_points;

// A flattened track, with its keys.
typedef struct {
    char *name;     // "Head.rotate"
    int components; // 1 or 3
    kr_points curve, keys;
} kr_series;

typedef struct {
    kr_vec3 (*value)(const void *context, double time);
    const void *context;
} kr_function;

// Adds points from `from` to `to`, halving until the curve strays at most `flatness` from each
// chord. It must be smooth in between, and may jump at `to`: the last point is from before that.
void kr_flatten(kr_function curve, double from, double to, double flatness, kr_points *points);

#endif
