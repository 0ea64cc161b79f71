#include "math/quaternion.h"

enum { MOST_SWEEPS = 16 };

kr_quat kr_quat_unit(kr_quat q) {
    double length = sqrt(kr_quat_dot(q, q));
    return length > 0 ? kr_quat_scale(q, 1 / length) : (kr_quat){.w = 1};
}

kr_mat3 kr_quat_to_matrix(kr_quat q) {
    double w = q.w;
    double x = q.v.x;
    double y = q.v.y;
    double z = q.v.z;
    return (kr_mat3){{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
                      {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
                      {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

static void turn_pair(double *a, double *b, double cosine, double sine) {
    double turned = cosine * *a - sine * *b;
    *b = sine * *a + cosine * *b;
    *a = turned;
}

// One Jacobi rotation: zeroes form[p][q], and turns the columns of `vectors` along.
static void eliminate(double form[4][4], double vectors[4][4], int p, int q) {
    double cotangent = (form[q][q] - form[p][p]) / (2 * form[p][q]);
    double tangent = copysign(1, cotangent) / (fabs(cotangent) + sqrt(cotangent * cotangent + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1);
    double sine = tangent * cosine;
    for (int i = 0; i < 4; i++) {
        turn_pair(&form[i][p], &form[i][q], cosine, sine);
        turn_pair(&vectors[i][p], &vectors[i][q], cosine, sine);
    }
    for (int i = 0; i < 4; i++) {
        turn_pair(&form[p][i], &form[q][i], cosine, sine);
    }
}

static void diagonalise(double form[4][4], double vectors[4][4], double negligible) {
    bool changed = true;
    for (int sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        for (int p = 0; p < 3; p++) {
            for (int q = p + 1; q < 4; q++) {
                if (fabs(form[p][q]) > negligible) {
                    eliminate(form, vectors, p, q);
                    changed = true;
                }
            }
        }
    }
}

// trace(R(q)^T m) is a quadratic form in q, so the best q is its leading eigenvector. That gives
// the rotation that the SVD gives, and is a proper rotation for every input. B. Horn,
// "Closed-Form Solution of Absolute Orientation Using Unit Quaternions", 1987.
kr_quat kr_quat_nearest(kr_mat3 m) {
    double xx = m.at[0][0];
    double yy = m.at[1][1];
    double zz = m.at[2][2];
    kr_vec3 skew =
        kr_vec3_make(m.at[2][1] - m.at[1][2], m.at[0][2] - m.at[2][0], m.at[1][0] - m.at[0][1]);
    double xy = m.at[0][1] + m.at[1][0];
    double xz = m.at[0][2] + m.at[2][0];
    double yz = m.at[1][2] + m.at[2][1];
    double form[4][4] = {{xx + yy + zz, skew.x, skew.y, skew.z},
                         {skew.x, xx - yy - zz, xy, xz},
                         {skew.y, xy, yy - xx - zz, yz},
                         {skew.z, xz, yz, zz - xx - yy}};
    double vectors[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    diagonalise(form, vectors, 1e-15 * kr_mat3_norm(m));
    int best = 0;
    for (int i = 1; i < 4; i++) {
        best = form[i][i] > form[best][best] ? i : best;
    }
    kr_quat q = {vectors[0][best],
                 kr_vec3_make(vectors[1][best], vectors[2][best], vectors[3][best])};
    return kr_quat_unit(kr_quat_scale(q, q.w < 0 ? -1 : 1));
}

kr_vec3 kr_quat_log(kr_quat q) {
    return kr_vec3_scale(kr_vec3_unit(q.v), 2 * atan2(kr_vec3_length(q.v), q.w));
}

kr_quat kr_quat_exp(kr_vec3 axis_times_angle) {
    double half = kr_vec3_length(axis_times_angle) / 2;
    return (kr_quat){cos(half), kr_vec3_scale(kr_vec3_unit(axis_times_angle), sin(half))};
}

static kr_quat multiply(kr_quat a, kr_quat b) {
    kr_vec3 v = kr_vec3_add_scaled(kr_vec3_scale(b.v, a.w), a.v, b.w);
    return (kr_quat){a.w * b.w - kr_vec3_dot(a.v, b.v), kr_vec3_add(v, kr_vec3_cross(a.v, b.v))};
}

static kr_quat turn_between(kr_quat a, kr_quat b) {
    return multiply((kr_quat){a.w, kr_vec3_scale(a.v, -1)}, b);
}

kr_quat kr_quat_slerp(kr_quat a, kr_quat b, double fraction) {
    return multiply(a, kr_quat_exp(kr_vec3_scale(kr_quat_log(turn_between(a, b)), fraction)));
}

double kr_quat_angle_between(kr_quat a, kr_quat b) {
    kr_quat turn = turn_between(a, b);
    return 2 * atan2(kr_vec3_length(turn.v), fabs(turn.w));
}
