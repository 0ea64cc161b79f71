#include "curve/path.h"

enum { STEPS_A_PIECE = 256 };

#define GLANCE 1e-5 // the share of the path over which its heading is taken

// Spacing the parameter by the root of the distance keeps the curve from overshooting where
// points are unevenly spaced. C. Yuksel, S. Schaefer and J. Keyser, "Parameterization and
// Applications of Catmull-Rom Curves", 2011.
static kr_cubics fit_curve(const kr_vec3 *points, size_t count) {
    KR_ARRAY(kr_key) keys = {0};
    KR_PUSH(keys, (kr_key){.at = {0, points[0]}});
    double longest = 0;
    for (size_t i = 1; i < count; i++) {
        longest = kr_max(longest, kr_vec3_distance(points[i - 1], points[i]));
    }
    for (size_t i = 1; i < count; i++) {
        kr_point last = KR_LAST(keys).at;
        double step = sqrt(kr_vec3_distance(last.value, points[i]) / longest);
        if (step > 1e-4) {
            KR_PUSH(keys, (kr_key){.at = {last.time + step, points[i]}});
        }
    }
    kr_point end = KR_LAST(keys).at;
    bool closed = keys.count > 3 && kr_vec3_distance(end.value, points[0]) == 0;
    kr_cubics curve =
        kr_cubics_build(keys.items, keys.count,
                        &(kr_curve_style){.type = KR_SPLINE_C2, .period = closed ? end.time : 0});
    free(keys.items);
    return curve;
}

kr_path kr_path_create(const kr_vec3 *points, size_t count) {
    kr_path path = {.curve = fit_curve(points, count)};
    KR_PUSH(path.parameters, 0);
    KR_PUSH(path.distances, 0);
    kr_vec3 last = points[0];
    for (size_t i = 0; i < path.curve.pieces.count; i++) {
        const kr_point *controls = path.curve.pieces.items[i].controls;
        for (int step = 1; step <= STEPS_A_PIECE; step++) {
            KR_PUSH(path.parameters,
                    kr_point_blend(controls[0], controls[3], (double)step / STEPS_A_PIECE).time);
            kr_vec3 next = kr_cubics_value(&path.curve, KR_LAST(path.parameters));
            KR_PUSH(path.distances, KR_LAST(path.distances) + kr_vec3_distance(last, next));
            last = next;
        }
    }
    return path;
}

void kr_path_release(kr_path *path) {
    kr_cubics_release(&path->curve);
    free(path->parameters.items);
    free(path->distances.items);
    *path = (kr_path){0};
}

kr_vec3 kr_path_position(const kr_path *path, double share) {
    const double *distances = path->distances.items;
    const double *parameters = path->parameters.items;
    double distance = kr_clamp(share, 0, 1) * KR_LAST(path->distances);
    size_t i = kr_find_interval(distances, path->distances.count - 1, distance);
    double fraction = kr_fraction_between(distances[i], distances[i + 1], distance);
    return kr_cubics_value(&path->curve,
                           parameters[i] + fraction * (parameters[i + 1] - parameters[i]));
}

kr_vec3 kr_path_heading(const kr_path *path, double share) {
    share = kr_clamp(share, 0, 1);
    return kr_vec3_unit(kr_vec3_subtract(kr_path_position(path, share + GLANCE),
                                         kr_path_position(path, share - GLANCE)));
}
