#include "anim/root_motion.h"

#include "math/quaternion.h"

#include <assert.h>

static bool can_travel(const kr_motion *motion) {
    return !motion->is_additive && motion->lane == KR_MAIN_LANE;
}

int32_t kr_root_track(kr_performance p) {
    if (!can_travel(kr_performance_motion(p))) {
        return KR_NO_TRACK;
    }
    return kr_performer_action_track(p.performer, p.action, p.performer->node);
}

kr_affine kr_plan_move_key(const kr_plan *plan, kr_placement from, kr_placement to, kr_affine key) {
    kr_affine moved =
        kr_affine_compose(kr_placement_move(from, to), kr_affine_compose(plan->home, key));
    return kr_affine_compose(plan->from_home, moved);
}

kr_placement kr_plan_locate(const kr_plan *plan, kr_affine key, double near) {
    kr_affine world = kr_affine_compose(plan->home, key);
    kr_quat turn = kr_quat_nearest(kr_mat3_multiply(world.linear, plan->from_home.linear));
    bool has_heading = turn.w * turn.w + turn.v.y * turn.v.y > 0.1;
    double heading = plan->modelled_heading + 2 * atan2(turn.v.y, turn.w);
    return (kr_placement){world.translation.x, world.translation.z,
                          has_heading ? kr_heading_near(heading, near) : near};
}

kr_affine kr_root_sample(kr_performance p, double phase) {
    const kr_motion *motion = kr_performance_motion(p);
    const kr_gait *gait = &p.plan->gaits[p.action];
    kr_joint_track root = {p.performer->node, kr_root_track(p)};
    if (!gait->travels_on) { // the last instant of a loop, which is not its first again
        return kr_motion_sample(p.sampler, motion, root, kr_motion_wrap(motion),
                                motion->is_cycle ? kr_min(phase, 1 - 1e-12) : phase);
    }
    const kr_clip *clip = &p.sampler->rig->scene->clips.items[motion->clip];
    double last = (double)clip->key_count - 1;
    double key = phase * (last + 1);
    kr_affine own = kr_motion_sample(p.sampler, motion, root, KR_WRAP_CLAMP, key / last);
    if (key <= last) {
        return own;
    }
    kr_affine next =
        kr_plan_move_key(p.plan, gait->first, kr_placement_compose(gait->first, gait->keyed),
                         *kr_clip_key(clip, (size_t)root.track, 0));
    return kr_rig_blend(p.sampler->rig, root.node, own, next, key - last);
}

static kr_placement keyed_placement(const kr_plan *plan, const kr_gait *gait, kr_affine key,
                                    double phase) {
    kr_vec3 at = kr_affine_apply(&plan->home, key.translation);
    return (kr_placement){at.x, at.z, gait->first.heading + gait->keyed.heading * phase};
}

kr_placement kr_root_placement(kr_performance p, double phase) {
    const kr_gait *gait = &p.plan->gaits[p.action];
    assert(gait->is_measured);
    if (phase > 1) {
        return kr_placement_compose(gait->whole, kr_root_placement(p, phase - 1));
    }
    if (phase < 0) {
        return kr_placement_between(gait->whole, kr_root_placement(p, phase + 1));
    }
    kr_placement keyed = {0};
    if (kr_root_track(p) != KR_NO_TRACK) {
        keyed = kr_placement_between(
            gait->first, keyed_placement(p.plan, gait, kr_root_sample(p, phase), phase));
    }
    return kr_placement_add(keyed, gait->added, phase);
}

static kr_affine sample_root_in_place(kr_performance p, double phase) {
    const kr_motion *motion = kr_performance_motion(p);
    const kr_gait *gait = &p.plan->gaits[p.action];
    phase = motion->is_cycle ? phase - floor(phase) : kr_clamp(phase, 0, 1);
    kr_affine key = kr_root_sample(p, phase);
    return kr_plan_move_key(p.plan, keyed_placement(p.plan, gait, key, phase), p.plan->keyed_rest,
                            key);
}

kr_vec3 kr_performance_drift(kr_performance p, kr_joint_track joint) {
    const kr_rig *rig = p.sampler->rig;
    const kr_motion *motion = kr_performance_motion(p);
    const kr_vec3 *drifts = motion->clip == KR_NONE ? NULL : rig->clips[motion->clip].drifts;
    if (!drifts || !motion->is_cycle || !can_travel(motion) || joint.node == p.performer->node) {
        return kr_vec3_splat(0);
    }
    const kr_rest *rest = rig->scene->nodes.items[joint.node].rest;
    return rest ? kr_mat3_apply(&rest->inverse.linear, drifts[joint.track]) : drifts[joint.track];
}

kr_affine kr_performance_sample(kr_performance p, kr_joint_track joint, double phase) {
    const kr_motion *motion = kr_performance_motion(p);
    if (joint.node == p.performer->node && can_travel(motion)) {
        return sample_root_in_place(p, phase);
    }
    kr_vec3 drift = kr_performance_drift(p, joint);
    if (kr_vec3_largest(drift) == 0) {
        return kr_motion_sample(p.sampler, motion, joint, kr_motion_wrap(motion), phase);
    }
    phase -= floor(phase);
    kr_affine key = kr_motion_sample(p.sampler, motion, joint, KR_WRAP_CLAMP, phase);
    key.translation = kr_vec3_add_scaled(key.translation, drift, -phase);
    return key;
}
