#include "math/euler.h"

#include <stddef.h>

// Keys are written to six digits, so a smaller cosine is rounding noise.
#define LOCKED_COSINE 2e-6

const char *const kr_euler_order_names[] = {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx", NULL};

static int axis_of(kr_euler_order order, int turn) {
    return kr_euler_order_names[order][turn] - 'x';
}

// 1 if the order is a cyclic shift of xyz, else -1.
static double handedness(kr_euler_order order) {
    return (axis_of(order, 0) + 1) % 3 == axis_of(order, 1) ? 1 : -1;
}

static kr_mat3 turn_about(int axis, double angle) {
    int a = (axis + 1) % 3;
    int b = (axis + 2) % 3;
    kr_mat3 m = kr_mat3_identity();
    m.at[a][a] = m.at[b][b] = cos(angle);
    m.at[b][a] = sin(angle);
    m.at[a][b] = -m.at[b][a];
    return m;
}

kr_mat3 kr_euler_to_matrix(kr_vec3 angles, kr_euler_order order) {
    kr_mat3 m = turn_about(axis_of(order, 0), angles.at[0]);
    for (int turn = 1; turn < 3; turn++) {
        m = kr_mat3_multiply(turn_about(axis_of(order, turn), angles.at[turn]), m);
    }
    return m;
}

kr_vec3 kr_euler_from_matrix(kr_mat3 rotation, kr_euler_order order) {
    int i = axis_of(order, 0);
    int j = axis_of(order, 1);
    int k = axis_of(order, 2);
    double sign = handedness(order);
    double cosine = hypot(rotation.at[i][i], rotation.at[j][i]);
    double middle = atan2(-sign * rotation.at[k][i], cosine);
    if (cosine < LOCKED_COSINE) {
        return kr_vec3_make(atan2(-sign * rotation.at[j][k], rotation.at[j][j]), middle, 0);
    }
    return kr_vec3_make(atan2(sign * rotation.at[k][j], rotation.at[k][k]), middle,
                        atan2(sign * rotation.at[j][i], rotation.at[i][i]));
}

kr_vec3 kr_euler_by_axis(kr_vec3 angles, kr_euler_order order) {
    kr_vec3 by_axis = angles;
    for (int turn = 0; turn < 3; turn++) {
        by_axis.at[axis_of(order, turn)] = angles.at[turn];
    }
    return by_axis;
}

kr_vec3 kr_euler_by_turn(kr_vec3 by_axis, kr_euler_order order) {
    return kr_vec3_make(by_axis.at[axis_of(order, 0)], by_axis.at[axis_of(order, 1)],
                        by_axis.at[axis_of(order, 2)]);
}

bool kr_euler_is_locked(kr_vec3 angles) {
    return fabs(cos(angles.at[1])) < LOCKED_COSINE;
}

static kr_vec3 add_whole_turns(kr_vec3 angles, kr_vec3 reference) {
    for (int i = 0; i < 3; i++) {
        angles.at[i] = reference.at[i] + kr_shortest_turn(angles.at[i] - reference.at[i]);
    }
    return angles;
}

// In gimbal lock the first and last angles turn about one axis, so only their sum or difference is
// fixed. The change from the reference is shared between them.
static kr_vec3 align_locked(kr_vec3 angles, kr_vec3 reference, kr_euler_order order) {
    double coupling = -handedness(order) * copysign(1, sin(angles.at[1]));
    kr_vec3 apart = kr_vec3_subtract(angles, reference);
    double change = kr_shortest_turn(apart.at[0] + coupling * apart.at[2]) / 2;
    return kr_vec3_add(reference,
                       kr_vec3_make(change, kr_shortest_turn(apart.at[1]), coupling * change));
}

kr_vec3 kr_euler_align(kr_vec3 angles, kr_vec3 reference, kr_euler_order order) {
    if (kr_euler_is_locked(angles)) {
        return align_locked(angles, reference, order);
    }
    kr_vec3 flipped =
        kr_vec3_make(angles.at[0] + KR_PI, KR_PI - angles.at[1], angles.at[2] + KR_PI);
    kr_vec3 first = add_whole_turns(angles, reference);
    kr_vec3 second = add_whole_turns(flipped, reference);
    return kr_vec3_distance(second, reference) < kr_vec3_distance(first, reference) ? second
                                                                                    : first;
}
