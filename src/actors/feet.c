// A foot is planted while it is near the bottom of its path. The keys stay as they are, and the
// actor is given the speed at which its planted feet stand still.
#include "actors/feet.h"

#include "anim/rig.h"

#include <string.h>

enum { SAMPLES = 96 };       // of a pass
enum { LEAST_SUPPORT = 10 }; // samples for which a foot alone bears the body

// As shares of the height over which the performer's joints range.
#define NEAR_FLOOR 0.1  // how far a foot's lowest point may be above the lowest of all
#define LEAST_LIFT 0.01 // a joint that rises less is no foot
// As shares of a foot's own lift.
#define PLANTED 0.15
#define AIRBORNE 0.5

#define SAME_STEP 0.04 // phases; feet that land closer together than this make one footstep

typedef struct {
    uint32_t node;
    kr_vec3 at[SAMPLES + 1];
    double lowest, lift;
} foot;

typedef KR_ARRAY(foot) foot_list;

// What a joint does while the action leaves it alone.
static kr_affine standing_key(kr_performance p, uint32_t node) {
    const kr_rig *rig = p.sampler->rig;
    if (rig->scene->nodes.items[node].binding.track != KR_NO_TRACK) {
        return kr_rig_sample_clip(rig, node, KR_WRAP_CLAMP, 0);
    }
    return (kr_affine){kr_mat3_identity(), p.plan->stance[node - p.performer->node]};
}

kr_affine *kr_performance_pose(kr_performance p, double phase) {
    const kr_node *nodes = p.sampler->rig->scene->nodes.items;
    uint32_t top = p.performer->node;
    kr_affine *pose = KR_NEW(kr_affine, p.performer->end - top);
    kr_affine home =
        kr_affine_compose(kr_placement_move(p.plan->keyed_rest, (kr_placement){0}), p.plan->home);
    kr_sampler sampler = {.rig = p.sampler->rig}; // so that variables are read at time 0
    p.sampler = &sampler;
    for (uint32_t node = top; node < p.performer->end; node++) {
        kr_joint_track joint = {node, kr_performer_action_track(p.performer, p.action, node)};
        kr_affine key = joint.track == KR_NO_TRACK ? standing_key(p, node)
                                                   : kr_performance_sample(p, joint, phase);
        kr_affine socket =
            node == top ? home
                        : kr_affine_compose(pose[nodes[node].parent - top], nodes[node].offset);
        pose[node - top] = kr_affine_compose(socket, key);
    }
    return pose;
}

// The path of each joint that could be a foot.
static foot_list trace_joints(kr_performance p) {
    const kr_node *nodes = p.sampler->rig->scene->nodes.items;
    foot_list joints = {0};
    for (uint32_t node = p.performer->node; node < p.performer->end; node++) {
        if (nodes[node].kind == KR_NODE_JOINT && !kr_node_morph(&nodes[node])) {
            KR_PUSH(joints, (foot){.node = node, .lowest = INFINITY});
        }
    }
    for (int k = 0; k <= SAMPLES; k++) {
        kr_affine *pose = kr_performance_pose(p, (double)k / SAMPLES);
        for (size_t i = 0; i < joints.count; i++) {
            joints.items[i].at[k] = pose[joints.items[i].node - p.performer->node].translation;
        }
        free(pose);
    }
    for (size_t i = 0; i < joints.count; i++) {
        foot *joint = &joints.items[i];
        double highest = -INFINITY;
        for (int k = 0; k <= SAMPLES; k++) {
            joint->lowest = kr_min(joint->lowest, joint->at[k].y);
            highest = kr_max(highest, joint->at[k].y);
        }
        joint->lift = highest - joint->lowest;
    }
    return joints;
}

static void keep_named_feet(kr_performance p, foot_list *joints) {
    const kr_joint_links *names = &kr_performance_motion(p)->feet;
    uint32_t top = p.performer->node;
    bool *is_named = KR_NEW(bool, p.performer->end - top);
    for (size_t i = 0; i < names->count; i++) {
        kr_node_list found =
            kr_scene_select(p.sampler->rig->scene, names->items[i].name, top, p.performer->end);
        for (size_t k = 0; k < found.count; k++) {
            is_named[found.items[k] - top] = true;
        }
        free(found.items);
    }
    size_t kept = 0;
    for (size_t i = 0; i < joints->count; i++) {
        if (is_named[joints->items[i].node - top]) {
            joints->items[kept++] = joints->items[i];
        }
    }
    joints->count = kept;
    free(is_named);
}

static double measure_height(const foot_list *joints) {
    double bottom = INFINITY;
    double top = -INFINITY;
    for (size_t i = 0; i < joints->count; i++) {
        bottom = kr_min(bottom, joints->items[i].lowest);
        top = kr_max(top, joints->items[i].lowest + joints->items[i].lift);
    }
    return top - bottom;
}

static void keep_lifting_joints(foot_list *joints, double least_lift) {
    size_t kept = 0;
    for (size_t i = 0; i < joints->count; i++) {
        if (joints->items[i].lift > least_lift) {
            joints->items[kept++] = joints->items[i];
        }
    }
    joints->count = kept;
}

static void keep_low_joints(foot_list *joints, double margin) {
    double floor = INFINITY;
    for (size_t i = 0; i < joints->count; i++) {
        floor = kr_min(floor, joints->items[i].lowest);
    }
    size_t kept = 0;
    for (size_t i = 0; i < joints->count; i++) {
        if (joints->items[i].lowest <= floor + margin) {
            joints->items[kept++] = joints->items[i];
        }
    }
    joints->count = kept;
}

static bool is_called_foot(const char *name) {
    static const char *const words[] = {"foot", "toe", "ankle", "paw", "hoof"};
    for (size_t i = 0; i < KR_COUNT(words); i++) {
        if (strcasestr(name, words[i])) {
            return true;
        }
    }
    return false;
}

// A long arm's knuckles may come as low as the feet, so names decide where they can.
static void prefer_joints_called_feet(const kr_node *nodes, foot_list *joints) {
    size_t kept = 0;
    for (size_t i = 0; i < joints->count; i++) {
        if (is_called_foot(nodes[joints->items[i].node].name)) {
            joints->items[kept++] = joints->items[i];
        }
    }
    joints->count = kept > 0 ? kept : joints->count;
}

static bool is_low(const foot *own, int k) {
    return kr_max(own->at[k].y, own->at[k + 1].y) <= own->lowest + PLANTED * own->lift;
}

// How far the body would have to go in a pass, for the foot to stand still after this sample.
static kr_vec3 push_of(const foot *own, int k) {
    kr_vec3 push = kr_vec3_scale(kr_vec3_subtract(own->at[k], own->at[k + 1]), SAMPLES);
    push.y = 0;
    return push;
}

// The way that the low feet push the body most of the time: along z or x, either way. A stiff leg
// is as low on its way forward as on its way back, so a near tie goes to +z or +x.
static kr_vec3 find_direction(const foot_list *feet) {
    double sweep[3] = {0};
    double ahead[3] = {0};
    double behind[3] = {0};
    for (size_t i = 0; i < feet->count; i++) {
        for (int k = 0; k < SAMPLES; k++) {
            kr_vec3 push =
                is_low(&feet->items[i], k) ? push_of(&feet->items[i], k) : kr_vec3_splat(0);
            for (int axis = 0; axis < 3; axis++) {
                sweep[axis] += fabs(push.at[axis]);
                ahead[axis] += push.at[axis] > 0;
                behind[axis] += push.at[axis] < 0;
            }
        }
    }
    int axis = sweep[0] > sweep[2] ? 0 : 2;
    kr_vec3 direction = kr_vec3_splat(0);
    direction.at[axis] = behind[axis] > 1.25 * ahead[axis] ? -1 : 1;
    return direction;
}

static bool is_planted(const foot *own, int k, kr_vec3 direction) {
    return is_low(own, k) && kr_vec3_dot(push_of(own, k), direction) > 0;
}

// The joint that is planted for the most samples at which no foot is yet; or SIZE_MAX.
static size_t find_next_foot(const foot_list *joints, kr_vec3 direction, const bool *is_borne) {
    size_t best = SIZE_MAX;
    int most = LEAST_SUPPORT - 1;
    for (size_t i = 0; i < joints->count; i++) {
        int supports = 0;
        for (int k = 0; k < SAMPLES; k++) {
            supports += !is_borne[k] && is_planted(&joints->items[i], k, direction);
        }
        if (supports > most) {
            most = supports;
            best = i;
        }
    }
    return best;
}

// As few joints as it takes to bear the body through the pass. That leaves one of an ankle and its
// toes, and no hand that only brushes the floor.
static void keep_supporting_joints(foot_list *joints, kr_vec3 direction) {
    bool is_borne[SAMPLES] = {0};
    foot_list feet = {0};
    for (size_t next = 0; (next = find_next_foot(joints, direction, is_borne)) != SIZE_MAX;) {
        KR_PUSH(feet, joints->items[next]);
        for (int k = 0; k < SAMPLES; k++) {
            is_borne[k] |= is_planted(&KR_LAST(feet), k, direction);
        }
    }
    free(joints->items);
    *joints = feet;
}

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median leaves out the moments at which a foot is landing or lifting.
static double measure_stride(const foot_list *feet, kr_vec3 direction) {
    KR_ARRAY(double) pushes = {0};
    for (size_t i = 0; i < feet->count; i++) {
        for (int k = 0; k < SAMPLES; k++) {
            if (is_planted(&feet->items[i], k, direction)) {
                KR_PUSH(pushes, kr_vec3_dot(push_of(&feet->items[i], k), direction));
            }
        }
    }
    double median = 0;
    if (pushes.count > 0) {
        qsort(pushes.items, pushes.count, sizeof(double), compare_numbers);
        median = pushes.items[pushes.count / 2];
    }
    free(pushes.items);
    return median;
}

static int find_highest_sample(const foot *own) {
    int highest = 0;
    for (int k = 1; k < SAMPLES; k++) {
        highest = own->at[k].y > own->at[highest].y ? k : highest;
    }
    return highest;
}

// A foot must rise well clear of the floor before it can step again. A cycle is followed once
// round from the foot's highest point.
static void add_steps(const foot *own, kr_vec3 direction, bool is_cycle, kr_footwork *footwork) {
    int first = is_cycle ? find_highest_sample(own) : 0;
    bool may_step = !is_low(own, first);
    int down = KR_NONE;
    for (int i = first; i < first + SAMPLES; i++) {
        int k = i % SAMPLES;
        if (own->at[k].y > own->lowest + AIRBORNE * own->lift) {
            may_step = true;
        } else if (is_planted(own, k, direction) && may_step) {
            may_step = false;
            down = i;
            KR_PUSH(footwork->steps, (kr_footstep){own->node, (double)k / SAMPLES, 0});
        }
        if (down != KR_NONE && !may_step && is_planted(own, k, direction)) {
            kr_footstep *step = &KR_LAST(footwork->steps);
            step->up = step->down + (double)(i + 1 - down) / SAMPLES;
        }
    }
}

static int compare_steps(const void *left, const void *right) {
    const kr_footstep *a = left;
    const kr_footstep *b = right;
    if (a->down != b->down) {
        return a->down < b->down ? -1 : 1;
    }
    return (a->foot > b->foot) - (a->foot < b->foot);
}

static void merge_steps(kr_footwork *footwork) {
    if (footwork->steps.count < 2) {
        return;
    }
    kr_footstep *steps = footwork->steps.items;
    qsort(steps, footwork->steps.count, sizeof *steps, compare_steps);
    size_t kept = 1;
    for (size_t i = 1; i < footwork->steps.count; i++) {
        if (steps[i].down - steps[kept - 1].down > SAME_STEP) {
            steps[kept++] = steps[i];
        }
    }
    footwork->steps.count = kept;
}

kr_footwork kr_footwork_measure(kr_performance p) {
    const kr_motion *motion = kr_performance_motion(p);
    foot_list feet = trace_joints(p);
    if (motion->feet.count > 0) {
        keep_named_feet(p, &feet);
    } else {
        double height = measure_height(&feet);
        keep_lifting_joints(&feet, LEAST_LIFT * height);
        keep_low_joints(&feet, NEAR_FLOOR * height);
        prefer_joints_called_feet(p.sampler->rig->scene->nodes.items, &feet);
    }
    kr_vec3 direction = find_direction(&feet);
    if (motion->feet.count == 0) {
        keep_supporting_joints(&feet, direction);
    }
    kr_vec3 stride = kr_vec3_scale(direction, measure_stride(&feet, direction));
    kr_footwork footwork = {.stride = {stride.x, stride.z, 0}};
    for (size_t i = 0; i < feet.count; i++) {
        add_steps(&feet.items[i], direction, motion->is_cycle, &footwork);
    }
    merge_steps(&footwork);
    free(feet.items);
    return footwork;
}
