#include "curve/cubics.h"

// Frames often fall exactly on a jump; rounding must not pick the side.
#define AT_THE_JUMP 1e-9

void kr_cubics_release(kr_cubics *cubics) {
    free(cubics->pieces.items);
    *cubics = (kr_cubics){0};
}

double kr_time_in_lap(double time, double start, double period) {
    return period > 0 ? time - period * floor((time - start + AT_THE_JUMP) / period) : time;
}

static kr_point evaluate(const kr_cubic *piece, double u) {
    const kr_point *c = piece->controls;
    kr_point middle = kr_point_blend(c[1], c[2], u);
    return kr_point_blend(kr_point_blend(kr_point_blend(c[0], c[1], u), middle, u),
                          kr_point_blend(middle, kr_point_blend(c[2], c[3], u), u), u);
}

static kr_vec3 value_in(const kr_cubic *piece, double time) {
    double length = piece->controls[3].time - piece->controls[0].time;
    double u = length > 0 ? kr_clamp((time - piece->controls[0].time) / length, 0, 1) : 1;
    kr_point point = evaluate(piece, u);
    // In most pieces time runs evenly, so the first guess is right.
    bool inside = u > 0 && u < 1;
    for (double low = 0, high = 1;
         inside && fabs(point.time - time) > 1e-13 * (length + fabs(time)) && high - low > 1e-15;) {
        *(point.time < time ? &low : &high) = u;
        u = (low + high) / 2;
        point = evaluate(piece, u);
    }
    return point.value;
}

kr_vec3 kr_cubics_value(const kr_cubics *cubics, double time) {
    const kr_cubic *pieces = cubics->pieces.items;
    time = kr_time_in_lap(time, pieces[0].controls[0].time, cubics->period);
    if (time + AT_THE_JUMP < pieces[0].controls[0].time) {
        return pieces[0].controls[0].value;
    }
    size_t low = 0;
    for (size_t high = cubics->pieces.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(pieces[middle].controls[0].time <= time + AT_THE_JUMP ? &low : &high) = middle;
    }
    return value_in(&pieces[low], time);
}
