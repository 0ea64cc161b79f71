#include "curve/flatten.h"

enum { MOST_HALVINGS = 14, PROBES = 8 };

#define BEFORE_THE_JUMP 1e-8

static kr_point point_on(kr_function curve, double time) {
    return (kr_point){time, curve.value(curve.context, time)};
}

// The middle alone would not do: an S-curve crosses its chord there.
static bool is_flat(kr_function curve, kr_point a, kr_point b, double flatness) {
    for (int probe = 1; probe < PROBES; probe++) {
        kr_point chord = kr_point_blend(a, b, (double)probe / PROBES);
        if (kr_vec3_largest(kr_vec3_subtract(point_on(curve, chord.time).value, chord.value)) >
            flatness) {
            return false;
        }
    }
    return true;
}

static void halve(kr_function curve, kr_point a, kr_point b, double flatness, int halvings,
                  kr_points *points) {
    if (halvings == MOST_HALVINGS || is_flat(curve, a, b, flatness)) {
        KR_PUSH(*points, b);
        return;
    }
    kr_point middle = point_on(curve, (a.time + b.time) / 2);
    halve(curve, a, middle, flatness, halvings + 1, points);
    halve(curve, middle, b, flatness, halvings + 1, points);
}

void kr_flatten(kr_function curve, double from, double to, double flatness, kr_points *points) {
    kr_point start = point_on(curve, from);
    if (points->count == 0 || kr_vec3_distance(KR_LAST(*points).value, start.value) > 0) {
        KR_PUSH(*points, start);
    }
    kr_point end = point_on(curve, to);
    kr_vec3 before = point_on(curve, kr_max(from, to - BEFORE_THE_JUMP)).value;
    if (kr_vec3_distance(before, end.value) > flatness) {
        end.value = before;
    }
    if (to > from) {
        halve(curve, start, end, flatness, 0, points);
    }
}
