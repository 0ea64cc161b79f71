#include "anim/layer.h"

#include "anim/fade.h"

#include <assert.h>

// Where a layer is at one time.
typedef struct {
    double phase;
    kr_wrap wrap;
    double weight;
    double fading_for; // seconds since its fade in or out began; 0 between them
} playhead;

static double ramp(double seconds, double fade) {
    if (seconds < 0) {
        return 0;
    }
    return seconds < fade ? seconds / fade : 1;
}

static playhead play_from_start(const kr_motion *layer, double seconds) {
    double pass = kr_motion_pass_seconds(layer);
    double age = seconds - layer->start;
    double left = pass * layer->repeats - age;
    double rise = ramp(age, layer->fade_in);
    double fall = layer->holds ? 1 : ramp(left, layer->fade_out);
    playhead head = {kr_min(age / pass, layer->repeats), kr_motion_wrap(layer), kr_min(rise, fall),
                     0};
    if (!layer->runs_on) {
        head.phase -= kr_max(0, ceil(head.phase) - 1); // a pass ends on its last key
    }
    if (rise < 1) {
        head.fading_for = age;
    } else if (fall < 1) {
        head.fading_for = layer->fade_out - left;
    }
    return head;
}

static playhead play_for_ever(const kr_sampler *sampler, const kr_motion *layer, int32_t track,
                              double seconds) {
    double pass = kr_motion_pass_seconds(layer);
    playhead head = {seconds / pass, layer->runs_on ? KR_WRAP_LOOP : sampler->rig->settings.wrap, 1,
                     0};
    if (head.wrap == KR_WRAP_LOOP && layer->clip != KR_NONE &&
        kr_sampler_hold_lap(sampler, (uint32_t)layer->clip, track, 1 / pass, &head.phase)) {
        head.wrap = KR_WRAP_CLAMP;
    }
    return head;
}

kr_affine kr_layer_apply(kr_sampler *sampler, const kr_motion *layer, int32_t track, double seconds,
                         kr_affine under) {
    assert(!isnan(layer->fade_in) && layer->duration > 0); // binding has filled in what was unset
    const kr_rig *rig = sampler->rig;
    playhead head = isnan(layer->start) ? play_for_ever(sampler, layer, track, seconds)
                                        : play_from_start(layer, seconds);
    if (layer->weight != KR_NONE) {
        kr_player player = kr_player_with_clocks(&rig->player, sampler->clock, sampler->seconds);
        head.weight *= kr_player_value(&player, (uint32_t)layer->weight, seconds).x;
    }
    if (head.weight <= 0) {
        return under;
    }
    kr_joint_track joint = {sampler->node, track};
    kr_affine key = kr_motion_sample(sampler, layer, joint, head.wrap,
                                     layer->is_reversed ? 1 - head.phase : head.phase);
    if (layer->is_additive) {
        return kr_motion_apply(rig, layer, joint, key, head.weight, under);
    }
    // A timed key file's layer is made afresh for each sample, so its clip identifies the fade.
    const void *identity = layer->clip == KR_NONE ? (const void *)layer : &rig->clips[layer->clip];
    return kr_sampler_fade(sampler, identity, head.fading_for, under, key, head.weight);
}
