#include "math/affine.h"

// The least ratio of a matrix's smallest stretch to its largest.
#define FLATTEST 1e-9

kr_mat3 kr_mat3_multiply(kr_mat3 a, kr_mat3 b) {
    kr_mat3 product;
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) {
            product.at[r][c] =
                a.at[r][0] * b.at[0][c] + a.at[r][1] * b.at[1][c] + a.at[r][2] * b.at[2][c];
        }
    }
    return product;
}

kr_mat3 kr_mat3_add_scaled(kr_mat3 a, kr_mat3 b, double factor) {
    for (int r = 0; r < 3; r++) {
        for (int c = 0; c < 3; c++) {
            a.at[r][c] += b.at[r][c] * factor;
        }
    }
    return a;
}

static kr_mat3 from_rows(kr_vec3 a, kr_vec3 b, kr_vec3 c) {
    return (kr_mat3){{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}};
}

static kr_mat3 scaled(kr_mat3 m, double factor) {
    return kr_mat3_add_scaled(kr_mat3_diagonal(0, 0, 0), m, factor);
}

kr_mat3 kr_mat3_transpose(kr_mat3 m) {
    return (kr_mat3){{{m.at[0][0], m.at[1][0], m.at[2][0]},
                      {m.at[0][1], m.at[1][1], m.at[2][1]},
                      {m.at[0][2], m.at[1][2], m.at[2][2]}}};
}

static kr_mat3 cofactors(kr_mat3 m) {
    kr_vec3 a = kr_mat3_row(&m, 0);
    kr_vec3 b = kr_mat3_row(&m, 1);
    kr_vec3 c = kr_mat3_row(&m, 2);
    return from_rows(kr_vec3_cross(b, c), kr_vec3_cross(c, a), kr_vec3_cross(a, b));
}

double kr_mat3_determinant(kr_mat3 m) {
    return kr_vec3_dot(kr_mat3_row(&m, 0), kr_vec3_cross(kr_mat3_row(&m, 1), kr_mat3_row(&m, 2)));
}

double kr_mat3_norm(kr_mat3 m) {
    double sum = 0;
    for (int r = 0; r < 3; r++) {
        sum += kr_vec3_dot(kr_mat3_row(&m, r), kr_mat3_row(&m, r));
    }
    return sqrt(sum);
}

bool kr_mat3_is_singular(kr_mat3 m) {
    double norm = kr_mat3_norm(m);
    // In a matrix of rank 1 the cofactors are rounding noise too, hence the second bound.
    double area = kr_max(kr_mat3_norm(cofactors(m)), 1e-6 * norm * norm);
    return !(fabs(kr_mat3_determinant(m)) > FLATTEST * norm * area);
}

kr_mat3 kr_mat3_for_normals(kr_mat3 m) {
    kr_mat3 direction = cofactors(m);
    return scaled(direction, copysign(1, kr_mat3_determinant(m)) / kr_mat3_norm(direction));
}

kr_affine kr_affine_compose(kr_affine outer, kr_affine inner) {
    return (kr_affine){kr_mat3_multiply(outer.linear, inner.linear),
                       kr_affine_apply(&outer, inner.translation)};
}

kr_affine kr_affine_inverse(kr_affine map) {
    kr_mat3 inverse =
        scaled(kr_mat3_transpose(cofactors(map.linear)), 1 / kr_mat3_determinant(map.linear));
    return (kr_affine){inverse, kr_vec3_scale(kr_mat3_apply(&inverse, map.translation), -1)};
}

void kr_affine_to_floats(kr_affine map, float rows[3][4]) {
    for (int r = 0; r < 3; r++) {
        kr_vec3_to_floats(kr_mat3_row(&map.linear, r), rows[r]);
        rows[r][3] = (float)map.translation.at[r];
    }
}

bool kr_affine_is_near(kr_affine a, kr_affine b) {
    double size = kr_mat3_norm(a.linear) + kr_vec3_length(a.translation);
    double gap = kr_mat3_norm(kr_mat3_add_scaled(a.linear, b.linear, -1)) +
                 kr_vec3_distance(a.translation, b.translation);
    return gap <= 1e-6 * size;
}
