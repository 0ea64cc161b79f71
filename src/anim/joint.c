#include "anim/joint.h"

#include "anim/lanes.h"
#include "anim/layer.h"

#include <assert.h>

static const kr_subject *tracks_of(const kr_rig *rig, kr_binding binding) {
    return &rig->script->subjects[KR_SUBJECT_JOINT].items[binding.subject];
}

static double own_clock(const kr_cast *cast, kr_binding binding, double seconds) {
    return binding.performer == KR_NONE
               ? seconds
               : seconds + cast->performers.items[binding.performer].offset;
}

// `lanes` is NULL in the plan of the scene as a whole, and while plans are being created.
static kr_performance source_of(kr_sampler *sampler, int32_t performer) {
    static const kr_plan none = {0};
    const kr_rig *rig = sampler->rig;
    return (kr_performance){sampler, &rig->script->cast.performers.items[performer],
                            rig->plans ? &rig->plans[performer] : &none, KR_NONE};
}

static kr_vec3 stance_of(kr_performance source, uint32_t node) {
    return source.plan->stance ? source.plan->stance[node - source.performer->node]
                               : kr_vec3_splat(0);
}

static kr_affine perform(kr_sampler *sampler, int32_t index, uint32_t node, double clock,
                         double seconds, kr_affine key) {
    kr_performance source = source_of(sampler, index);
    const kr_performer *performer = source.performer;
    if (performer->outer != KR_NONE) {
        key = perform(sampler, performer->outer, node, clock, seconds, key);
    }
    for (size_t i = 0; i < performer->actor->layers.count; i++) {
        int32_t track = kr_performer_track(performer, i, node);
        if (track != KR_NO_TRACK) {
            key = kr_layer_apply(sampler, &performer->actor->layers.items[i], track, clock, key);
        }
    }
    return source.plan->lanes ? kr_plan_apply(source, node, seconds, key) : key;
}

static kr_affine sample_base(kr_sampler *sampler, kr_binding binding) {
    const kr_rig *rig = sampler->rig;
    if (binding.track == KR_NO_TRACK) {
        kr_affine key = kr_affine_identity();
        if (binding.performer != KR_NONE) {
            key.translation = stance_of(source_of(sampler, binding.performer), sampler->node);
        }
        return key;
    }
    kr_joint_track joint = {sampler->node, binding.track};
    double duration = rig->scene->clips.items[binding.clip].duration;
    double laps = sampler->clock / duration;
    if (rig->settings.wrap == KR_WRAP_LOOP &&
        kr_sampler_hold_lap(sampler, binding.clip, binding.track, 1 / duration, &laps)) {
        return kr_sampler_read_clip(sampler, binding.clip, joint, KR_WRAP_CLAMP, laps * duration);
    }
    return kr_sampler_read_clip(sampler, binding.clip, joint, rig->settings.wrap, sampler->clock);
}

kr_affine kr_sampler_sample(kr_sampler *sampler, uint32_t node, double seconds) {
    const kr_rig *rig = sampler->rig;
    assert(node < rig->scene->nodes.count && !isnan(seconds));
    const kr_cast *cast = &rig->script->cast;
    kr_binding binding = rig->scene->nodes.items[node].binding;
    double clock = own_clock(cast, binding, seconds);
    sampler->node = node;
    sampler->seconds = seconds;
    sampler->clock = clock;
    sampler->pose_joint = kr_sampler_sample;
    kr_affine key = sample_base(sampler, binding);
    for (int32_t i = binding.timed; i != KR_NONE; i = cast->timed_tracks.items[i].next) {
        kr_timed_track timed = cast->timed_tracks.items[i];
        kr_motion layer = kr_motion_of_timed_clip(rig->scene->clips.items, timed.clip);
        key = kr_layer_apply(sampler, &layer, timed.track, clock, key);
    }
    if (binding.performer != KR_NONE) {
        key = perform(sampler, binding.performer, node, clock, seconds, key);
    }
    sampler->untracked = key;
    if (binding.subject != KR_NONE) {
        kr_player player = kr_player_with_clocks(&rig->player, clock, seconds);
        key = kr_player_move_joint(&player, tracks_of(rig, binding), clock,
                                   rig->scene->nodes.items[node].rest, key);
    }
    for (int32_t i = binding.performer; i != KR_NONE && cast->performers.items[i].node == node;
         i = cast->performers.items[i].outer) {
        kr_performance source = source_of(sampler, i);
        key = source.plan->lanes ? kr_plan_place(source, seconds, key) : key;
    }
    return key;
}

bool kr_joint_hides_itself(const kr_rig *rig, uint32_t node, double seconds) {
    kr_binding binding = rig->scene->nodes.items[node].binding;
    if (binding.subject == KR_NONE) {
        return false;
    }
    double clock = own_clock(&rig->script->cast, binding, seconds);
    kr_player player = kr_player_with_clocks(&rig->player, clock, seconds);
    return !kr_player_shows_joint(&player, tracks_of(rig, binding), clock);
}
