#include "anim/lanes.h"

#include "anim/fade.h"

// Fades that overlap deeper than this are cut short.
enum { MOST_FADES = 64 };

static kr_placement place_on_path(const kr_path *path, const kr_strip *strip, double gone) {
    double share = strip->shares[0] + (strip->shares[1] - strip->shares[0]) * gone;
    kr_vec3 at = kr_path_position(path, share);
    kr_vec3 ahead = kr_path_heading(path, share);
    // `to` holds how far off the path's heading the performer starts.
    return (kr_placement){at.x, at.z,
                          atan2(ahead.x, ahead.z) + strip->to.heading * (1 - kr_smoothstep(gone))};
}

kr_placement kr_strip_placement(kr_performance source, const kr_strip *strip, double seconds) {
    double gone = kr_strip_progress(strip, kr_min(seconds, strip->halt));
    kr_placement from = strip->from;
    if (strip->way == KR_WAY_STAY) {
        return from;
    }
    if (strip->way == KR_WAY_PATH) {
        return place_on_path(&source.plan->paths.items[strip->path], strip, gone);
    }
    if (strip->way == KR_WAY_GAIT) {
        source.action = strip->action;
        double phase =
            strip->phase - kr_max(0, ceil(strip->phase) - 1) - kr_min(0, floor(strip->phase));
        return kr_placement_compose(
            from, kr_placement_between(kr_root_placement(source, phase),
                                       kr_root_placement(source, phase + strip->passes * gone)));
    }
    bool is_turn = strip->way == KR_WAY_TURN;
    double elapsed = kr_clamp(
        (kr_min(kr_min(seconds, strip->halt), strip->end) - strip->start) / strip->length, 0, 1);
    double moved = is_turn ? 1 - pow(1 - elapsed, 3) : gone;
    return (kr_placement){
        from.x + (strip->to.x - from.x) * moved, from.z + (strip->to.z - from.z) * moved,
        from.heading + (strip->to.heading - from.heading) * (is_turn ? gone : kr_smoothstep(gone))};
}

// One joint in one lane at one time.
typedef struct {
    kr_performance source;
    const kr_strips *strips;
    uint32_t node;
    double seconds;
    const kr_affine *under;
} lane_pose;

// Returns false, and leaves the result alone, if the strip leaves the joint alone.
static bool play_strip(const lane_pose *p, const kr_strip *strip, bool runs_on, kr_affine *result) {
    kr_performance source = p->source;
    const kr_rig *rig = source.sampler->rig;
    source.action = strip->action;
    int32_t track = strip->action == KR_NONE
                        ? KR_NO_TRACK
                        : kr_performer_action_track(source.performer, strip->action, p->node);
    if (track == KR_NO_TRACK) {
        return false;
    }
    const kr_motion *motion = &rig->script->cast.actions.items[strip->action];
    double phase = kr_strip_phase(strip, p->seconds, runs_on);
    kr_joint_track joint = {p->node, track};
    kr_affine key = kr_performance_sample(source, joint, phase);
    double weight = strip->weight * kr_rig_read(rig, motion->weight, p->seconds, 1).x;
    *result = kr_motion_apply(rig, motion, joint, key, weight, *p->under);
    return true;
}

// Likewise, with the strips that it is still fading in over.
static bool play_fades(const lane_pose *p, int32_t index, bool runs_on, int depth,
                       kr_affine *result) {
    if (index == KR_NONE || depth == MOST_FADES) {
        return false;
    }
    const kr_strip *strip = &p->strips->items[index];
    if (strip->action == KR_NONE && p->seconds >= strip->fade_start + strip->fade) {
        return false;
    }
    kr_affine own = *p->under;
    kr_affine earlier = *p->under;
    bool moves = play_strip(p, strip, runs_on, &own);
    double age = kr_max(0, p->seconds) - strip->fade_start;
    if (age < strip->fade) {
        moves |= play_fades(p, strip->under, strip->under_runs_on, depth + 1, &earlier);
        own = moves ? kr_sampler_fade(p->source.sampler, &p->strips->items[strip->under + 1], age,
                                      earlier, own, kr_smoothstep(age / strip->fade))
                    : own;
    }
    *result = own;
    return moves;
}

kr_affine kr_plan_apply(kr_performance source, uint32_t node, double seconds, kr_affine under) {
    size_t lane_count = source.sampler->rig->script->cast.lanes.count;
    for (size_t lane = 0; lane < lane_count; lane++) {
        const kr_strips *strips = &source.plan->lanes[lane];
        if (strips->count == 0) {
            continue;
        }
        kr_affine beneath = under;
        play_fades(&(lane_pose){source, strips, node, seconds, &beneath},
                   kr_strips_find(strips, seconds), false, 0, &under);
    }
    return under;
}

kr_affine kr_plan_place(kr_performance source, double seconds, kr_affine key) {
    const kr_plan *plan = source.plan;
    const kr_strips *strips = &plan->lanes[KR_MAIN_LANE];
    int32_t index = kr_strips_find(strips, seconds);
    kr_placement at =
        index == KR_NONE ? plan->start : kr_strip_placement(source, &strips->items[index], seconds);
    at = source.sampler->rig->tried == plan ? source.sampler->rig->trial : at;
    double height = source.performer->actor->at.y;
    if (at.x == plan->rest.x && at.z == plan->rest.z && at.heading == plan->rest.heading &&
        !(fabs(height) > 0)) {
        return key;
    }
    kr_affine move = kr_placement_move(plan->rest, at);
    move.translation.y = isnan(height) ? 0 : height;
    return kr_affine_compose(plan->from_home,
                             kr_affine_compose(move, kr_affine_compose(plan->home, key)));
}
