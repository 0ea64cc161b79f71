// Finds each actor's performers, and the tracks that their motions have for their joints.
#include "base/limits.h"
#include "scene/select.h"
#include "shot/script_bind.h"

#include <string.h>

static void bind_motions(kr_scene *scene, kr_script *script, const kr_motions *motions,
                         kr_log *log) {
    for (size_t i = 0; i < motions->count; i++) {
        kr_motion *motion = &motions->items[i];
        const kr_clip *clip = NULL;
        if (motion->file != KR_NONE && scene->clips.items) {
            motion->clip = (int32_t)script->clip_files.items[motion->file].target;
            clip = &scene->clips.items[motion->clip];
            motion->duration = motion->duration > 0 ? motion->duration : clip->duration;
        }
        bool inherits = clip && clip->is_timed;
        motion->start = isnan(motion->start) && inherits ? clip->start : motion->start;
        if (isnan(motion->fade_in)) {
            motion->fade_in = inherits ? clip->fade_in : KR_DEFAULT_FADE;
            motion->fade_out = inherits ? clip->fade_out : KR_DEFAULT_FADE;
        }
        for (size_t m = 0; m < motion->mask.count; m++) {
            kr_scene_link_joint(scene, &motion->mask.items[m], log);
        }
    }
}

static int32_t find_track(const kr_scene *scene, const kr_motion *motion, const char *name) {
    if (motion->clip == KR_NONE) {
        return kr_subjects_find(&motion->joints, name);
    }
    return kr_clip_match_track(&scene->clips.items[motion->clip], name);
}

// `row` starts at the performer's node. Returns whether the motion moves any joint there.
static bool fill_row(kr_scene *scene, const kr_performer *performer, const kr_motion *motion,
                     int32_t *row, kr_log *log) {
    bool *allowed = KR_NEW(bool, performer->end - performer->node);
    for (size_t m = 0; m < motion->mask.count; m++) {
        kr_node_list tops =
            kr_scene_select(scene, motion->mask.items[m].name, performer->node, performer->end);
        for (size_t i = 0; i < tops.count; i++) {
            memset(&allowed[tops.items[i] - performer->node], true,
                   scene->nodes.items[tops.items[i]].end - tops.items[i]);
        }
        free(tops.items);
    }
    for (uint32_t i = 0; i < performer->end - performer->node; i++) {
        const kr_node *node = &scene->nodes.items[performer->node + i];
        bool may_move = node->kind == KR_NODE_JOINT && (allowed[i] || motion->mask.count == 0);
        row[i] = may_move ? find_track(scene, motion, node->name) : KR_NO_TRACK;
    }
    for (int32_t track = 0; track < (int32_t)motion->joints.count; track++) {
        const char *name = motion->joints.items[track].name;
        kr_node_list found = strpbrk(name, "/[")
                                 ? kr_scene_select(scene, name, performer->node, performer->end)
                                 : (kr_node_list){0};
        for (size_t i = 0; i < found.count; i++) {
            uint32_t index = found.items[i] - performer->node;
            if (row[index] != KR_NO_TRACK && row[index] != track) {
                kr_log_warning(log, "tracks-replaced", motion->joints.items[track].place,
                               "these tracks take the place of those under '%s', for the joints "
                               "that both select",
                               motion->joints.items[row[index]].name);
            }
            row[index] = allowed[index] || motion->mask.count == 0 ? track : KR_NO_TRACK;
        }
        free(found.items);
    }
    bool moves = false;
    for (uint32_t i = 0; i < performer->end - performer->node; i++) {
        moves |= row[i] != KR_NO_TRACK;
    }
    free(allowed);
    return moves;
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

static bool add_performers(kr_scene *scene, kr_script *script, const kr_actor *actor,
                           double *pairings, kr_log *log) {
    kr_cast *cast = &script->cast;
    kr_node_list joints = {0};
    if (actor == &cast->everyone) {
        KR_PUSH(joints, 0);
    } else if (actor->joint.name) {
        joints = kr_scene_select_some(scene, &actor->joint, log);
    } else {
        for (uint32_t i = 0; i < scene->nodes.count && joints.count == 0; i++) {
            if (scene->nodes.items[i].kind == KR_NODE_JOINT) {
                KR_PUSH(joints, i);
            }
        }
        if (joints.count == 0) {
            kr_log_error(log, "unknown-name", actor->joint.place,
                         "the scene has no joint for actions to move");
        }
    }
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
    return a->node != b->node ? (a->node < b->node ? -1 : 1)
                              : (a->actor > b->actor) - (a->actor < b->actor);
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

static void warn_of_unknown_joints(const kr_scene *scene, const kr_motions *motions, kr_log *log) {
    for (size_t m = 0; m < motions->count; m++) {
        const kr_motion *motion = &motions->items[m];
        for (size_t i = 0; i < motion->joints.count; i++) {
            kr_node_list found = kr_scene_select(scene, motion->joints.items[i].name, 0,
                                                 (uint32_t)scene->nodes.count);
            free(found.items);
            if (found.count == 0) {
                kr_scene_warn_of_missing_joint(scene, &motion->joints.items[i], log);
            }
        }
    }
}

static void warn_of_idle_actions(const kr_cast *cast, kr_log *log) {
    for (int32_t action = 0; action < (int32_t)cast->actions.count; action++) {
        const kr_motion *motion = &cast->actions.items[action];
        bool moves = motion->clip == KR_NONE;
        for (size_t p = 0; p < cast->performers.count && !moves; p++) {
            const kr_performer *performer = &cast->performers.items[p];
            for (uint32_t i = performer->node; performer->node > 0 && i < performer->end; i++) {
                moves |= kr_performer_action_track(performer, action, i) != KR_NO_TRACK;
            }
        }
        if (!moves) {
            kr_log_warning(log, "idle-motion", motion->place,
                           "this action moves no joint of any actor");
        }
    }
}

static void bind_variable(const kr_cast *cast, kr_subject *variable, kr_log *log) {
    kr_joint_link *link = &variable->actor;
    int32_t actor = link->name ? kr_cast_find_actor(cast, link->name) : 0;
    int32_t action = variable->since.name ? kr_cast_find_action(cast, variable->since.name) : 0;
    if (actor == KR_NONE) {
        kr_log_error(log, "unknown-name", link->place, "there is no actor '%s'", link->name);
    } else if (action == KR_NONE) {
        kr_log_error(log, "unknown-name", variable->since.place, "there is no action '%s'",
                     variable->since.name);
    } else if (link->name || variable->since.name) {
        variable->since.node = (uint32_t)action;
        while (cast->performers.items[link->node].actor != &cast->actors.items[actor]) {
            link->node++;
        }
    }
}

void kr_script_bind_cast(kr_scene *scene, kr_script *script, kr_log *log) {
    kr_cast *cast = &script->cast;
    size_t errors = log->errors;
    double pairings = 0;
    bind_motions(scene, script, &cast->actions, log);
    warn_of_unknown_joints(scene, &cast->actions, log);
    for (size_t i = cast->everyone.layers.count == 0; i <= cast->actors.count; i++) {
        const kr_actor *actor = i == 0 ? &cast->everyone : &cast->actors.items[i - 1];
        bind_motions(scene, script, &actor->layers, log);
        warn_of_unknown_joints(scene, &actor->layers, log);
        kr_scene_check_surfaces(scene, &actor->walls, log);
        if (!add_performers(scene, script, actor, &pairings, log)) {
            return;
        }
    }
    if (log->errors == errors) {
        nest_performers(cast);
        for (int32_t i = 0; i < (int32_t)cast->performers.count; i++) {
            fill_tracks(scene, script, i, log);
        }
        warn_of_idle_actions(cast, log);
        const kr_subjects *variables = &script->subjects[KR_SUBJECT_VARIABLE];
        for (size_t i = 0; i < variables->count; i++) {
            bind_variable(cast, &variables->items[i], log);
        }
    }
}
