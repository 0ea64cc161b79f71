// Rotations as unit quaternions, and their logarithms.
#ifndef KR_MATH_QUATERNION_H
#define KR_MATH_QUATERNION_H

#include "math/affine.h"

typedef struct {
    double w;
    kr_vec3 v;
} kr_quat;

static inline double kr_quat_dot(kr_quat a, kr_quat b) {
    return a.w * b.w + kr_vec3_dot(a.v, b.v);
}

static inline kr_quat kr_quat_scale(kr_quat q, double factor) {
    return (kr_quat){q.w * factor, kr_vec3_scale(q.v, factor)};
}

// Of `q` and its negative, which are the same rotation, the one on the shorter arc from `near`.
static inline kr_quat kr_quat_align(kr_quat q, kr_quat near) {
    return kr_quat_scale(q, kr_quat_dot(q, near) < 0 ? -1 : 1);
}

// Zero becomes the identity.
kr_quat kr_quat_unit(kr_quat q);
kr_mat3 kr_quat_to_matrix(kr_quat q);
// The proper rotation nearest to any matrix, with w >= 0.
kr_quat kr_quat_nearest(kr_mat3 m);

// Axis times angle in radians; the angle is in 0..pi if w >= 0.
kr_vec3 kr_quat_log(kr_quat q);
kr_quat kr_quat_exp(kr_vec3 axis_times_angle);

// Along the great arc from `a` to `b`, signs as given. A fraction outside 0..1 extends the arc.
// K. Shoemake, "Animating Rotation with Quaternion Curves", 1985.
kr_quat kr_quat_slerp(kr_quat a, kr_quat b, double fraction);
// The angle of the shortest turn between two rotations, in 0..pi.
double kr_quat_angle_between(kr_quat a, kr_quat b);

#endif
