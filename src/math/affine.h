// 3x3 matrices and affine maps. They act on column vectors.
#ifndef KR_MATH_AFFINE_H
#define KR_MATH_AFFINE_H

#include "math/vector.h"

typedef struct {
    double at[3][3]; // [row][column]
} kr_mat3;

typedef struct {
    kr_mat3 linear;
    kr_vec3 translation;
} kr_affine;

static inline kr_mat3 kr_mat3_diagonal(double x, double y, double z) {
    return (kr_mat3){{{x, 0, 0}, {0, y, 0}, {0, 0, z}}};
}

static inline kr_mat3 kr_mat3_identity(void) {
    return kr_mat3_diagonal(1, 1, 1);
}

static inline kr_vec3 kr_mat3_row(const kr_mat3 *m, int row) {
    return kr_vec3_from_doubles(m->at[row]);
}

static inline kr_vec3 kr_mat3_apply(const kr_mat3 *m, kr_vec3 v) {
    return kr_vec3_make(kr_vec3_dot(kr_mat3_row(m, 0), v), kr_vec3_dot(kr_mat3_row(m, 1), v),
                        kr_vec3_dot(kr_mat3_row(m, 2), v));
}

// A rotation that takes +y to the unit vector `y`, and keeps +z as near as is well defined.
static inline kr_mat3 kr_mat3_along(kr_vec3 y) {
    kr_vec3 hint = fabs(y.z) < 0.999 ? kr_vec3_make(0, 0, 1) : kr_vec3_make(0, -y.z, 0);
    kr_vec3 x = kr_vec3_unit(kr_vec3_cross(y, hint));
    kr_vec3 z = kr_vec3_cross(x, y);
    return (kr_mat3){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
}

kr_mat3 kr_mat3_multiply(kr_mat3 a, kr_mat3 b);
kr_mat3 kr_mat3_add_scaled(kr_mat3 a, kr_mat3 b, double factor);
kr_mat3 kr_mat3_transpose(kr_mat3 m);
double kr_mat3_determinant(kr_mat3 m);
// The Frobenius norm.
double kr_mat3_norm(kr_mat3 m);
// Whether it flattens space, judged relative to its own scale. True for NaN.
bool kr_mat3_is_singular(kr_mat3 m);
// Maps normals as the inverse transpose does, up to a positive factor. Not for singular `m`.
kr_mat3 kr_mat3_for_normals(kr_mat3 m);

static inline kr_affine kr_affine_identity(void) {
    return (kr_affine){.linear = kr_mat3_identity()};
}

// Scales about the origin, then moves.
static inline kr_affine kr_affine_scaling(double scale, kr_vec3 translation) {
    return (kr_affine){kr_mat3_diagonal(scale, scale, scale), translation};
}

static inline kr_vec3 kr_affine_apply(const kr_affine *map, kr_vec3 point) {
    return kr_vec3_add(kr_mat3_apply(&map->linear, point), map->translation);
}

// Of the 4x4 matrix.
static inline double kr_affine_entry(const kr_affine *map, int row, int column) {
    if (row == 3) {
        return column == 3;
    }
    return column == 3 ? map->translation.at[row] : map->linear.at[row][column];
}

// Whether neither its stretch nor its translation passes `limit`. False for NaN.
static inline bool kr_affine_is_within(const kr_affine *map, double limit) {
    return kr_mat3_norm(map->linear) <= limit && kr_vec3_length(map->translation) <= limit;
}

// Whether they differ by no more than the rounding of six written digits.
bool kr_affine_is_near(kr_affine a, kr_affine b);

// Applies `inner` first.
kr_affine kr_affine_compose(kr_affine outer, kr_affine inner);
// Not for a singular map.
kr_affine kr_affine_inverse(kr_affine map);
// The top three rows of the 4x4 matrix.
void kr_affine_to_floats(kr_affine map, float rows[3][4]);

#endif
