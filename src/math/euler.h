// Euler angles about fixed axes. angles.at[i] is the i-th turn applied, in radians.
#ifndef KR_MATH_EULER_H
#define KR_MATH_EULER_H

#include "math/affine.h"

// The axes in the order applied: XYZ is Rz Ry Rx.
typedef enum {
    KR_EULER_XYZ,
    KR_EULER_XZY,
    KR_EULER_YXZ,
    KR_EULER_YZX,
    KR_EULER_ZXY,
    KR_EULER_ZYX
} kr_euler_order;

// Indexed by kr_euler_order; ends with NULL.
extern const char *const kr_euler_order_names[];

kr_mat3 kr_euler_to_matrix(kr_vec3 angles, kr_euler_order order);
// The middle angle is in -pi/2..pi/2, the others in -pi..pi.
kr_vec3 kr_euler_from_matrix(kr_mat3 rotation, kr_euler_order order);
// Between angles in the order applied and angles about x, y and z.
kr_vec3 kr_euler_by_axis(kr_vec3 angles, kr_euler_order order);
kr_vec3 kr_euler_by_turn(kr_vec3 by_axis, kr_euler_order order);
// Whether the first and last axes coincide, so that only their combined turn matters.
bool kr_euler_is_locked(kr_vec3 angles);
// Of all the angles that give the same rotation, those nearest to `reference`.
kr_vec3 kr_euler_align(kr_vec3 angles, kr_vec3 reference, kr_euler_order order);

#endif
