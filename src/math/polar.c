#include "math/polar.h"

kr_polar_run kr_polar_start_run(void) {
    return (kr_polar_run){kr_mat3_identity(), -1};
}

// The axis that the matrix most plainly reverses, seen from the last rotation.
static int choose_mirror_axis(const kr_polar_run *run, kr_mat3 m) {
    kr_mat3 relative = kr_mat3_multiply(kr_mat3_transpose(run->last_rotation), m);
    int axis = 0;
    for (int i = 1; i < 3; i++) {
        axis = relative.at[i][i] < relative.at[axis][axis] ? i : axis;
    }
    return axis;
}

kr_polar kr_polar_split(kr_polar_run *run, kr_mat3 m) {
    kr_mat3 proper = m;
    if (kr_mat3_is_singular(m)) {
        // Where the matrix leaves the rotation open, the last one decides.
        double norm = kr_mat3_norm(m);
        proper = kr_mat3_add_scaled(m, run->last_rotation, norm > 0 ? 1e-6 * norm : 1);
    } else if (kr_mat3_determinant(m) < 0) {
        if (run->mirror_axis < 0) {
            run->mirror_axis = choose_mirror_axis(run, m);
        }
        for (int row = 0; row < 3; row++) {
            proper.at[row][run->mirror_axis] *= -1;
        }
    }
    kr_quat rotation = kr_quat_nearest(proper);
    run->last_rotation = kr_quat_to_matrix(rotation);
    return (kr_polar){rotation, kr_mat3_multiply(kr_mat3_transpose(run->last_rotation), m)};
}
