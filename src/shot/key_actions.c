#include "shot/key_actions.h"

#include "base/path.h"

#include <assert.h>

enum { OVER_LANE = 1 };

static void add_action(kr_script *script, const char *path, kr_wrap wrap, kr_log *log) {
    kr_motion action = kr_motion_default(KR_NOWHERE);
    action.name = kr_script_keep(script, kr_path_stem(path));
    const char *fault = kr_cue_name_fault(action.name, KR_CUE_GO);
    if (!fault && kr_cast_find_action(&script->cast, action.name) != KR_NONE) {
        fault = "is another key file's name too";
    }
    if (fault) {
        kr_log_note(log, "idle-motion", KR_NOWHERE, "no cue can name %s: '%s' %s", path,
                    action.name, fault);
        return;
    }
    action.is_cycle = wrap == KR_WRAP_LOOP;
    action.states_cycle = !action.is_cycle;
    action.file = (int32_t)script->clip_files.count;
    KR_PUSH(script->clip_files,
            (kr_reference){kr_script_keep(script, kr_text_format("%s", path)), KR_NOWHERE, 0});
    kr_cast_add_action(&script->cast, action);
}

void kr_script_add_key_actions(kr_script *script, const char *const *paths, size_t count,
                               kr_wrap wrap, kr_log *log) {
    kr_cast *cast = &script->cast;
    assert(cast->actions.count == 0 && cast->actors.count == 0);
    cast->has_key_actions = true;
    cast->lanes.count = 0;
    KR_PUSH(cast->lanes, "body");
    KR_PUSH(cast->lanes, "over");
    for (size_t i = 0; i < count; i++) {
        add_action(script, paths[i], wrap, log);
    }
    kr_actor actor = kr_actor_default(cast, "actor", KR_NOWHERE);
    actor.may_span_scene = true;
    kr_cast_add_actor(cast, actor);
}

static bool is_gait(const kr_actor *actor, size_t action) {
    for (int kind = 0; kind < KR_GAIT_KINDS; kind++) {
        if (actor->gaits[kind] == (int32_t)action) {
            return true;
        }
    }
    return false;
}

void kr_cast_settle_key_actions(kr_cast *cast, const kr_clip *clips) {
    size_t most_joints = 0;
    for (size_t i = 0; i < cast->actions.count; i++) {
        size_t joints = clips[cast->actions.items[i].clip].track_count;
        most_joints = joints > most_joints ? joints : most_joints;
    }
    for (size_t i = 0; i < cast->actions.count; i++) {
        kr_motion *action = &cast->actions.items[i];
        const kr_clip *clip = &clips[action->clip];
        bool plays_over = clip->is_timed || clip->track_count < most_joints;
        action->place = clip->place;
        action->is_cycle &= !clip->is_timed;
        action->lane = plays_over && !is_gait(&cast->actors.items[0], i) ? OVER_LANE : KR_MAIN_LANE;
        action->holds = action->lane == KR_MAIN_LANE && !action->is_cycle;
    }
}
