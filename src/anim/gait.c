#include "anim/gait.h"

#include "math/quaternion.h"

enum { HEADING_SAMPLES = 64 };

#define POP_RATIO 1.5 // of the way from the last key back to the first, to the longest step
#define SAME_POSE 1e-4

static const kr_motion *motion_of(kr_gait_source s) {
    return &s.sampler->rig->script->cast.actions.items[s.action];
}

// KR_NO_TRACK unless its keys carry the performer.
static int32_t root_track(kr_gait_source s) {
    const kr_motion *motion = motion_of(s);
    return motion->is_additive || motion->lane != KR_MAIN_LANE
               ? KR_NO_TRACK
               : kr_performer_action_track(s.performer, s.action, s.performer->node);
}

static kr_affine move_key(const kr_plan *plan, kr_placement from, kr_placement to, kr_affine key) {
    kr_affine moved =
        kr_affine_compose(kr_placement_move(from, to), kr_affine_compose(plan->home, key));
    return kr_affine_compose(plan->from_home, moved);
}

static kr_affine sample_root(kr_gait_source s, const kr_gait *gait, double phase) {
    const kr_motion *motion = motion_of(s);
    int32_t track = root_track(s);
    if (!gait->travels_on) { // the last instant of a loop, which is not its first again
        return kr_motion_sample(s.sampler, motion, track, kr_motion_wrap(motion),
                                motion->is_cycle ? kr_min(phase, 1 - 1e-12) : phase);
    }
    const kr_clip *clip = &s.sampler->rig->scene->clips.items[motion->clip];
    double last = (double)clip->key_count - 1;
    double key = phase * (last + 1);
    kr_affine own = kr_motion_sample(s.sampler, motion, track, KR_WRAP_CLAMP, key / last);
    if (key <= last) {
        return own;
    }
    kr_affine next = move_key(s.plan, gait->first, kr_placement_compose(gait->first, gait->keyed),
                              *kr_clip_key(clip, (size_t)track, 0));
    return kr_rig_blend(s.sampler->rig, own, next, key - last);
}

kr_placement kr_plan_locate(const kr_plan *plan, kr_affine key, double near) {
    kr_affine world = kr_affine_compose(plan->home, key);
    kr_quat turn = kr_quat_nearest(kr_mat3_multiply(world.linear, plan->from_home.linear));
    bool has_heading = turn.w * turn.w + turn.v.y * turn.v.y > 0.1;
    double heading = plan->modelled_heading + 2 * atan2(turn.v.y, turn.w);
    return (kr_placement){world.translation.x, world.translation.z,
                          has_heading ? kr_heading_near(heading, near) : near};
}

static double distance_between(kr_placement a, kr_placement b) {
    return hypot(a.x - b.x, a.z - b.z);
}

// A looping key file lacks the key that ends its lap. If it travels, that is one more step on.
static void close_lap(kr_gait_source s, kr_gait *gait) {
    const kr_clip *clip = &s.sampler->rig->scene->clips.items[motion_of(s)->clip];
    size_t track = (size_t)root_track(s);
    kr_placement first =
        kr_plan_locate(s.plan, *kr_clip_key(clip, track, 0), s.plan->modelled_heading);
    kr_placement before = first;
    kr_placement last = first;
    double longest = 0;
    double widest = 0;
    for (size_t k = 1; k < clip->key_count; k++) {
        before = last;
        last = kr_plan_locate(s.plan, *kr_clip_key(clip, track, k), last.heading);
        longest = kr_max(longest, distance_between(before, last));
        widest = kr_max(widest, fabs(last.heading - before.heading));
    }
    double seam = fabs(remainder(last.heading - first.heading, 2 * KR_PI));
    bool turns_on = seam > POP_RATIO * widest + 1e-9;
    gait->travels_on = turns_on || distance_between(first, last) > POP_RATIO * longest + 1e-9;
    if (gait->travels_on) {
        kr_placement second = kr_plan_locate(s.plan, *kr_clip_key(clip, track, 1), first.heading);
        kr_placement next = {
            last.x + (last.x - before.x + second.x - first.x) / 2,
            last.z + (last.z - before.z + second.z - first.z) / 2,
            turns_on ? last.heading +
                           (last.heading - before.heading + second.heading - first.heading) / 2
                     : kr_heading_near(first.heading, last.heading)};
        if (turns_on) { // the last step goes on round the same bend
            kr_placement bent = kr_placement_compose(last, kr_placement_between(before, last));
            next = (kr_placement){bent.x, bent.z, next.heading};
        }
        gait->first = first;
        gait->keyed = kr_placement_between(first, next);
    }
}

static bool is_same_pose(kr_affine a, kr_affine b) {
    return kr_mat3_norm(kr_mat3_add_scaled(a.linear, b.linear, -1)) <=
               SAME_POSE * kr_mat3_norm(a.linear) &&
           kr_vec3_distance(a.translation, b.translation) <=
               SAME_POSE * kr_max(1e-5, kr_vec3_length(a.translation));
}

static bool ends_as_it_starts(kr_gait_source s, const kr_gait *gait) {
    bool same = true;
    for (uint32_t node = s.performer->node; same && node < s.performer->end; node++) {
        int32_t track = kr_performer_action_track(s.performer, s.action, node);
        if (track == KR_NO_TRACK) {
            continue;
        }
        kr_affine last = kr_motion_sample(s.sampler, motion_of(s), track, KR_WRAP_CLAMP, 1);
        if (node == s.performer->node) {
            last =
                move_key(s.plan, kr_placement_compose(gait->first, gait->keyed), gait->first, last);
        }
        same =
            is_same_pose(kr_motion_sample(s.sampler, motion_of(s), track, KR_WRAP_CLAMP, 0), last);
    }
    return same;
}

static kr_placement add_own_travel(const kr_motion *motion, kr_placement keyed, double phase) {
    return (kr_placement){keyed.x + motion->travel.x * phase, keyed.z + motion->travel.z * phase,
                          keyed.heading + motion->turn * phase};
}

kr_gait kr_gait_measure(kr_gait_source s) {
    const kr_motion *motion = motion_of(s);
    kr_gait gait = {.is_measured = true, .is_seamless = true};
    if (root_track(s) == KR_NO_TRACK) {
        gait.is_seamless = motion->is_cycle || ends_as_it_starts(s, &gait);
        gait.whole = add_own_travel(motion, gait.keyed, 1);
        return gait;
    }
    if (motion->is_cycle && motion->clip != KR_NONE) {
        close_lap(s, &gait);
    }
    kr_placement first = kr_plan_locate(s.plan, sample_root(s, &gait, 0), s.plan->modelled_heading);
    kr_placement last = first;
    double mean = 0;
    for (int i = 1; i <= HEADING_SAMPLES; i++) {
        double before = last.heading;
        last = kr_plan_locate(s.plan, sample_root(s, &gait, (double)i / HEADING_SAMPLES), before);
        mean += (before + last.heading) / 2 / HEADING_SAMPLES;
    }
    gait.first = first;
    gait.keyed = kr_placement_between(first, last);
    gait.is_seamless = motion->is_cycle || ends_as_it_starts(s, &gait);
    if (gait.is_seamless) { // hips swing to and fro, and the heading is the middle of that
        double swing = mean - (first.heading + last.heading) / 2;
        gait.first.heading += swing;
        last.heading += swing;
        gait.keyed = kr_placement_between(gait.first, last);
    }
    gait.whole = add_own_travel(motion, gait.keyed, 1);
    return gait;
}

static kr_placement keyed_placement(const kr_plan *plan, const kr_gait *gait, kr_affine key,
                                    double phase) {
    kr_vec3 at = kr_affine_apply(&plan->home, key.translation);
    return (kr_placement){at.x, at.z, gait->first.heading + gait->keyed.heading * phase};
}

kr_placement kr_gait_placement(kr_gait_source s, double phase) {
    const kr_gait *gait = &s.plan->gaits[s.action];
    if (phase > 1) {
        return kr_placement_compose(gait->whole, kr_gait_placement(s, phase - 1));
    }
    if (phase < 0) {
        return kr_placement_between(gait->whole, kr_gait_placement(s, phase + 1));
    }
    kr_placement keyed = {0};
    if (root_track(s) != KR_NO_TRACK) {
        keyed = kr_placement_between(
            gait->first, keyed_placement(s.plan, gait, sample_root(s, gait, phase), phase));
    }
    return add_own_travel(motion_of(s), keyed, phase);
}

kr_affine kr_gait_sample_in_place(kr_gait_source s, double phase) {
    const kr_motion *motion = motion_of(s);
    const kr_gait *gait = &s.plan->gaits[s.action];
    phase = motion->is_cycle ? phase - floor(phase) : kr_clamp(phase, 0, 1);
    kr_affine key = sample_root(s, gait, phase);
    return move_key(s.plan, keyed_placement(s.plan, gait, key, phase), s.plan->keyed_rest, key);
}
