#include "anim/sampler.h"

#include <assert.h>

static const kr_span *find_span(kr_sampler *sampler, const kr_curve *curve, double seconds) {
    for (size_t i = 0; i < KR_REMEMBERED_SPANS; i++) {
        if (sampler->spans[i].curve == curve && sampler->spans[i].seconds == seconds) {
            return &sampler->spans[i].span;
        }
    }
    size_t slot = sampler->next++ % KR_REMEMBERED_SPANS;
    sampler->spans[slot].curve = curve;
    sampler->spans[slot].seconds = seconds;
    sampler->spans[slot].span = kr_curve_span(curve, seconds);
    return &sampler->spans[slot].span;
}

kr_affine kr_sampler_read_clip(kr_sampler *sampler, uint32_t clip, kr_joint_track joint,
                               kr_wrap wrap, double seconds) {
    const kr_rig *rig = sampler->rig;
    const kr_clip *own = &rig->scene->clips.items[clip];
    assert(joint.track != KR_NO_TRACK && (size_t)joint.track < own->track_count);
    if (own->has_channels) {
        double laps = wrap == KR_WRAP_LOOP ? floor(seconds / own->duration) : 0;
        kr_affine local =
            kr_track_sample(&own->tracks[joint.track], seconds - laps * own->duration);
        return kr_node_key_of_local(&rig->scene->nodes.items[joint.node], local);
    }
    const kr_prepared_clip *prepared = &rig->clips[clip];
    return kr_prepared_clip_blend(prepared, own, (size_t)joint.track, &rig->settings,
                                  find_span(sampler, &prepared->curves[wrap], seconds));
}

bool kr_sampler_hold_lap(const kr_sampler *sampler, uint32_t clip, int32_t track, double rate,
                         double *laps) {
    const kr_rig *rig = sampler->rig;
    const bool *jumps = rig->clips[clip].jumps;
    if (isnan(rig->frame_seconds) || !jumps || !jumps[track]) {
        return false;
    }
    // The hair keeps all moments in one lap when the frame falls on the very seam.
    double lap = floor(*laps + (rig->frame_seconds - sampler->seconds) * rate + 1e-9);
    *laps = kr_clamp(*laps - lap, 0, 1);
    return true;
}

kr_affine kr_motion_sample(kr_sampler *sampler, const kr_motion *motion, kr_joint_track joint,
                           kr_wrap wrap, double phase) {
    const kr_rig *rig = sampler->rig;
    if (wrap == KR_WRAP_CLAMP) {
        phase = kr_clamp(phase, 0, 1);
    } else if (!motion->runs_on) {
        phase -= floor(phase);
    }
    if (motion->clip == KR_NONE) {
        kr_player player = kr_player_with_clocks(&rig->player, sampler->clock, sampler->seconds);
        return kr_player_move_joint(&player, &motion->joints.items[joint.track],
                                    phase * motion->duration,
                                    rig->scene->nodes.items[joint.node].rest, kr_affine_identity());
    }
    return kr_sampler_read_clip(sampler, (uint32_t)motion->clip, joint, wrap,
                                phase * rig->scene->clips.items[motion->clip].duration);
}

kr_factor kr_rig_fade_factor(const kr_rig *rig, uint32_t node) {
    bool is_of_model = rig->plays_channels || rig->scene->nodes.items[node].rest;
    return is_of_model ? KR_FACTOR_SLERP : rig->settings.factor;
}

kr_affine kr_rig_blend(const kr_rig *rig, uint32_t node, kr_affine a, kr_affine b, double share) {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? a : b;
    }
    // A model's joint is blended in its parent's space, where it is a plain rotation and scale.
    const kr_node *joint = &rig->scene->nodes.items[node];
    if (joint->rest) {
        a = kr_affine_compose(joint->rest->local, a);
        b = kr_affine_compose(joint->rest->local, b);
    }
    static const double times[] = {0, 1};
    kr_motion_settings settings = rig->settings;
    settings.factor = kr_rig_fade_factor(rig, node);
    kr_factored_key ends[2];
    kr_factor_encode(&settings, (kr_affine[]){a, b}, 1, 2, ends);
    kr_span span = kr_curve_span(&(kr_curve){times, 2, 1, KR_SPLINE_LINEAR, KR_WRAP_CLAMP}, share);
    return kr_node_key_of_local(joint, kr_factor_blend(&settings, ends, &span));
}

kr_affine kr_motion_apply(const kr_rig *rig, const kr_motion *motion, kr_joint_track joint,
                          kr_affine key, double weight, kr_affine under) {
    if (!motion->is_additive) {
        return kr_rig_blend(rig, joint.node, under, key, weight);
    }
    // A clip's matrices hold the bones' offsets too, so only the change from its first pose counts.
    if (motion->clip != KR_NONE) {
        const kr_clip *clip = &rig->scene->clips.items[motion->clip];
        kr_affine first = kr_clip_first_pose(clip, (size_t)joint.track);
        if (clip->has_channels) {
            first = kr_node_key_of_local(&rig->scene->nodes.items[joint.node], first);
        }
        if (!kr_mat3_is_singular(first.linear)) {
            key = kr_affine_compose(kr_affine_inverse(first), key);
        }
    }
    return kr_affine_compose(under,
                             kr_rig_blend(rig, joint.node, kr_affine_identity(), key, weight));
}
