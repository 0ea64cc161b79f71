// Layers, actions, actors and their cues.
#include "format/cue/reader.h"
#include "format/shot/parts.h"

#include <string.h>

#define MOST KR_MAX_SHOT_NUMBER
#define MOTION_KEYS                                                                                \
    "key", "clip", "joints", "duration", "speed", "repeats", "reverse", "additive", "weight",      \
        "mask", "fade", "cycle", "hold"

// Tracks last until their last key, or for one lap of their longest loop.
static void measure_tracks(kr_shot_reader *r, const kr_subject *joint, kr_motion *motion) {
    for (size_t i = 0; i < joint->channels.count; i++) {
        const kr_channel *channel = &r->script->channels.items[joint->channels.items[i]];
        double lap = kr_max(channel->style.period, channel->cycle_seconds);
        if (channel->property == KR_VISIBLE) {
            kr_log_error(
                r->json.log, "bad-value", channel->place,
                "\"visible\" cannot be blended, so it belongs in the shot's own \"joints\"");
        }
        motion->is_cycle |= lap > 0 || kr_vec3_largest(channel->spin) > 0;
        if (channel->driver == KR_NONE && channel->keys.count > 0) {
            motion->duration =
                kr_max(motion->duration, lap > 0 ? lap : KR_LAST(channel->keys).at.time);
        }
    }
}

static void read_tracks(kr_shot_reader *r, const cJSON *all, kr_motion *motion) {
    KR_JSON_FOR_EACH(member, kr_shot_check_collection(r, all, false) ? all : NULL) {
        kr_subject *joint = kr_subjects_add(&motion->joints, KR_SUBJECT_JOINT, member->string,
                                            kr_json_key_place(&r->json, member));
        kr_shot_read_subject(r, member, KR_SUBJECT_JOINT, joint);
        measure_tracks(r, joint, motion);
    }
    KR_PUSH(r->script->cast.motion_tracks, motion->joints);
    motion->duration = motion->duration > 0 ? motion->duration : 1;
}

static void hold_ends(kr_channel *channel, double duration) {
    if (KR_LAST(channel->keys).at.time < duration) {
        KR_PUSH(channel->keys,
                (kr_key){{duration, KR_LAST(channel->keys).at.value}, KR_EASE_LINEAR});
    }
    if (channel->keys.items[0].at.time > 0) {
        KR_PUSH(channel->keys, (kr_key){0});
        kr_key *keys = channel->keys.items;
        memmove(keys + 1, keys, (channel->keys.count - 1) * sizeof *keys);
        keys[0].at.time = 0;
        keys[1].ease = KR_EASE_LINEAR;
    }
}

// In a cycle, each track that has no loop of its own takes the whole motion's. Only if "cycle"
// says so does its last key lead into its first; else it holds them, as it does anywhere.
static void close_tracks(kr_shot_reader *r, kr_motion *motion, bool is_declared) {
    motion->runs_on = true;
    for (size_t j = 0; j < motion->joints.count; j++) {
        const kr_subject *joint = &motion->joints.items[j];
        for (size_t i = 0; i < joint->channels.count; i++) {
            kr_channel *channel = &r->script->channels.items[joint->channels.items[i]];
            if (channel->driver != KR_NONE || channel->keys.count < 2 ||
                channel->style.period > 0) {
                continue;
            }
            bool fits = channel->keys.items[0].at.time >= 0 &&
                        KR_LAST(channel->keys).at.time <= motion->duration;
            channel->style.period = fits ? motion->duration : 0;
            motion->runs_on &= fits;
            if (fits && !is_declared) {
                hold_ends(channel, motion->duration);
            }
        }
    }
}

static void read_action_name(kr_shot_reader *r, const cJSON *object, const char *key,
                             int32_t *action) {
    kr_written_name name = {0};
    kr_shot_read_name(r, object, key, &name);
    if (name.name) {
        *action = kr_cue_find_action(&r->script->cast, name.name, name.place, r->json.log);
    }
}

// The linker knows a model's clip as "FILE#CLIP", and one of the scene's own models as "#CLIP".
static int32_t read_clip_file(kr_shot_reader *r, const cJSON *object) {
    kr_references *files = &r->script->clip_files;
    if (cJSON_IsString(object)) {
        return kr_shot_read_file(r, object, files);
    }
    int32_t file = kr_shot_read_file(r, kr_json_member(object, "key"), files);
    kr_written_name clip = {0};
    kr_shot_read_name(r, object, "clip", &clip);
    if (!clip.name) {
        return file;
    }
    if (file == KR_NONE) {
        KR_PUSH(*files, (kr_reference){.name = kr_shot_keep_text(r, ""), .place = clip.place});
    }
    kr_reference *reference = &KR_LAST(*files);
    reference->name =
        kr_script_keep(r->script, kr_text_format("%s#%s", reference->name, clip.name));
    return (int32_t)files->count - 1;
}

// A key file's name alone will do.
static kr_motion read_motion(kr_shot_reader *r, const cJSON *object, const char *const *keys) {
    kr_motion motion = kr_motion_default(kr_json_key_place(&r->json, object));
    motion.file = read_clip_file(r, object);
    if (cJSON_IsString(object) || !kr_json_check_object(&r->json, object, keys)) {
        return motion;
    }
    bool has_file = motion.file != KR_NONE;
    kr_shot_check_pair(r, object, "joints", "key", false);
    kr_shot_check_pair(r, object, "joints", "clip", false);
    int32_t action = KR_NONE;
    read_action_name(r, object, "action", &action);
    if (action != KR_NONE) {
        kr_shot_check_pair(r, object, "action", "key", false);
        kr_shot_check_pair(r, object, "action", "clip", false);
        kr_shot_check_pair(r, object, "action", "joints", false);
        kr_place place = motion.place;
        motion = r->script->cast.actions.items[action];
        motion.place = place;
        motion.holds = false;
    } else if (!has_file) {
        read_tracks(r, kr_json_member(object, "joints"), &motion);
    }
    kr_shot_read_number(r, object, "duration", 1e-3, KR_MAX_SECONDS, &motion.duration);
    kr_shot_read_number(r, object, "speed", 1e-3, 1e3, &motion.speed);
    kr_shot_read_number(r, object, "repeats", 1e-3, KR_MAX_STRIPS, &motion.repeats);
    kr_shot_read_pair(r, object, "fade", 0, KR_MAX_SECONDS, &motion.fade_in, &motion.fade_out);
    kr_shot_read_flag(r, object, "reverse", &motion.is_reversed);
    kr_shot_read_flag(r, object, "additive", &motion.is_additive);
    kr_shot_read_flag(r, object, "cycle", &motion.is_cycle);
    motion.states_cycle = kr_json_member(object, "cycle") != NULL;
    if (motion.is_cycle && !has_file && action == KR_NONE) {
        close_tracks(r, &motion, motion.states_cycle);
    }
    motion.runs_on &= motion.is_cycle;
    kr_shot_read_channel(r, object, "weight", KR_WEIGHT, &motion.weight);
    kr_shot_read_joints(r, object, "mask", &motion.mask);
    return motion;
}

static kr_motion read_layer(kr_shot_reader *r, const cJSON *object) {
    static const char *const keys[] = {MOTION_KEYS, "action", "start", NULL};
    kr_motion layer = read_motion(r, object, keys);
    if (kr_json_member(object, "repeats") || layer.repeats != 1 || kr_json_member(object, "hold")) {
        layer.start = 0;
    }
    kr_shot_read_number(r, object, "start", -KR_MAX_SECONDS, KR_MAX_SECONDS, &layer.start);
    kr_shot_read_flag(r, object, "hold", &layer.holds);
    const cJSON *fade = kr_json_member(object, "fade");
    if (fade && isnan(layer.start) && layer.file == KR_NONE) {
        kr_log_warning(r->json.log, "idle-setting", kr_json_key_place(&r->json, fade),
                       "\"fade\" does nothing in a layer without a \"start\"");
    }
    return layer;
}

static void read_scene_layer(kr_shot_reader *r, const cJSON *object) {
    kr_motion layer = read_layer(r, object);
    KR_PUSH(r->script->cast.everyone.layers, layer);
}

static void read_actor_layers(kr_shot_reader *r, const cJSON *all, kr_motions *layers) {
    KR_JSON_FOR_EACH(object, kr_shot_check_collection(r, all, true) ? all : NULL) {
        KR_PUSH(*layers, read_layer(r, object));
    }
    KR_SHOT_KEEP(r, *layers);
}

static uint32_t read_lane(kr_shot_reader *r, const cJSON *object) {
    kr_cast *cast = &r->script->cast;
    kr_written_name name = {0};
    kr_shot_read_name(r, object, "lane", &name);
    if (name.name && kr_cue_name_fault(name.name, KR_CUE_PLAY)) {
        kr_log_error(r->json.log, "bad-value", name.place,
                     "a lane's name is one word, and no number");
    }
    int32_t lane = name.name ? kr_cast_find_lane(cast, name.name) : KR_MAIN_LANE;
    if (lane == KR_NONE && cast->lanes.count == KR_MAX_LANES) {
        kr_log_error(r->json.log, "limit", name.place, "the shot passes the limit of %d lanes",
                     KR_MAX_LANES);
        return KR_MAIN_LANE;
    }
    if (lane == KR_NONE) {
        lane = (int32_t)cast->lanes.count;
        KR_PUSH(cast->lanes, name.name);
    }
    return (uint32_t)lane;
}

// Cues are words, so a name must be one, and none that means something else there.
static const char *read_word(kr_shot_reader *r, const cJSON *member, kr_verb first_reserved) {
    const char *fault = kr_cue_name_fault(member->string, first_reserved);
    if (fault) {
        kr_log_error(r->json.log, "bad-value", kr_json_key_place(&r->json, member), "'%s' %s",
                     member->string, fault);
    }
    return kr_shot_keep_text(r, member->string);
}

static void read_travel(kr_shot_reader *r, const cJSON *object, kr_motion *action) {
    static const char *const words[] = {"feet", NULL};
    const cJSON *travel = kr_json_member(object, "travel");
    action->states_travel = travel != NULL;
    if (cJSON_IsString(travel)) {
        int word = 0;
        action->travels_by_feet = kr_json_read_choice(&r->json, travel, words, &word);
    } else {
        kr_shot_read_pair(r, object, "travel", -MOST, MOST, &action->travel.x, &action->travel.z);
        action->travel.x = cJSON_IsArray(travel) ? action->travel.x : 0;
    }
    kr_shot_read_joints(r, object, "feet", &action->feet);
    kr_shot_read_number(r, object, "turn", -MOST, MOST, &action->turn);
    action->turn = kr_radians(action->turn);
}

static void read_action(kr_shot_reader *r, const cJSON *object) {
    static const char *const keys[] = {MOTION_KEYS, "lane",       "travel", "feet",
                                       "turn",      "on_contact", NULL};
    kr_motion action = read_motion(r, object, keys);
    action.name = read_word(r, object, KR_CUE_GO);
    action.lane = read_lane(r, object);
    action.holds = action.lane == KR_MAIN_LANE && !action.is_cycle;
    kr_shot_read_flag(r, object, "hold", &action.holds);
    action.states_hold = kr_json_member(object, "hold") != NULL;
    read_travel(r, object, &action);
    if (action.lane != KR_MAIN_LANE) {
        kr_shot_check_pair(r, object, "travel", "lane", false);
        kr_shot_check_pair(r, object, "feet", "lane", false);
        kr_shot_check_pair(r, object, "turn", "lane", false);
        kr_shot_check_pair(r, object, "on_contact", "lane", false);
    }
    kr_cast_add_action(&r->script->cast, action);
}

// A contact that leads back to its own action would cue it for ever, with no time passing.
static void check_reactions(kr_shot_reader *r) {
    const kr_motions *actions = &r->script->cast.actions;
    size_t *reached_from = KR_NEW(size_t, actions->count); // the first start, plus one
    for (size_t start = 0; start < actions->count; start++) {
        int32_t next = (int32_t)start;
        while (next != KR_NONE && reached_from[next] == 0) {
            reached_from[next] = start + 1;
            next = actions->items[next].on_contact;
        }
        if (next != KR_NONE && reached_from[next] == start + 1) {
            kr_log_error(r->json.log, "bad-value", actions->items[next].place,
                         "\"on_contact\" leads back to this action");
            break;
        }
    }
    free(reached_from);
}

static void read_actions(kr_shot_reader *r) {
    kr_cast *cast = &r->script->cast;
    KR_PUSH(cast->lanes, "body");
    kr_shot_entries entries = kr_shot_gather(r, "actions", false);
    for (size_t i = 0; i < entries.count; i++) {
        read_action(r, kr_shot_enter(r, entries.items[i]));
    }
    for (size_t i = 0; i < entries.count; i++) {
        read_action_name(r, kr_shot_enter(r, entries.items[i]), "on_contact",
                         &cast->actions.items[i].on_contact);
    }
    free(entries.items);
    check_reactions(r);
}

static void read_gaits(kr_shot_reader *r, const cJSON *object, kr_actor *actor) {
    for (int kind = 0; kind < KR_GAIT_KINDS; kind++) {
        const cJSON *name = kr_json_member(object, kr_gait_names[kind]);
        int32_t *action = &actor->gaits[kind];
        if (cJSON_IsNull(name)) {
            *action = KR_NONE;
        } else if (name) {
            read_action_name(r, object, kr_gait_names[kind], action);
            kr_json_expect(&r->json, name,
                           *action == KR_NONE ||
                               r->script->cast.actions.items[*action].lane == KR_MAIN_LANE,
                           "an action in the lane \"body\"");
        }
    }
    static const char *const of_vehicles[] = {"speed", "acceleration", "start_speed"};
    for (size_t i = 0; i < KR_COUNT(of_vehicles) && actor->gaits[KR_GAIT_STEP] != KR_NONE; i++) {
        const cJSON *member = kr_json_member(object, of_vehicles[i]);
        if (member) {
            kr_log_warning(r->json.log, "idle-setting", kr_json_key_place(&r->json, member),
                           "this is for vehicles, and does nothing unless \"step\" is null");
        }
    }
    double degrees = kr_degrees(actor->turn_speed);
    kr_shot_read_number(r, object, "turn_speed", 1e-3, MOST, &degrees);
    actor->turn_speed = kr_radians(degrees);
    kr_shot_read_number(r, object, "speed", 1e-9, MOST, &actor->speed);
    actor->acceleration = actor->speed;
    kr_shot_read_number(r, object, "acceleration", 1e-9, MOST, &actor->acceleration);
    kr_shot_read_number(r, object, "start_speed", 0, actor->speed, &actor->start_speed);
    kr_shot_read_pair(r, object, "pace", 0, 100, &actor->slowest, &actor->fastest);
    if (kr_json_member(object, "pace")) {
        kr_json_expect(&r->json, kr_json_member(object, "pace"),
                       actor->fastest >= kr_max(actor->slowest, 0.01),
                       "the slowest pace and then the fastest, which is above 0");
    }
}

static void read_actor(kr_shot_reader *r, const cJSON *object) {
    static const char *const keys[] = {"joint",       "layers",     "offset",  "stagger",
                                       "at",          "facing",     "forward", "step",
                                       "back",        "turn",       "speed",   "acceleration",
                                       "start_speed", "turn_speed", "pace",    "floor",
                                       "walls",       "padding",    NULL};
    kr_json_check_object(&r->json, object, keys);
    kr_actor actor = kr_actor_default(&r->script->cast, read_word(r, object, KR_CUE_STEP),
                                      kr_json_key_place(&r->json, object));
    if (kr_cast_find_action(&r->script->cast, actor.name) != KR_NONE) {
        kr_log_error(r->json.log, "bad-value", actor.joint.place, "'%s' is an action's name too",
                     actor.name);
    }
    actor.joint.name = kr_shot_keep_text(r, actor.name);
    kr_shot_read_joint(r, object, "joint", &actor.joint);
    read_actor_layers(r, kr_json_member(object, "layers"), &actor.layers);
    kr_shot_read_number(r, object, "offset", -KR_MAX_SECONDS, KR_MAX_SECONDS, &actor.offset);
    kr_shot_read_number(r, object, "stagger", -KR_MAX_SECONDS, KR_MAX_SECONDS, &actor.stagger);
    kr_shot_read_vector(r, object, "at", &actor.at);
    kr_shot_read_number(r, object, "facing", -MOST, MOST, &actor.facing);
    actor.facing = kr_radians(actor.facing);
    kr_shot_read_direction(r, object, "forward", &actor.forward);
    read_gaits(r, object, &actor);
    kr_shot_read_number(r, object, "floor", -MOST, MOST, &actor.floor);
    kr_shot_read_joints(r, object, "walls", &actor.walls);
    kr_shot_read_number(r, object, "padding", 0, MOST, &actor.padding);
    kr_shot_check_pair(r, object, "padding", "walls", true);
    kr_cast_add_actor(&r->script->cast, actor);
}

static void read_cues(kr_shot_reader *r, const cJSON *all) {
    if (!all || cJSON_IsString(all) ||
        !kr_json_expect(&r->json, all, cJSON_IsArray(all), "a list of cues, or a file's path")) {
        return;
    }
    double time = 0;
    KR_JSON_FOR_EACH(item, all) {
        kr_place place = kr_json_place(&r->json, item);
        place.offset++; // past the quote
        kr_cue cue;
        if (kr_json_expect(&r->json, item, cJSON_IsString(item),
                           "a cue in quotes, as in \"1.5 wave\"") &&
            kr_cue_parse(&r->script->cast, item->valuestring, place, &time, r->json.log, &cue)) {
            kr_cues_append(&r->script->cues, cue, r->json.log);
        }
    }
}

void kr_shot_read_cast(kr_shot_reader *r) {
    kr_cast *cast = &r->script->cast;
    read_actions(r);
    kr_shot_read_each(r, "layers", true, read_scene_layer);
    KR_SHOT_KEEP(r, cast->everyone.layers);
    kr_shot_read_each(r, "actors", false, read_actor);
    if (cast->actions.count > 0 && cast->actors.count == 0) {
        kr_cast_add_actor(cast, kr_actor_default(cast, "actor", cast->actions.items[0].place));
    }
    for (size_t file = 0; file < r->files.count; file++) {
        read_cues(r, kr_shot_enter_member(r, file, "cues"));
    }
    kr_cues_sort(&r->script->cues);
}
