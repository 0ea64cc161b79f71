// Where each performer stands before any cue.
#include "anim/direct.h"
#include "anim/walls.h"

static kr_plan create_plan(const kr_rig *rig, const kr_performer *performer) {
    const kr_cast *cast = &rig->scene->script.cast;
    const kr_actor *actor = performer->actor;
    kr_plan plan = {.home = kr_rig_pose_socket(rig, performer->node, 0),
                    .gaits = KR_NEW(kr_gait, cast->actions.count),
                    .lanes = KR_NEW(kr_takes, cast->lanes.count)};
    if (kr_mat3_is_singular(plan.home.linear)) { // as when its formation grows from nothing
        plan.home.linear = kr_mat3_identity();
    }
    plan.from_home = kr_affine_inverse(plan.home);
    kr_vec3 at = kr_affine_apply(&plan.home, kr_rig_sample(rig, performer->node, 0).translation);
    kr_vec3 ahead = kr_mat3_apply(&plan.home.linear, actor->forward);
    plan.rest = (kr_placement){at.x, at.z, atan2(ahead.x, ahead.z)};
    plan.start = (kr_placement){isnan(actor->at.x) ? at.x : actor->at.x,
                                isnan(actor->at.x) ? at.z : actor->at.z,
                                isnan(actor->facing) ? plan.rest.heading : actor->facing};
    return plan;
}

kr_plan *kr_plans_create(const kr_rig *rig) {
    const kr_cast *cast = &rig->scene->script.cast;
    kr_plan *plans = KR_NEW(kr_plan, cast->performers.count);
    for (size_t i = 0; i < cast->performers.count; i++) {
        if (cast->performers.items[i].actor != &cast->everyone) {
            plans[i] = create_plan(rig, &cast->performers.items[i]);
        }
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        if (cast->actors.items[i].walls.count > 0) {
            kr_walls_measure_boxes(rig, &cast->actors.items[i], plans);
        }
    }
    return plans;
}

void kr_plan_clear(kr_plan *plan, const kr_cast *cast) {
    for (size_t lane = 0; plan->lanes && lane < cast->lanes.count; lane++) {
        free(plan->lanes[lane].items);
        plan->lanes[lane] = (kr_takes){0};
    }
    for (; plan->paths.count > 0; plan->paths.count--) {
        kr_path_release(&KR_LAST(plan->paths));
    }
}

void kr_plans_destroy(kr_plan *plans, const kr_cast *cast) {
    for (size_t i = 0; i < cast->performers.count; i++) {
        kr_plan_clear(&plans[i], cast);
        free(plans[i].paths.items);
        free(plans[i].lanes);
        free(plans[i].gaits);
    }
    free(plans);
}

static void check_size(const kr_surfaces *surfaces, kr_place place, kr_log *log) {
    if (surfaces->overflows) {
        kr_log_error(log, place, "these surfaces pass the limit of %d shapes and facets",
                     KR_MAX_COLLIDING_SHAPES);
    }
}

bool kr_rig_check_surfaces(const kr_rig *rig, kr_log *log) {
    const kr_cast *cast = &rig->scene->script.cast;
    size_t errors = log->errors;
    for (size_t i = 0; i < cast->constraints.count; i++) {
        check_size(&rig->constraints[i].ground, cast->constraints.items[i].place, log);
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        check_size(&rig->walls[i], cast->actors.items[i].joint.place, log);
    }
    for (size_t i = 0; i < cast->performers.count; i++) {
        const kr_performer *performer = &cast->performers.items[i];
        kr_gait_source source = {&(kr_sampler){.rig = rig}, performer, &rig->plans[i], KR_NONE};
        if (performer->actor->walls.count > 0 && kr_walls_touch(source, rig->plans[i].start, 0)) {
            kr_log_warning(log, performer->actor->walls.items[0].place,
                           "actor '%s' starts in a wall, so walls stop it only once it is clear",
                           performer->actor->name);
        }
    }
    return log->errors == errors;
}
