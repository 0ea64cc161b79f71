#include "anim/takes.h"

// Fades that overlap deeper than this are cut short.
enum { MOST_FADES = 64 };

static double smooth(double share) {
    share = kr_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

// From 0 to 1, on a cubic with the take's two slopes.
static double progress(const kr_take *take, double seconds) {
    double s = kr_clamp((kr_min(seconds, take->end) - take->start) / take->length, 0, 1);
    return seconds >= take->start + take->length && take->end >= take->start + take->length
               ? 1
               : smooth(s) + s * (1 - s) * (take->slopes[0] * (1 - s) - take->slopes[1] * s);
}

double kr_take_phase(const kr_take *take, double seconds, bool runs_on) {
    double beyond = runs_on ? kr_max(0, seconds - take->end) / take->length * take->slopes[1] : 0;
    return take->phase + take->passes * (progress(take, seconds) + beyond);
}

static kr_placement place_on_path(const kr_path *path, const kr_take *take, double gone) {
    double share = take->shares[0] + (take->shares[1] - take->shares[0]) * gone;
    kr_vec3 at = kr_path_position(path, share);
    kr_vec3 ahead = kr_path_heading(path, share);
    // `to` holds how far off the path's heading the performer starts.
    return (kr_placement){at.x, at.z,
                          atan2(ahead.x, ahead.z) + take->to.heading * (1 - smooth(gone))};
}

kr_placement kr_take_placement(kr_gait_source source, const kr_take *take, double seconds) {
    double gone = progress(take, kr_min(seconds, take->halt));
    kr_placement from = take->from;
    if (take->way == KR_WAY_STAY) {
        return from;
    }
    if (take->way == KR_WAY_PATH) {
        return place_on_path(&source.plan->paths.items[take->path], take, gone);
    }
    if (take->way == KR_WAY_GAIT) {
        source.action = take->action;
        double phase =
            take->phase - kr_max(0, ceil(take->phase) - 1) - kr_min(0, floor(take->phase));
        return kr_placement_compose(
            from, kr_placement_between(kr_gait_placement(source, phase),
                                       kr_gait_placement(source, phase + take->passes * gone)));
    }
    bool is_turn = take->way == KR_WAY_TURN;
    double elapsed = kr_clamp(
        (kr_min(kr_min(seconds, take->halt), take->end) - take->start) / take->length, 0, 1);
    double moved = is_turn ? 1 - pow(1 - elapsed, 3) : gone;
    return (kr_placement){
        from.x + (take->to.x - from.x) * moved, from.z + (take->to.z - from.z) * moved,
        from.heading + (take->to.heading - from.heading) * (is_turn ? gone : smooth(gone))};
}

// The last that has started, or KR_NONE. One that opens the film also holds before it.
static int32_t find_take(const kr_takes *takes, double seconds) {
    size_t low = 0;
    size_t high = takes->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (takes->items[middle].start <= kr_max(0, seconds)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (int32_t)low - 1;
}

double kr_plan_distance(const kr_plan *plan, double seconds) {
    int32_t index = find_take(&plan->lanes[KR_MAIN_LANE], seconds);
    const kr_take *take = index == KR_NONE ? NULL : &plan->lanes[KR_MAIN_LANE].items[index];
    return take ? take->odometer + take->distance * progress(take, kr_min(seconds, take->halt)) : 0;
}

double kr_takes_age(const kr_takes *takes, int32_t action, double seconds, double otherwise) {
    for (int32_t i = find_take(takes, seconds); i != KR_NONE; i = takes->items[i].under) {
        if (takes->items[i].action == action) {
            return seconds - takes->items[i].cued;
        }
    }
    return otherwise;
}

// One joint in one lane at one time.
typedef struct {
    kr_gait_source source;
    const kr_takes *takes;
    uint32_t node;
    double seconds;
    const kr_affine *under;
} lane_pose;

// Returns false, and leaves the result alone, if the take leaves the joint alone.
static bool play_take(const lane_pose *p, const kr_take *take, bool runs_on, kr_affine *result) {
    kr_gait_source source = p->source;
    const kr_rig *rig = source.sampler->rig;
    source.action = take->action;
    int32_t track = take->action == KR_NONE
                        ? KR_NO_TRACK
                        : kr_performer_action_track(source.performer, take->action, p->node);
    if (track == KR_NO_TRACK) {
        return false;
    }
    const kr_motion *motion = &rig->script->cast.actions.items[take->action];
    double phase = kr_take_phase(take, p->seconds, runs_on);
    bool carries =
        p->node == source.performer->node && motion->lane == KR_MAIN_LANE && !motion->is_additive;
    kr_affine key =
        carries ? kr_gait_sample_in_place(source, phase)
                : kr_motion_sample(source.sampler, motion, track, kr_motion_wrap(motion), phase);
    double weight = take->weight * kr_rig_read(rig, motion->weight, p->seconds, 1).x;
    *result = kr_motion_apply(rig, motion, track, key, weight, *p->under);
    return true;
}

// Likewise, with the takes that it is still fading in over.
static bool play_fades(const lane_pose *p, int32_t index, bool runs_on, int depth,
                       kr_affine *result) {
    if (index == KR_NONE || depth == MOST_FADES) {
        return false;
    }
    const kr_take *take = &p->takes->items[index];
    if (take->action == KR_NONE && p->seconds >= take->fade_start + take->fade) {
        return false;
    }
    kr_affine own = *p->under;
    kr_affine earlier = *p->under;
    bool moves = play_take(p, take, runs_on, &own);
    double age = kr_max(0, p->seconds) - take->fade_start;
    if (age < take->fade) {
        moves |= play_fades(p, take->under, take->under_runs_on, depth + 1, &earlier);
        own = moves ? kr_sampler_fade(p->source.sampler, &p->takes->items[take->under + 1], age,
                                      earlier, own, smooth(age / take->fade))
                    : own;
    }
    *result = own;
    return moves;
}

kr_affine kr_plan_apply(kr_gait_source source, uint32_t node, double seconds, kr_affine under) {
    size_t lane_count = source.sampler->rig->script->cast.lanes.count;
    for (size_t lane = 0; lane < lane_count; lane++) {
        const kr_takes *takes = &source.plan->lanes[lane];
        if (takes->count == 0) {
            continue;
        }
        kr_affine beneath = under;
        play_fades(&(lane_pose){source, takes, node, seconds, &beneath}, find_take(takes, seconds),
                   false, 0, &under);
    }
    return under;
}

kr_affine kr_plan_carriage(kr_gait_source source, double seconds) {
    const kr_rig *rig = source.sampler->rig;
    const kr_node *node = &rig->scene->nodes.items[source.performer->node];
    kr_affine socket =
        kr_affine_compose(kr_rig_pose_node(rig, node->parent, seconds), node->offset);
    return kr_affine_compose(socket, source.plan->from_home);
}

kr_affine kr_plan_place(kr_gait_source source, double seconds, kr_affine key) {
    const kr_plan *plan = source.plan;
    const kr_takes *takes = &plan->lanes[KR_MAIN_LANE];
    int32_t index = find_take(takes, seconds);
    kr_placement at =
        index == KR_NONE ? plan->start : kr_take_placement(source, &takes->items[index], seconds);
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
