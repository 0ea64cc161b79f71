#include "anim/analysis/review.h"

#include "anim/analysis/covering.h"
#include "base/suggest.h"
#include "math/polar.h"

#include <string.h>

#define POP_RATIO 2.5 // of the seam's step to the largest other step
#define LEAST_POP_DEGREES 5.0
#define HALF_TURN_DEGREES 170.0
#define LOCK_DEGREES 85.0
#define VISIBLE_SHRINKING 0.03

// The worst case of one kind of fault in a clip.
typedef struct {
    double size;
    const kr_track *track; // NULL while there is none
    size_t key;
} finding;

typedef struct {
    finding turn_pop, move_pop, half_turn, lock, shrinking;
} findings;

static void consider(finding *worst, double threshold, finding candidate) {
    if (candidate.size > threshold && candidate.size > worst->size) {
        *worst = candidate;
    }
}

static void inspect_track(const kr_rig *rig, const kr_clip *clip, size_t index, findings *found) {
    const kr_track *track = &clip->tracks[index];
    size_t count = clip->key_count;
    kr_quat *rotations = KR_NEW(kr_quat, count);
    kr_polar_run run = kr_polar_start_run();
    for (size_t k = 0; k < count; k++) {
        rotations[k] = kr_polar_split(&run, kr_clip_key(clip, index, k)->linear).rotation;
        kr_vec3 angles = kr_euler_from_matrix(run.last_rotation, rig->settings.euler_order);
        consider(&found->lock, LOCK_DEGREES, (finding){kr_degrees(fabs(angles.at[1])), track, k});
    }
    double largest_turn = 0;
    double largest_move = 0;
    for (size_t k = 0; k + (rig->settings.wrap == KR_WRAP_CLAMP) < count; k++) {
        size_t next = k + 1 < count ? k + 1 : 0;
        double angle = kr_quat_angle_between(rotations[k], rotations[next]);
        double turn = kr_degrees(angle);
        double move = kr_vec3_distance(kr_clip_key(clip, index, k)->translation,
                                       kr_clip_key(clip, index, next)->translation);
        consider(&found->half_turn, HALF_TURN_DEGREES, (finding){turn, track, k});
        // Halfway along the chord of a turn, lengths are the cosine of half its angle.
        consider(&found->shrinking, VISIBLE_SHRINKING, (finding){1 - cos(angle / 2), track, k});
        if (next == 0 && count > 2) {
            consider(&found->turn_pop, kr_max(POP_RATIO * largest_turn, LEAST_POP_DEGREES),
                     (finding){turn, track, k});
            consider(&found->move_pop, POP_RATIO * largest_move, (finding){move, track, k});
        }
        largest_turn = kr_max(largest_turn, turn);
        largest_move = kr_max(largest_move, move);
    }
    free(rotations);
}

static void report(const kr_motion_settings *settings, findings f, kr_log *log) {
    finding pop = f.move_pop.track ? f.move_pop : f.turn_pop;
    if (pop.track) {
        kr_log_warning(log, "loop-pops", pop.track->place,
                       "the loop pops: '%s' jumps by %.3g %s from the last key back to the first; "
                       "--wrap clamp plays the clip once",
                       pop.track->name, pop.size, f.move_pop.track ? "units" : "degrees");
    }
    bool blends = settings->spline != KR_SPLINE_NEAREST;
    if (f.half_turn.track && blends) {
        kr_log_warning(log, "half-turn", f.half_turn.track->place,
                       "'%s' turns by %.0f degrees after key %zu; so near 180, it may go the "
                       "wrong way round; add a key between",
                       f.half_turn.track->name, f.half_turn.size, f.half_turn.key);
    }
    if (f.lock.track && blends && settings->factor == KR_FACTOR_EULER) {
        kr_log_warning(log, "gimbal-lock", f.lock.track->place,
                       "'%s' is near gimbal lock at key %zu, with a middle angle of %.0f degrees, "
                       "and may wobble; try --factor quaternion or another --euler-order",
                       f.lock.track->name, f.lock.key, f.lock.size);
    }
    if (f.shrinking.track && blends && settings->factor == KR_FACTOR_MATRIX) {
        kr_log_warning(log, "matrix-shrinks", f.shrinking.track->place,
                       "under --factor matrix, '%s' shrinks by up to %.0f%% after key %zu; "
                       "--factor quaternion keeps its size",
                       f.shrinking.track->name, 100 * f.shrinking.size, f.shrinking.key);
    }
}

static const char **list_still_joints(const kr_scene *scene) {
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        if (node->kind == KR_NODE_JOINT && !kr_binding_moves(node->binding)) {
            KR_PUSH(names, node->name);
        }
    }
    KR_PUSH(names, NULL);
    return names.items;
}

// By clip and track.
static bool **find_used_tracks(const kr_scene *scene) {
    bool **used = KR_NEW(bool *, scene->clips.count);
    for (size_t c = 0; c < scene->clips.count; c++) {
        used[c] = KR_NEW(bool, scene->clips.items[c].track_count);
    }
    for (size_t i = 0; i < scene->nodes.count; i++) {
        kr_binding binding = scene->nodes.items[i].binding;
        if (binding.track != KR_NO_TRACK) {
            used[binding.clip][binding.track] = true;
        }
    }
    return used;
}

static void mark_motions(const kr_motions *motions, bool *is_directed) {
    for (size_t i = 0; i < motions->count; i++) {
        if (motions->items[i].clip != KR_NONE) {
            is_directed[motions->items[i].clip] = true;
        }
    }
}

// By clip: whether a layer or an action plays it, each in a way of its own.
static bool *find_directed_clips(const kr_rig *rig) {
    const kr_scene *scene = rig->scene;
    const kr_cast *cast = &rig->script->cast;
    bool *is_directed = KR_NEW(bool, scene->clips.count);
    mark_motions(&cast->actions, is_directed);
    mark_motions(&cast->everyone.layers, is_directed);
    for (size_t i = 0; i < cast->actors.count; i++) {
        mark_motions(&cast->actors.items[i].layers, is_directed);
    }
    for (size_t i = 0; i < cast->timed_tracks.count; i++) {
        is_directed[cast->timed_tracks.items[i].clip] = true;
    }
    return is_directed;
}

// The names of all the tracks that move a joint.
static kr_name_index index_used_tracks(const kr_scene *scene, bool *const *used) {
    kr_name_index names = {0};
    for (size_t c = 0; c < scene->clips.count; c++) {
        for (size_t t = 0; t < scene->clips.items[c].track_count; t++) {
            if (used[c][t]) {
                kr_name_index_add(&names, scene->clips.items[c].tracks[t].name, 0);
            }
        }
    }
    return names;
}

static bool any_is_set(const bool *flags, size_t count) {
    return count > 0 && memchr(flags, true, count) != NULL;
}

static void warn_of_unused_tracks(const kr_rig *rig, bool *const *used, kr_log *log) {
    const kr_scene *scene = rig->scene;
    const char **still_joints = list_still_joints(scene);
    bool *is_directed = find_directed_clips(rig);
    kr_name_index used_names = index_used_tracks(scene, used);
    size_t unused = 0;
    for (size_t c = 0; c < scene->clips.count; c++) {
        const kr_clip *clip = &scene->clips.items[c];
        if (clip->has_channels && !is_directed[c] && !any_is_set(used[c], clip->track_count)) {
            continue; // one of a model's clips that nobody chose
        }
        for (size_t t = 0; t < clip->track_count; t++) {
            const kr_track *track = &clip->tracks[t];
            bool has_joint = is_directed[c] ? kr_scene_find_joint(scene, track->name) != 0
                                            : kr_name_index_find(&used_names, track->name) >= 0;
            if (used[c][t] || has_joint) {
                continue;
            }
            char *hint =
                unused++ < KR_MOST_OF_A_KIND ? kr_suggest(track->name, still_joints, "") : NULL;
            kr_log_warning(log, "unused-keys", track->place, "no joint uses the keys of '%s'%s",
                           track->name, hint ? hint : "");
            free(hint);
        }
    }
    kr_name_index_release(&used_names);
    free(is_directed);
    free(still_joints);
}

void kr_rig_review(const kr_rig *rig, kr_log *log) {
    const kr_scene *scene = rig->scene;
    bool **used = find_used_tracks(scene);
    warn_of_unused_tracks(rig, used, log);
    for (size_t c = 0; c < scene->clips.count; c++) {
        const kr_clip *clip = &scene->clips.items[c];
        findings found = {0};
        for (size_t t = 0; !clip->has_channels && t < clip->track_count; t++) {
            if (used[c][t]) {
                inspect_track(rig, clip, t, &found);
            }
        }
        report(&rig->settings, found, log);
        free(used[c]);
    }
    free(used);
    kr_warn_of_covering_layers(scene, rig->script, log);
}
