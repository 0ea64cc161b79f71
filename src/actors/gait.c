#include "actors/gait.h"

#include "actors/feet.h"

enum { HEADING_SAMPLES = 64 };

#define POP_RATIO 1.5 // of the way from the last key back to the first, to the longest step
#define SAME_POSE 1e-4

static bool plays_channels(kr_performance p) {
    int32_t clip = kr_performance_motion(p)->clip;
    return clip != KR_NONE && p.sampler->rig->scene->clips.items[clip].has_channels;
}

static double distance_between(kr_placement a, kr_placement b) {
    return hypot(a.x - b.x, a.z - b.z);
}

// A looping key file lacks the key that ends its lap. If it travels, that is one more step on.
static void close_lap(kr_performance p, kr_gait *gait) {
    const kr_clip *clip = &p.sampler->rig->scene->clips.items[kr_performance_motion(p)->clip];
    size_t track = (size_t)kr_root_track(p);
    kr_placement first =
        kr_plan_locate(p.plan, *kr_clip_key(clip, track, 0), p.plan->modelled_heading);
    kr_placement before = first;
    kr_placement last = first;
    double longest = 0;
    double widest = 0;
    for (size_t k = 1; k < clip->key_count; k++) {
        before = last;
        last = kr_plan_locate(p.plan, *kr_clip_key(clip, track, k), last.heading);
        longest = kr_max(longest, distance_between(before, last));
        widest = kr_max(widest, fabs(last.heading - before.heading));
    }
    double seam = fabs(kr_shortest_turn(last.heading - first.heading));
    bool turns_on = seam > POP_RATIO * widest + 1e-9;
    gait->travels_on = turns_on || distance_between(first, last) > POP_RATIO * longest + 1e-9;
    if (gait->travels_on) {
        kr_placement second = kr_plan_locate(p.plan, *kr_clip_key(clip, track, 1), first.heading);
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

static bool ends_as_it_starts(kr_performance p, const kr_gait *gait) {
    bool same = true;
    for (uint32_t node = p.performer->node; same && node < p.performer->end; node++) {
        int32_t track = kr_performer_action_track(p.performer, p.action, node);
        if (track == KR_NO_TRACK) {
            continue;
        }
        kr_joint_track joint = {node, track};
        kr_affine last =
            kr_motion_sample(p.sampler, kr_performance_motion(p), joint, KR_WRAP_CLAMP, 1);
        if (node == p.performer->node) {
            last = kr_plan_move_key(p.plan, kr_placement_compose(gait->first, gait->keyed),
                                    gait->first, last);
        }
        same = is_same_pose(
            kr_motion_sample(p.sampler, kr_performance_motion(p), joint, KR_WRAP_CLAMP, 0), last);
    }
    return same;
}

static void measure_root(kr_performance p, kr_gait *gait) {
    const kr_motion *motion = kr_performance_motion(p);
    if (motion->is_cycle && motion->clip != KR_NONE && !plays_channels(p)) {
        close_lap(p, gait);
    }
    kr_placement first = kr_plan_locate(p.plan, kr_root_sample(p, 0), p.plan->modelled_heading);
    kr_placement last = first;
    double mean = 0;
    for (int i = 1; i <= HEADING_SAMPLES; i++) {
        double before = last.heading;
        last = kr_plan_locate(p.plan, kr_root_sample(p, (double)i / HEADING_SAMPLES), before);
        mean += (before + last.heading) / 2 / HEADING_SAMPLES;
    }
    gait->first = first;
    gait->keyed = kr_placement_between(first, last);
    gait->is_seamless = motion->is_cycle || ends_as_it_starts(p, gait);
    if (gait->is_seamless) { // hips swing to and fro, and the heading is the middle of that
        double swing = mean - (first.heading + last.heading) / 2;
        gait->first.heading += swing;
        last.heading += swing;
        gait->keyed = kr_placement_between(gait->first, last);
    }
}

// The travel of the first joint below the top that drifts.
static kr_placement measure_drift(kr_performance p) {
    const kr_node *nodes = p.sampler->rig->scene->nodes.items;
    uint32_t top = p.performer->node;
    for (uint32_t node = top + 1; plays_channels(p) && node < p.performer->end; node++) {
        kr_joint_track joint = {node, kr_performer_action_track(p.performer, p.action, node)};
        kr_vec3 drift =
            joint.track == KR_NO_TRACK ? kr_vec3_splat(0) : kr_performance_drift(p, joint);
        if (kr_vec3_largest(drift) > 0) {
            kr_affine *pose = kr_performance_pose(p, 0);
            kr_affine socket =
                kr_affine_compose(pose[nodes[node].parent - top], nodes[node].offset);
            free(pose);
            drift = kr_mat3_apply(&socket.linear, drift);
            return (kr_placement){drift.x, drift.z, 0};
        }
    }
    return (kr_placement){0};
}

void kr_gait_measure_feet(kr_performance p, kr_gait *gait) {
    if (!gait->has_measured_feet) {
        kr_footwork footwork = kr_footwork_measure(p);
        gait->stride = footwork.stride;
        gait->has_measured_feet = true;
        free(footwork.steps.items);
    }
}

void kr_gait_measure(kr_performance p, kr_gait *gait) {
    const kr_motion *motion = kr_performance_motion(p);
    *gait = (kr_gait){.is_measured = true};
    if (kr_root_track(p) == KR_NO_TRACK) {
        gait->is_seamless = motion->is_cycle || ends_as_it_starts(p, gait);
    } else {
        measure_root(p, gait);
    }
    kr_placement travel = {motion->travel.x, motion->travel.z, 0};
    if (motion->travels_by_feet) {
        kr_gait_measure_feet(p, gait);
        travel = (kr_placement){gait->stride.x - gait->keyed.x, gait->stride.z - gait->keyed.z, 0};
    } else {
        travel = kr_placement_add(travel, measure_drift(p), 1);
    }
    gait->added = (kr_placement){travel.x, travel.z, motion->turn};
    gait->whole = kr_placement_add(gait->keyed, gait->added, 1);
}
