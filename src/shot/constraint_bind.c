// Ties each constraint to the joints that it selects.
#include "base/limits.h"
#include "scene/select.h"
#include "shot/script_bind.h"

// 0 if there is none.
static uint32_t joint_above(const kr_scene *scene, uint32_t node) {
    do {
        node = scene->nodes.items[node].parent;
    } while (node != 0 && scene->nodes.items[node].kind != KR_NODE_JOINT);
    return node;
}

// The nearest of kin, so that each copy of a figure reaches for its own.
static uint32_t choose_target(const kr_scene *scene, const kr_node_list *targets, uint32_t node) {
    size_t after = 0;
    while (after < targets->count && targets->items[after] < node) {
        after++;
    }
    for (uint32_t kin = node; kin != 0; kin = scene->nodes.items[kin].parent) {
        if (after < targets->count && targets->items[after] < scene->nodes.items[kin].end) {
            return targets->items[after];
        }
        if (after > 0 && targets->items[after - 1] >= kin) {
            return targets->items[after - 1];
        }
    }
    return targets->count > 0 ? targets->items[0] : 0;
}

static int32_t find_carrier(const kr_scene *scene, const kr_cast *cast, uint32_t foot) {
    for (int32_t i = (int32_t)cast->bound_constraints.count; i-- > 0;) {
        const kr_bound_constraint *tie = &cast->bound_constraints.items[i];
        if (tie->constraint->kind == KR_RIDE_GROUND && tie->node <= foot &&
            foot < scene->nodes.items[tie->node].end) {
            return i;
        }
    }
    return KR_NONE;
}

static bool add_bound_constraint(kr_scene *scene, kr_script *script, kr_bound_constraint tie,
                                 kr_log *log) {
    kr_cast *cast = &script->cast;
    kr_constraint_kind kind = tie.constraint->kind;
    if (cast->bound_constraints.count == KR_MAX_CUES) {
        kr_log_error(log, "limit", tie.constraint->place,
                     "the constrained joints pass the limit of %d", KR_MAX_CUES);
        return false;
    }
    if (kind == KR_REACH || kind == KR_PLANT_FOOT) {
        tie.middle = joint_above(scene, tie.node);
        tie.base = joint_above(scene, tie.middle);
        tie.carrier = kind == KR_PLANT_FOOT ? find_carrier(scene, cast, tie.node) : KR_NONE;
        if (tie.base == 0) {
            kr_log_error(log, "bad-value", tie.constraint->joint.place,
                         "'%s' needs two joints above it, as a wrist has an elbow and a shoulder",
                         tie.constraint->joint.name);
            return false;
        }
        scene->nodes.items[tie.middle].binding.constraint_count++;
        scene->nodes.items[tie.base].binding.constraint_count++;
    }
    scene->nodes.items[tie.node].binding.constraint_count++;
    KR_PUSH(cast->bound_constraints, tie);
    return true;
}

void kr_script_bind_constraints(kr_scene *scene, kr_script *script, kr_log *log) {
    const kr_cast *cast = &script->cast;
    bool tied = true;
    for (size_t c = 0; tied && c < cast->constraints.count; c++) {
        const kr_constraint *constraint = &cast->constraints.items[c];
        kr_node_list joints = kr_scene_select_some(scene, &constraint->joint, log);
        kr_node_list targets = {0};
        if (constraint->target.name) {
            targets = kr_scene_select_some(scene, &constraint->target, log);
        }
        kr_scene_check_surfaces(scene, &constraint->ground, log);
        for (size_t i = 0; tied && i < joints.count; i++) {
            uint32_t node = joints.items[i];
            tied = add_bound_constraint(scene, script,
                                        (kr_bound_constraint){constraint, node,
                                                              choose_target(scene, &targets, node),
                                                              .carrier = KR_NONE},
                                        log);
        }
        free(joints.items);
        free(targets.items);
    }
}
