#include "anim/fade.h"

#include "math/polar.h"

enum { LOOKS_BACK = 8 };

#define NEAR_TRACE 2.0 // of a turn by 60 degrees; ends nearer than that have not gone round

// Catches the two ends of one fade while a joint is sampled at an earlier time.
struct kr_fade_probe {
    const void *identity;
    kr_quat apart;
};

static kr_quat rotation_of(kr_mat3 m) {
    kr_polar_run run = kr_polar_start_run();
    return kr_polar_split(&run, m).rotation;
}

// From `a` to `b`, in the space of `a`.
static kr_quat turn_between(const kr_affine *a, const kr_affine *b) {
    kr_mat3 from = kr_quat_to_matrix(rotation_of(a->linear));
    return rotation_of(kr_mat3_multiply(kr_mat3_transpose(from), b->linear));
}

static bool are_near(const kr_affine *a, const kr_affine *b) {
    double trace = 0;
    for (int row = 0; row < 3; row++) {
        trace += kr_vec3_dot(kr_mat3_row(&a->linear, row), kr_mat3_row(&b->linear, row));
    }
    return 3 * trace >= NEAR_TRACE * kr_mat3_norm(a->linear) * kr_mat3_norm(b->linear);
}

// The turn as followed from the fade's start, where it was the shorter one.
static kr_quat follow(const kr_sampler *sampler, const void *identity, double age, kr_quat now) {
    kr_fade_probe probe = {identity, now};
    kr_sampler earlier = {.rig = sampler->rig, .probe = &probe};
    kr_quat last = now;
    for (int i = LOOKS_BACK; i-- > 0;) {
        sampler->pose_joint(&earlier, sampler->node,
                            sampler->seconds - age * (1 - (i + 1e-6) / LOOKS_BACK));
        last = kr_quat_align(probe.apart, last);
    }
    return kr_quat_scale(now, last.w < 0 ? -1 : 1);
}

kr_affine kr_sampler_fade(kr_sampler *sampler, const void *identity, double age, kr_affine a,
                          kr_affine b, double share) {
    kr_factor factor = kr_rig_fade_factor(sampler->rig, sampler->node);
    kr_affine blend = kr_rig_blend(sampler->rig, sampler->node, a, b, share);
    if (sampler->probe && sampler->probe->identity == identity) {
        sampler->probe->apart = turn_between(&a, &b);
    }
    if (sampler->probe || factor == KR_FACTOR_MATRIX || share <= 0 || share >= 1 || !(age > 0) ||
        are_near(&a, &b)) {
        return blend;
    }
    kr_quat whole = follow(sampler, identity, age, turn_between(&a, &b));
    if (whole.w < 0) {
        kr_quat part = factor == KR_FACTOR_QUATERNION
                           ? kr_quat_unit((kr_quat){1 - share + share * whole.w,
                                                    kr_vec3_scale(whole.v, share)})
                           : kr_quat_exp(kr_vec3_scale(kr_quat_log(whole), share));
        kr_mat3 stretch = kr_mat3_multiply(
            kr_mat3_transpose(kr_quat_to_matrix(rotation_of(blend.linear))), blend.linear);
        blend.linear = kr_mat3_multiply(
            kr_mat3_multiply(kr_quat_to_matrix(rotation_of(a.linear)), kr_quat_to_matrix(part)),
            stretch);
    }
    return blend;
}
