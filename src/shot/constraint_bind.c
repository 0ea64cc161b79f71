#include "shot/constraint_bind.h"

#include "base/limits.h"

// 0 if there is none.
static uint32_t joint_above(const kr_scene *scene, uint32_t node) {
    do {
        node = scene->nodes.items[node].parent;
    } while (node != 0 && scene->nodes.items[node].kind != KR_NODE_JOINT);
    return node;
}

// The target that shares the nearest ancestor, so that each copy of a figure reaches for its own.
static uint32_t choose_target(const kr_scene *scene, const kr_node_list *targets, uint32_t node) {
    if (targets->count == 0) {
        return 0;
    }
    size_t after = kr_node_list_count_before(targets, node);
    for (uint32_t ancestor = node; ancestor != 0; ancestor = scene->nodes.items[ancestor].parent) {
        if (after < targets->count && targets->items[after] < scene->nodes.items[ancestor].end) {
            return targets->items[after];
        }
        if (after > 0 && targets->items[after - 1] >= ancestor) {
            return targets->items[after - 1];
        }
    }
    return targets->items[0];
}

// The latest "ground" constraint on the foot or above it. `grounds` has the latest on each node.
static int32_t find_carrier(const kr_scene *scene, const int32_t *grounds, uint32_t foot) {
    int32_t latest = KR_NONE;
    for (uint32_t node = foot; node != 0; node = scene->nodes.items[node].parent) {
        latest = grounds[node] > latest ? grounds[node] : latest;
    }
    return latest;
}

static bool add_bound_constraint(kr_scene *scene, kr_script *script, kr_bound_constraint bound,
                                 int32_t *grounds, kr_log *log) {
    kr_cast *cast = &script->cast;
    kr_constraint_kind kind = bound.constraint->kind;
    if (cast->bound_constraints.count == KR_MAX_CUES) {
        kr_log_error(log, "limit", bound.constraint->place,
                     "the constrained joints pass the limit of %d", KR_MAX_CUES);
        return false;
    }
    if (kind == KR_REACH || kind == KR_PLANT_FOOT) {
        bound.middle = joint_above(scene, bound.node);
        bound.base = joint_above(scene, bound.middle);
        bound.carrier = kind == KR_PLANT_FOOT ? find_carrier(scene, grounds, bound.node) : KR_NONE;
        if (bound.base == 0) {
            kr_log_error(log, "bad-value", bound.constraint->joint.place,
                         "'%s' needs two joints above it, as a wrist has an elbow and a shoulder",
                         bound.constraint->joint.name);
            return false;
        }
        scene->nodes.items[bound.middle].binding.constraint_count++;
        scene->nodes.items[bound.base].binding.constraint_count++;
    }
    scene->nodes.items[bound.node].binding.constraint_count++;
    if (kind == KR_RIDE_GROUND) {
        grounds[bound.node] = (int32_t)cast->bound_constraints.count;
    }
    KR_PUSH(cast->bound_constraints, bound);
    return true;
}

void kr_script_bind_constraints(kr_scene *scene, kr_script *script, kr_log *log) {
    const kr_cast *cast = &script->cast;
    int32_t *grounds = KR_NEW(int32_t, scene->nodes.count);
    for (size_t i = 0; i < scene->nodes.count; i++) {
        grounds[i] = KR_NONE;
    }
    bool good = true;
    for (size_t c = 0; good && c < cast->constraints.count; c++) {
        const kr_constraint *constraint = &cast->constraints.items[c];
        kr_node_list joints = kr_scene_select_some(scene, &constraint->joint, log);
        kr_node_list targets = {0};
        if (constraint->target.name) {
            targets = kr_scene_select_some(scene, &constraint->target, log);
        }
        kr_scene_check_surfaces(scene, &constraint->ground, log);
        for (size_t i = 0; good && i < joints.count; i++) {
            uint32_t node = joints.items[i];
            kr_bound_constraint bound = {constraint, node, choose_target(scene, &targets, node),
                                         .carrier = KR_NONE};
            good = add_bound_constraint(scene, script, bound, grounds, log);
        }
        free(joints.items);
        free(targets.items);
    }
    free(grounds);
}
