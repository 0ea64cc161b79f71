#include "shot/cast.h"

#include <strings.h>

const char *const kr_gait_names[KR_GAIT_KINDS] = {"step", "back", "turn"};

void kr_cast_release(kr_cast *cast) {
    for (size_t i = 0; i < cast->performers.count; i++) {
        free(cast->performers.items[i].tracks);
    }
    for (size_t i = 0; i < cast->motion_tracks.count; i++) {
        kr_subjects_release(&cast->motion_tracks.items[i], KR_SUBJECT_JOINT);
    }
    kr_name_index_release(&cast->actions_by_name);
    kr_name_index_release(&cast->actors_by_name);
    free(cast->actions.items);
    free(cast->lanes.items);
    free(cast->actors.items);
    free(cast->constraints.items);
    free(cast->motion_tracks.items);
    free(cast->timed_tracks.items);
    free(cast->performers.items);
    free(cast->bound_constraints.items);
}

void kr_cast_add_action(kr_cast *cast, kr_motion action) {
    kr_name_index_add(&cast->actions_by_name, action.name, (int32_t)cast->actions.count);
    KR_PUSH(cast->actions, action);
}

void kr_cast_add_actor(kr_cast *cast, kr_actor actor) {
    kr_name_index_add(&cast->actors_by_name, actor.name, (int32_t)cast->actors.count);
    KR_PUSH(cast->actors, actor);
}

int32_t kr_cast_find_action(const kr_cast *cast, const char *name) {
    return kr_name_index_find(&cast->actions_by_name, name);
}

int32_t kr_cast_find_actor(const kr_cast *cast, const char *name) {
    return kr_name_index_find(&cast->actors_by_name, name);
}

// There are at most KR_MAX_LANES, and no two differ only in letter case.
int32_t kr_cast_find_lane(const kr_cast *cast, const char *name) {
    for (size_t i = 0; i < cast->lanes.count; i++) {
        if (strcasecmp(cast->lanes.items[i], name) == 0) {
            return (int32_t)i;
        }
    }
    return KR_NONE;
}

kr_actor kr_actor_default(const kr_cast *cast, const char *name, kr_place place) {
    kr_actor actor = {name,
                      .joint.place = place,
                      .at = kr_vec3_splat(NAN),
                      .facing = NAN,
                      .forward = kr_vec3_make(0, 0, 1),
                      .speed = 1,
                      .acceleration = 1,
                      .turn_speed = kr_radians(120),
                      .slowest = 0.5,
                      .fastest = 1.4};
    for (int kind = 0; kind < KR_GAIT_KINDS; kind++) {
        int32_t action = kr_cast_find_action(cast, kr_gait_names[kind]);
        if (action == KR_NONE && kind == KR_GAIT_STEP) {
            action = kr_cast_find_action(cast, "walk");
        }
        bool carries = action != KR_NONE && cast->actions.items[action].lane == KR_MAIN_LANE;
        actor.gaits[kind] = carries ? action : KR_NONE;
    }
    return actor;
}

kr_motion kr_motion_default(kr_place place) {
    return (kr_motion){.place = place,
                       .file = KR_NONE,
                       .clip = KR_NONE,
                       .speed = 1,
                       .repeats = 1,
                       .start = NAN,
                       .fade_in = NAN,
                       .fade_out = NAN,
                       .weight = KR_NONE,
                       .on_contact = KR_NONE};
}

kr_motion kr_motion_of_timed_clip(const kr_clip *clips, uint32_t clip) {
    kr_motion motion = kr_motion_default(clips[clip].place);
    motion.clip = (int32_t)clip;
    motion.duration = clips[clip].duration;
    motion.start = clips[clip].start;
    motion.fade_in = clips[clip].fade_in;
    motion.fade_out = clips[clip].fade_out;
    return motion;
}
