// Where each performer stands before any cue.
#include "actors/planner.h"
#include "actors/walls.h"
#include "anim/joint.h"

// Key files hold the bones' offsets and the body's height, which an identity key would lose. So a
// joint stands as in the first key of the step, or of the first action that names it.
// A model's joints have a rest pose of their own, so its clips give no stance.
static void take_stance(const kr_rig *rig, const kr_performer *performer, int32_t action,
                        kr_vec3 *stance) {
    const kr_motion *motion = &rig->script->cast.actions.items[action];
    const kr_clip *clip = motion->clip == KR_NONE ? NULL : &rig->scene->clips.items[motion->clip];
    if (!clip || motion->is_additive) {
        return;
    }
    for (uint32_t node = performer->node; node < performer->end; node++) {
        int32_t track = kr_performer_action_track(performer, action, node);
        if (track != KR_NO_TRACK && !(clip->has_channels && rig->scene->nodes.items[node].rest)) {
            stance[node - performer->node] = kr_clip_first_pose(clip, (size_t)track).translation;
        }
    }
}

static kr_vec3 *find_stance(const kr_rig *rig, const kr_performer *performer, const kr_plan *plan) {
    kr_vec3 *stance = KR_NEW(kr_vec3, performer->end - performer->node);
    for (int32_t action = (int32_t)rig->script->cast.actions.count; action-- > 0;) {
        take_stance(rig, performer, action, stance);
    }
    if (performer->actor->gaits[KR_GAIT_STEP] != KR_NONE) {
        take_stance(rig, performer, performer->actor->gaits[KR_GAIT_STEP], stance);
    }
    kr_vec3 height = kr_vec3_make(0, kr_mat3_apply(&plan->home.linear, stance[0]).y, 0);
    stance[0] = kr_mat3_apply(&plan->from_home.linear, height);
    return stance;
}

// No plan has lanes yet, so all is sampled as modelled.
static void create_plan(const kr_rig *rig, const kr_performer *performer, kr_plan *plan) {
    const kr_cast *cast = &rig->script->cast;
    const kr_actor *actor = performer->actor;
    plan->home = kr_rig_pose_socket(rig, performer->node, 0);
    if (kr_mat3_is_singular(plan->home.linear)) { // as when its formation grows from nothing
        plan->home.linear = kr_mat3_identity();
    }
    plan->from_home = kr_affine_inverse(plan->home);
    kr_vec3 ahead = kr_mat3_apply(&plan->home.linear, actor->forward);
    plan->modelled_heading = atan2(ahead.x, ahead.z);
    plan->stance = find_stance(rig, performer, plan);
    kr_sampler sampler = {.rig = rig};
    plan->rest = kr_plan_locate(plan, kr_sampler_sample(&sampler, performer->node, 0),
                                plan->modelled_heading);
    plan->keyed_rest = kr_plan_locate(plan, sampler.untracked, plan->modelled_heading);
    plan->start = (kr_placement){isnan(actor->at.x) ? plan->rest.x : actor->at.x,
                                 isnan(actor->at.x) ? plan->rest.z : actor->at.z,
                                 isnan(actor->facing) ? plan->rest.heading : actor->facing};
    plan->gaits = KR_NEW(kr_gait, cast->actions.count);
}

void kr_rig_place_actors(kr_rig *rig) {
    const kr_cast *cast = &rig->script->cast;
    rig->plans = KR_NEW(kr_plan, cast->performers.count);
    for (size_t i = 0; i < cast->performers.count; i++) {
        if (cast->performers.items[i].actor != &cast->everyone) {
            create_plan(rig, &cast->performers.items[i], &rig->plans[i]);
        }
    }
    kr_walls_measure_boxes(rig, rig->plans);
    for (size_t i = 0; i < cast->performers.count; i++) {
        if (cast->performers.items[i].actor != &cast->everyone) {
            rig->plans[i].lanes = KR_NEW(kr_strips, cast->lanes.count);
        }
    }
    rig->player.plans = rig->plans;
}

static void check_size(const kr_surfaces *surfaces, kr_place place, kr_log *log) {
    if (surfaces->overflows) {
        kr_log_error(log, "limit", place,
                     "with these surfaces the shot passes the limit of %d shapes and facets",
                     KR_MAX_COLLIDING_SHAPES);
    }
}

bool kr_rig_check_surfaces(const kr_rig *rig, kr_log *log) {
    const kr_cast *cast = &rig->script->cast;
    size_t errors = log->errors;
    for (size_t i = 0; i < cast->constraints.count; i++) {
        check_size(rig->constraints[i].ground, cast->constraints.items[i].place, log);
    }
    for (size_t i = 0; i < cast->actors.count; i++) {
        check_size(rig->walls[i], cast->actors.items[i].joint.place, log);
    }
    for (size_t i = 0; i < cast->performers.count; i++) {
        const kr_performer *performer = &cast->performers.items[i];
        kr_performance source = {&(kr_sampler){.rig = rig}, performer, &rig->plans[i], KR_NONE};
        if (performer->actor->walls.count > 0 && kr_walls_touch(source, rig->plans[i].start, 0)) {
            kr_log_warning(log, "starts-in-wall", performer->actor->walls.items[0].place,
                           "actor '%s' starts in a wall, which stops it only from going deeper",
                           performer->actor->name);
        }
    }
    return log->errors == errors;
}
