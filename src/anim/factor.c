#include "anim/factor.h"

#include "base/memory.h"
#include "math/polar.h"

#include <string.h>

const char *const kr_factor_names[] = {"matrix",     "euler", "closest", "log",
                                       "quaternion", "slerp", NULL};

typedef kr_rotation_form form;

typedef struct {
    form (*encode)(kr_quat rotation, kr_euler_order order);
    // Of the forms that mean the same rotation, the one nearest to `reference`.
    form (*align)(form rotation, form reference, kr_euler_order order);
    form (*blend)(const form *rotations, const kr_span *span);
    kr_mat3 (*decode)(form rotation, kr_euler_order order);
} factor_steps;

static form from_vector(kr_vec3 v) {
    return (form){{v.x, v.y, v.z}};
}

static kr_vec3 to_vector(form f) {
    return kr_vec3_from_doubles(f.at);
}

static form from_quaternion(kr_quat q) {
    return (form){{q.v.x, q.v.y, q.v.z, q.w}};
}

static kr_quat to_quaternion(form f) {
    return (kr_quat){f.at[3], to_vector(f)};
}

static form blend_by_weights(const form *rotations, const kr_span *span) {
    form sum;
    for (int i = 0; i < 9; i++) {
        sum.at[i] = kr_span_blend(span, (double[]){rotations[0].at[i], rotations[1].at[i],
                                                   rotations[2].at[i], rotations[3].at[i]});
    }
    return sum;
}

static form blend_along_arcs(const form *rotations, const kr_span *span) {
    if (span->is_monotone) { // it has no form as repeated blends
        return blend_by_weights(rotations, span);
    }
    kr_quat q[KR_SPAN_KEYS];
    for (int k = 0; k < KR_SPAN_KEYS; k++) {
        q[k] = to_quaternion(rotations[k]);
    }
    q[0] = span->reflect_first ? kr_quat_slerp(q[2], q[1], 2) : q[0];
    q[3] = span->reflect_last ? kr_quat_slerp(q[1], q[2], 2) : q[3];
    for (int round = 0; round < KR_SPAN_KEYS - 1; round++) {
        for (int i = 0; i < KR_SPAN_KEYS - 1 - round; i++) {
            q[i] = kr_quat_slerp(q[i], q[i + 1], span->fractions[round][i]);
        }
    }
    return from_quaternion(q[0]);
}

static form encode_euler(kr_quat rotation, kr_euler_order order) {
    return from_vector(kr_euler_from_matrix(kr_quat_to_matrix(rotation), order));
}

static form align_euler(form rotation, form reference, kr_euler_order order) {
    return from_vector(kr_euler_align(to_vector(rotation), to_vector(reference), order));
}

static kr_mat3 decode_euler(form rotation, kr_euler_order order) {
    return kr_euler_to_matrix(to_vector(rotation), order);
}

static form encode_closest(kr_quat rotation, KR_UNUSED kr_euler_order order) {
    kr_mat3 m = kr_quat_to_matrix(rotation);
    form entries;
    memcpy(entries.at, m.at, sizeof entries.at);
    return entries;
}

static form align_closest(form rotation, KR_UNUSED form reference, KR_UNUSED kr_euler_order order) {
    return rotation;
}

static kr_mat3 decode_closest(form rotation, KR_UNUSED kr_euler_order order) {
    kr_mat3 m;
    memcpy(m.at, rotation.at, sizeof m.at);
    return kr_quat_to_matrix(kr_quat_nearest(m));
}

static form encode_log(kr_quat rotation, KR_UNUSED kr_euler_order order) {
    return from_vector(kr_quat_log(rotation));
}

static form align_log(form rotation, form reference, KR_UNUSED kr_euler_order order) {
    kr_vec3 direct = to_vector(rotation);
    kr_vec3 around = kr_vec3_add_scaled(direct, kr_vec3_unit(direct), -2 * KR_PI);
    kr_vec3 target = to_vector(reference);
    bool go_around = kr_vec3_distance(around, target) < kr_vec3_distance(direct, target);
    return from_vector(go_around ? around : direct);
}

static kr_mat3 decode_log(form rotation, KR_UNUSED kr_euler_order order) {
    return kr_quat_to_matrix(kr_quat_exp(to_vector(rotation)));
}

static form encode_quaternion(kr_quat rotation, KR_UNUSED kr_euler_order order) {
    return from_quaternion(rotation);
}

static form align_quaternion(form rotation, form reference, KR_UNUSED kr_euler_order order) {
    return from_quaternion(kr_quat_align(to_quaternion(rotation), to_quaternion(reference)));
}

static kr_mat3 decode_quaternion(form rotation, KR_UNUSED kr_euler_order order) {
    return kr_quat_to_matrix(kr_quat_unit(to_quaternion(rotation)));
}

static const factor_steps factors[] = {
    [KR_FACTOR_EULER] = {encode_euler, align_euler, blend_by_weights, decode_euler},
    [KR_FACTOR_CLOSEST] = {encode_closest, align_closest, blend_by_weights, decode_closest},
    [KR_FACTOR_LOG] = {encode_log, align_log, blend_by_weights, decode_log},
    [KR_FACTOR_QUATERNION] = {encode_quaternion, align_quaternion, blend_by_weights,
                              decode_quaternion},
    [KR_FACTOR_SLERP] = {encode_quaternion, align_quaternion, blend_along_arcs, decode_quaternion},
};

void kr_factor_encode(const kr_motion_settings *settings, const kr_affine *keys, size_t stride,
                      size_t count, kr_factored_key *encoded) {
    kr_polar_run run = kr_polar_start_run();
    for (size_t k = 0; k < count; k++) {
        const kr_affine *key = &keys[k * stride];
        encoded[k] = (kr_factored_key){.stretch = key->linear, .translation = key->translation};
        if (settings->factor != KR_FACTOR_MATRIX) {
            kr_polar split = kr_polar_split(&run, key->linear);
            encoded[k].rotation =
                factors[settings->factor].encode(split.rotation, settings->euler_order);
            encoded[k].stretch = split.stretch;
        }
    }
}

// Each segment is aligned on its own, outwards from its first key, so a loop has no seam.
static kr_mat3 blend_rotations(const kr_motion_settings *settings, const kr_factored_key *keys,
                               const kr_span *span) {
    const factor_steps *steps = &factors[settings->factor];
    kr_euler_order order = settings->euler_order;
    form rotations[KR_SPAN_KEYS];
    for (int k = 0; k < KR_SPAN_KEYS; k++) {
        rotations[k] = keys[span->keys[k]].rotation;
    }
    if (settings->factor == KR_FACTOR_EULER && kr_euler_is_locked(to_vector(rotations[1]))) {
        rotations[1] = steps->align(rotations[1], rotations[2], order); // it has no form of its own
    }
    rotations[0] = steps->align(rotations[0], rotations[1], order);
    rotations[2] = steps->align(rotations[2], rotations[1], order);
    rotations[3] = steps->align(rotations[3], rotations[2], order);
    return steps->decode(steps->blend(rotations, span), order);
}

// The usual case, and a crowd's whole cost: only the segment's own two keys count.
static kr_affine blend_pair(const kr_motion_settings *settings, const kr_factored_key *keys,
                            const kr_span *span) {
    const kr_factored_key *a = &keys[span->keys[1]];
    const kr_factored_key *b = &keys[span->keys[2]];
    const double *w = &span->weights[1];
    kr_affine blend;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            blend.linear.at[row][column] =
                w[0] * a->stretch.at[row][column] + w[1] * b->stretch.at[row][column];
        }
        blend.translation.at[row] = w[0] * a->translation.at[row] + w[1] * b->translation.at[row];
    }
    if (settings->factor == KR_FACTOR_QUATERNION) {
        kr_quat p = to_quaternion(a->rotation);
        kr_quat q = to_quaternion(b->rotation);
        double signed_weight = kr_quat_dot(p, q) < 0 ? -w[1] : w[1];
        kr_quat sum = {w[0] * p.w + signed_weight * q.w,
                       kr_vec3_add_scaled(kr_vec3_scale(p.v, w[0]), q.v, signed_weight)};
        blend.linear = kr_mat3_multiply(kr_quat_to_matrix(kr_quat_unit(sum)), blend.linear);
    } else if (settings->factor != KR_FACTOR_MATRIX) {
        blend.linear = kr_mat3_multiply(blend_rotations(settings, keys, span), blend.linear);
    }
    return blend;
}

kr_affine kr_factor_blend(const kr_motion_settings *settings, const kr_factored_key *keys,
                          const kr_span *span) {
    kr_affine blend;
    if (!span->is_monotone && span->weights[0] == 0 && span->weights[3] == 0) {
        return blend_pair(settings, keys, span);
    }
    for (int row = 0; row < 3; row++) {
        double values[4][KR_SPAN_KEYS]; // by column
        for (int k = 0; k < KR_SPAN_KEYS; k++) {
            const kr_factored_key *key = &keys[span->keys[k]];
            for (int column = 0; column < 3; column++) {
                values[column][k] = key->stretch.at[row][column];
            }
            values[3][k] = key->translation.at[row];
        }
        for (int column = 0; column < 3; column++) {
            blend.linear.at[row][column] = kr_span_blend(span, values[column]);
        }
        blend.translation.at[row] = kr_span_blend(span, values[3]);
    }
    if (settings->factor != KR_FACTOR_MATRIX) {
        blend.linear = kr_mat3_multiply(blend_rotations(settings, keys, span), blend.linear);
    }
    return blend;
}
