#include "anim/motion.h"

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

kr_affine kr_sampler_read_clip(kr_sampler *sampler, uint32_t clip, int32_t track, kr_wrap wrap,
                               double seconds) {
    const kr_clip *own = &sampler->rig->scene->clips.items[clip];
    if (own->has_channels) {
        double laps = wrap == KR_WRAP_LOOP ? floor(seconds / own->duration) : 0;
        return kr_track_sample(&own->tracks[track], seconds - laps * own->duration);
    }
    const kr_rig_clip *played = &sampler->rig->clips[clip];
    const kr_curve *curve = &played->curves[wrap];
    return kr_factor_blend(&sampler->rig->settings, &played->keys[(size_t)track * curve->key_count],
                           find_span(sampler, curve, seconds));
}

kr_affine kr_rig_blend(const kr_rig *rig, kr_affine a, kr_affine b, double share) {
    if (share <= 0 || share >= 1) {
        return share <= 0 ? a : b;
    }
    static const double times[] = {0, 1};
    kr_factored_key ends[2];
    kr_factor_encode(&rig->settings, (kr_affine[]){a, b}, 1, 2, ends);
    kr_span span = kr_curve_span(&(kr_curve){times, 2, 1, KR_SPLINE_LINEAR, KR_WRAP_CLAMP}, share);
    return kr_factor_blend(&rig->settings, ends, &span);
}

kr_affine kr_motion_sample(kr_sampler *sampler, const kr_motion *motion, int32_t track,
                           kr_wrap wrap, double phase) {
    const kr_rig *rig = sampler->rig;
    if (wrap == KR_WRAP_CLAMP) {
        phase = kr_clamp(phase, 0, 1);
    } else if (!motion->runs_on) {
        phase -= floor(phase);
    }
    if (motion->clip == KR_NONE) {
        kr_player player = kr_player_with_clocks(&rig->player, sampler->clock, sampler->seconds);
        return kr_player_move_joint(&player, &motion->joints.items[track], phase * motion->duration, rig->scene->nodes.items[sampler->node].rest, kr_affine_identity());
    }
    return kr_sampler_read_clip(sampler, (uint32_t)motion->clip, track, wrap,
                                phase * rig->scene->clips.items[motion->clip].duration);
}

kr_affine kr_motion_apply(const kr_rig *rig, const kr_motion *motion, int32_t track, kr_affine key,
                          double weight, kr_affine under) {
    if (!motion->is_additive) {
        return kr_rig_blend(rig, under, key, weight);
    }
    // A key file's matrices hold the bones' offsets too, so only its change counts.
    if (motion->clip != KR_NONE) {
        kr_affine first = kr_clip_first_pose(&rig->scene->clips.items[motion->clip], (size_t)track);
        key = kr_mat3_is_singular(first.linear) ? key
                                                : kr_affine_compose(kr_affine_inverse(first), key);
    }
    return kr_affine_compose(under, kr_rig_blend(rig, kr_affine_identity(), key, weight));
}

static double ramp(double seconds, double fade) {
    return seconds < 0 ? 0 : seconds < fade ? seconds / fade : 1;
}

kr_affine kr_layer_apply(kr_sampler *sampler, const kr_motion *layer, int32_t track, double seconds,
                         kr_affine under) {
    const kr_rig *rig = sampler->rig;
    double pass = kr_motion_pass_seconds(layer);
    kr_player player = kr_player_with_clocks(&rig->player, sampler->clock, sampler->seconds);
    double weight =
        layer->weight == KR_NONE ? 1 : kr_player_value(&player, (uint32_t)layer->weight, seconds).x;
    double phase = seconds / pass;
    double fading_for = 0;
    kr_wrap wrap = layer->runs_on ? KR_WRAP_LOOP : rig->settings.wrap;
    if (!isnan(layer->start)) {
        double age = seconds - layer->start;
        double left = pass * layer->repeats - age;
        double rise = ramp(age, layer->fade_in);
        double fall = layer->holds ? 1 : ramp(left, layer->fade_out);
        weight *= kr_min(rise, fall);
        fading_for = rise < 1 ? age : fall < 1 ? layer->fade_out - left : 0;
        phase = kr_min(age / pass, layer->repeats);
        phase -= layer->runs_on ? 0 : kr_max(0, ceil(phase) - 1); // a pass ends on its last key
        wrap = kr_motion_wrap(layer);
    }
    if (weight <= 0) {
        return under;
    }
    kr_affine key =
        kr_motion_sample(sampler, layer, track, wrap, layer->is_reversed ? 1 - phase : phase);
    const void *identity = layer->clip == KR_NONE ? (const void *)layer : &rig->clips[layer->clip];
    return layer->is_additive ? kr_motion_apply(rig, layer, track, key, weight, under)
                              : kr_sampler_fade(sampler, identity, fading_for, under, key, weight);
}
