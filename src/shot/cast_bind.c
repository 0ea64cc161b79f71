#include "shot/cast_bind.h"

#include "base/limits.h"
#include "shot/joint_link.h"
#include "shot/key_actions.h"

#include <string.h>
#include <strings.h>

// A model's clip that ends as it starts is a cycle, and so is one that an actor walks with.
static void infer_cycle(kr_motion *motion, const kr_clip *clip, bool is_gait) {
    if (!clip->has_channels || motion->states_cycle || !motion->name) {
        return;
    }
    motion->is_cycle = is_gait || kr_clip_is_cycle(clip);
    if (motion->is_cycle && !motion->states_hold) {
        motion->holds = false;
    }
}

static void bind_motion(const kr_scene *scene, const kr_script *script, kr_motion *motion,
                        bool is_gait, kr_log *log) {
    const kr_clip *clip = NULL;
    if (motion->file != KR_NONE && scene->clips.items) {
        motion->clip = (int32_t)script->clip_files.items[motion->file].target;
        clip = &scene->clips.items[motion->clip];
        motion->duration = motion->duration > 0 ? motion->duration : clip->duration;
        infer_cycle(motion, clip, is_gait);
    }
    bool inherits = clip && clip->is_timed;
    if (isnan(motion->start) && inherits) {
        motion->start = clip->start;
    }
    if (isnan(motion->fade_in)) {
        motion->fade_in = inherits ? clip->fade_in : KR_DEFAULT_FADE;
        motion->fade_out = inherits ? clip->fade_out : KR_DEFAULT_FADE;
    }
    for (size_t i = 0; i < motion->mask.count; i++) {
        kr_scene_link_joint(scene, &motion->mask.items[i], log);
    }
    for (size_t i = 0; i < motion->feet.count; i++) {
        kr_scene_link_joint(scene, &motion->feet.items[i], log);
    }
    for (size_t i = 0; i < motion->joints.count; i++) {
        const kr_subject *joint = &motion->joints.items[i];
        kr_node_list found = kr_scene_select(scene, joint->name, 0, (uint32_t)scene->nodes.count);
        if (found.count == 0) {
            kr_scene_warn_of_missing_joint(scene, joint, log);
        }
        free(found.items);
    }
}

static void bind_actions(const kr_scene *scene, kr_script *script, kr_log *log) {
    kr_cast *cast = &script->cast;
    bool *is_gait = KR_NEW(bool, cast->actions.count);
    for (size_t i = 0; i < cast->actors.count; i++) {
        for (kr_gait_kind kind = KR_GAIT_STEP; kind <= KR_GAIT_BACK; kind++) {
            int32_t action = cast->actors.items[i].gaits[kind];
            if (action != KR_NONE) {
                is_gait[action] = true;
            }
        }
    }
    for (size_t i = 0; i < cast->actions.count; i++) {
        bind_motion(scene, script, &cast->actions.items[i], is_gait[i], log);
    }
    free(is_gait);
    if (cast->has_key_actions) {
        kr_cast_settle_key_actions(cast, scene->clips.items);
    }
}

static int32_t find_track(const kr_scene *scene, const kr_motion *motion, const kr_node *joint) {
    if (motion->clip != KR_NONE) {
        return kr_clip_match_track(&scene->clips.items[motion->clip], joint->name);
    }
    int32_t track = kr_subjects_find(&motion->joints, joint->name);
    if (track == KR_NONE && kr_node_morph(joint)) {
        return kr_subjects_find(&motion->joints, kr_node_morph(joint));
    }
    return track;
}

// By the performer's nodes: whether the motion's mask lets it move them. The caller frees it.
static bool *apply_mask(const kr_scene *scene, const kr_performer *performer,
                        const kr_motion *motion) {
    bool *allowed = KR_NEW(bool, performer->end - performer->node);
    memset(allowed, motion->mask.count == 0, performer->end - performer->node);
    for (size_t m = 0; m < motion->mask.count; m++) {
        kr_node_list tops =
            kr_scene_select(scene, motion->mask.items[m].name, performer->node, performer->end);
        for (size_t i = 0; i < tops.count; i++) {
            memset(&allowed[tops.items[i] - performer->node], true,
                   scene->nodes.items[tops.items[i]].end - tops.items[i]);
        }
        free(tops.items);
    }
    return allowed;
}

// Tracks under a selector take the place of those under a plain name.
static void fill_selected(const kr_scene *scene, const kr_performer *performer,
                          const kr_motion *motion, const bool *allowed, int32_t *row, kr_log *log) {
    for (int32_t track = 0; track < (int32_t)motion->joints.count; track++) {
        const kr_subject *joint = &motion->joints.items[track];
        if (!kr_is_selector(joint->name)) {
            continue;
        }
        kr_node_list found = kr_scene_select(scene, joint->name, performer->node, performer->end);
        for (size_t i = 0; i < found.count; i++) {
            uint32_t index = found.items[i] - performer->node;
            if (row[index] != KR_NO_TRACK && row[index] != track) {
                kr_log_warning(log, "tracks-replaced", joint->place,
                               "these tracks take the place of those under '%s', for the joints "
                               "that both select",
                               motion->joints.items[row[index]].name);
            }
            row[index] = allowed[index] ? track : KR_NO_TRACK;
        }
        free(found.items);
    }
}

// `row` starts at the performer's node. Returns whether the motion moves any joint there.
static bool fill_row(const kr_scene *scene, const kr_performer *performer, const kr_motion *motion,
                     int32_t *row, kr_log *log) {
    size_t width = performer->end - performer->node;
    bool *allowed = apply_mask(scene, performer, motion);
    for (size_t i = 0; i < width; i++) {
        const kr_node *node = &scene->nodes.items[performer->node + i];
        bool may_move = node->kind == KR_NODE_JOINT && allowed[i];
        row[i] = may_move ? find_track(scene, motion, node) : KR_NO_TRACK;
    }
    fill_selected(scene, performer, motion, allowed, row, log);
    free(allowed);
    for (size_t i = 0; i < width; i++) {
        if (row[i] != KR_NO_TRACK) {
            return true;
        }
    }
    return false;
}

static size_t count_rows(const kr_cast *cast, const kr_actor *actor) {
    return actor->layers.count + (actor == &cast->everyone ? 0 : cast->actions.count);
}

static void fill_tracks(kr_scene *scene, kr_script *script, int32_t index, kr_log *log) {
    const kr_cast *cast = &script->cast;
    kr_performer *performer = &cast->performers.items[index];
    const kr_motions *layers = &performer->actor->layers;
    size_t width = performer->end - performer->node;
    size_t rows = count_rows(cast, performer->actor);
    performer->tracks = KR_NEW(int32_t, rows * width);
    for (size_t row = 0; row < rows; row++) {
        bool is_layer = row < layers->count;
        const kr_motion *motion =
            is_layer ? &layers->items[row] : &cast->actions.items[row - layers->count];
        if (!fill_row(scene, performer, motion, &performer->tracks[row * width], log) && is_layer) {
            kr_log_warning(log, "idle-motion", motion->place, "this layer moves no joint");
        }
    }
    for (uint32_t i = performer->node; i < performer->end; i++) {
        bool belongs = performer->actor != &cast->everyone;
        for (size_t row = 0; row < rows && !belongs; row++) {
            belongs = kr_performer_track(performer, row, i) != KR_NO_TRACK;
        }
        if (belongs && scene->nodes.items[i].kind == KR_NODE_JOINT) {
            scene->nodes.items[i].binding.performer = index;
        }
    }
}

// The first joint at or after that node, or 0.
static uint32_t find_joint_from(const kr_scene *scene, uint32_t node) {
    while (node < scene->nodes.count && scene->nodes.items[node].kind != KR_NODE_JOINT) {
        node++;
    }
    return node < scene->nodes.count ? node : 0;
}

// A model often has a mesh named like the model itself, or like the joint that a scene hangs it on.
// The actor is then the outermost of them.
static void widen_to_namesakes(const kr_scene *scene, kr_node_list *tops) {
    const kr_node *nodes = scene->nodes.items;
    size_t kept = 0;
    for (size_t i = 0; i < tops->count; i++) {
        const kr_node *own = &nodes[tops->items[i]];
        uint32_t top = tops->items[i];
        for (uint32_t above = own->parent; own->rest && above != 0; above = nodes[above].parent) {
            if (nodes[above].kind == KR_NODE_JOINT &&
                strcasecmp(nodes[above].name, own->name) == 0) {
                top = above;
            }
        }
        if (kept == 0 || top > tops->items[kept - 1]) {
            tops->items[kept++] = top;
        }
    }
    tops->count = kept;
}

// The top node of each of the actor's performers. Node 0 is the whole scene.
static kr_node_list select_performers(const kr_scene *scene, const kr_cast *cast,
                                      const kr_actor *actor, kr_log *log) {
    if (actor->joint.name) {
        kr_node_list selected = kr_scene_select_some(scene, &actor->joint, log);
        widen_to_namesakes(scene, &selected);
        return selected;
    }
    kr_node_list tops = {0};
    uint32_t first = find_joint_from(scene, 0);
    if (actor != &cast->everyone && first == 0) {
        kr_log_error(log, "unknown-name", actor->joint.place,
                     "the scene has no joint for actions to move");
        return tops;
    }
    bool spans_scene =
        actor == &cast->everyone ||
        (actor->may_span_scene && find_joint_from(scene, scene->nodes.items[first].end) != 0);
    KR_PUSH(tops, spans_scene ? 0 : first);
    return tops;
}

static bool add_performers(const kr_scene *scene, kr_cast *cast, const kr_actor *actor,
                           double *pairings, kr_log *log) {
    kr_node_list joints = select_performers(scene, cast, actor, log);
    for (size_t i = 0; i < joints.count; i++) {
        uint32_t node = joints.items[i];
        KR_PUSH(cast->performers, (kr_performer){actor, node, scene->nodes.items[node].end, KR_NONE,
                                                 actor->offset + actor->stagger * (double)i, NULL});
        *pairings += (double)(count_rows(cast, actor) + 1) * (scene->nodes.items[node].end - node);
    }
    free(joints.items);
    if (*pairings > KR_MAX_PAIRINGS) {
        kr_log_error(log, "limit", actor->joint.place,
                     "the actors' joints times their motions pass the limit of %d",
                     KR_MAX_PAIRINGS);
    }
    return *pairings <= KR_MAX_PAIRINGS;
}

static int compare_performers(const void *left, const void *right) {
    const kr_performer *a = left;
    const kr_performer *b = right;
    if (a->node != b->node) {
        return a->node < b->node ? -1 : 1;
    }
    return (a->actor > b->actor) - (a->actor < b->actor);
}

static void nest_performers(kr_cast *cast) {
    kr_performer *all = cast->performers.items;
    if (cast->performers.count > 1) {
        qsort(all, cast->performers.count, sizeof *all, compare_performers);
    }
    for (int32_t i = 1; i < (int32_t)cast->performers.count; i++) {
        int32_t outer = i - 1;
        while (outer != KR_NONE && all[outer].end <= all[i].node) {
            outer = all[outer].outer;
        }
        all[i].outer = outer;
        all[i].offset += outer == KR_NONE ? 0 : all[outer].offset;
    }
}

static bool moves_performer(const kr_performer *performer, int32_t action) {
    for (uint32_t i = performer->node; i < performer->end; i++) {
        if (kr_performer_action_track(performer, action, i) != KR_NO_TRACK) {
            return true;
        }
    }
    return false;
}

static void warn_of_idle_actions(const kr_cast *cast, kr_log *log) {
    for (int32_t action = 0; action < (int32_t)cast->actions.count; action++) {
        const kr_motion *motion = &cast->actions.items[action];
        bool moves = motion->clip == KR_NONE;
        for (size_t p = 0; p < cast->performers.count && !moves; p++) {
            const kr_performer *performer = &cast->performers.items[p];
            moves = performer->actor != &cast->everyone && moves_performer(performer, action);
        }
        if (!moves) {
            kr_log_warning(log, "idle-motion", motion->place,
                           "this action moves no joint of any actor");
        }
    }
}

// `first_performers` is by actor.
static void bind_variable(const kr_cast *cast, const int32_t *first_performers,
                          kr_variable_settings *variable, kr_log *log) {
    kr_written_name actor_name = variable->actor_name;
    kr_written_name action_name = variable->action_name;
    int32_t actor = actor_name.name ? kr_cast_find_actor(cast, actor_name.name) : 0;
    int32_t action = action_name.name ? kr_cast_find_action(cast, action_name.name) : KR_NONE;
    if (actor == KR_NONE) {
        kr_log_error(log, "unknown-name", actor_name.place, "there is no actor '%s'",
                     actor_name.name);
    } else if (action_name.name && action == KR_NONE) {
        kr_log_error(log, "unknown-name", action_name.place, "there is no action '%s'",
                     action_name.name);
    } else if (actor_name.name || action_name.name) {
        variable->action = action;
        variable->performer = first_performers[actor];
    }
}

static void bind_variables(const kr_cast *cast, kr_subjects *variables, kr_log *log) {
    int32_t *first_performers = KR_NEW(int32_t, cast->actors.count + 1);
    for (size_t i = cast->performers.count; i-- > 0;) {
        const kr_actor *actor = cast->performers.items[i].actor;
        if (actor != &cast->everyone) {
            first_performers[actor - cast->actors.items] = (int32_t)i;
        }
    }
    for (size_t i = 0; i < variables->count; i++) {
        bind_variable(cast, first_performers, &variables->items[i].variable, log);
    }
    free(first_performers);
}

// False past the limit on pairings.
static bool bind_actor(const kr_scene *scene, kr_script *script, const kr_actor *actor,
                       double *pairings, kr_log *log) {
    for (size_t i = 0; i < actor->layers.count; i++) {
        bind_motion(scene, script, &actor->layers.items[i], false, log);
    }
    kr_scene_check_surfaces(scene, &actor->walls, log);
    return add_performers(scene, &script->cast, actor, pairings, log);
}

void kr_script_bind_cast(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_cast *cast = &script->cast;
    size_t errors = log->errors;
    double pairings = 0;
    bind_actions(scene, script, log);
    bool fits = cast->everyone.layers.count == 0 ||
                bind_actor(scene, script, &cast->everyone, &pairings, log);
    for (size_t i = 0; fits && i < cast->actors.count; i++) {
        fits = bind_actor(scene, script, &cast->actors.items[i], &pairings, log);
    }
    if (log->errors > errors) {
        return;
    }
    nest_performers(cast);
    for (int32_t i = 0; i < (int32_t)cast->performers.count; i++) {
        fill_tracks(scene, script, i, log);
    }
    warn_of_idle_actions(cast, log);
    bind_variables(cast, &script->subjects[KR_SUBJECT_VARIABLE], log);
}
