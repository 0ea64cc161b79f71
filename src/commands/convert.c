// Any animation to a strict .key file, .key files to readable keys, a scene to the courses' own
// directives, and a simulation to a file.
#include "anim/analysis/readable.h"
#include "base/limits.h"
#include "base/path.h"
#include "commands/commands.h"
#include "commands/export.h"
#include "format/key/writer.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const kr_run *run;
    const kr_shot *shot;
    uint32_t *joints; // nodes, one for each name
    size_t count;
} conversion;

static const kr_node *joint_at(const conversion *c, size_t index) {
    return &c->shot->scene.nodes.items[c->joints[index]];
}

// By channel: whether it shows in the joints' matrices. The caller frees it.
static bool *find_joint_channels(const kr_script *script) {
    bool *shows = KR_NEW(bool, script->channels.count);
    for (size_t i = 0; i < script->channels.count; i++) {
        kr_property property = script->channels.items[i].property;
        shows[i] = property <= KR_SCALE || property == KR_WEIGHT || property == KR_MORPH_WEIGHT;
    }
    for (size_t i = 0; i < script->cast.constraints.count; i++) {
        const kr_constraint *constraint = &script->cast.constraints.items[i];
        if (constraint->point != KR_NONE) {
            shows[constraint->point] = true;
        }
        if (constraint->along != KR_NONE) {
            shows[constraint->along] = true;
        }
    }
    return shows;
}

static void warn_of_losses(const conversion *c) {
    const kr_script *script = &c->shot->script;
    bool *shows = find_joint_channels(script);
    for (size_t i = 0; i < script->channels.count; i++) {
        kr_place place = script->channels.items[i].place;
        if (place.source && !shows[i]) {
            kr_log_warning(
                c->run->log, "left-out", place,
                "a key file holds only the joints' matrices, so this and any like it are left out");
            break;
        }
    }
    free(shows);
}

// Constraints act in world space, so their joints' keys are worked back from the whole pose.
static void sample_joints(const conversion *c, double seconds, kr_affine *keys) {
    const kr_rig *rig = &c->shot->rig;
    kr_affine *world =
        rig->script->cast.bound_constraints.count > 0 ? kr_rig_pose(rig, seconds) : NULL;
    for (size_t j = 0; j < c->count; j++) {
        const kr_node *joint = joint_at(c, j);
        kr_affine socket =
            world ? kr_affine_compose(world[joint->parent], joint->offset) : (kr_affine){0};
        keys[j] =
            world && joint->binding.constraint_count > 0 && !kr_mat3_is_singular(socket.linear)
                ? kr_affine_compose(kr_affine_inverse(socket), world[c->joints[j]])
                : kr_rig_sample(rig, c->joints[j], seconds);
    }
    free(world);
}

// A joint that a track holds in one pose is part of the layer too.
static bool joint_moves(const conversion *c, const kr_clip *clip, size_t track) {
    bool is_posed = joint_at(c, track)->binding.subject != KR_NONE &&
                    !kr_affine_is_near(*kr_clip_key(clip, track, 0), kr_affine_identity());
    return is_posed || kr_clip_track_moves(clip, track);
}

// False, with an error, if none is left.
static bool keep_moving_joints(const conversion *c, kr_clip *clip) {
    KR_ARRAY(size_t) kept = {0};
    for (size_t j = 0; j < c->count; j++) {
        if (joint_moves(c, clip, j)) {
            KR_PUSH(kept, j);
        } else {
            free(clip->tracks[j].name);
        }
    }
    for (size_t j = 0; j < kept.count; j++) {
        clip->tracks[j] = clip->tracks[kept.items[j]];
    }
    for (size_t i = 0; i < clip->key_count * kept.count; i++) {
        clip->keys[i] = *kr_clip_key(clip, kept.items[i % kept.count], i / kept.count);
    }
    clip->track_count = kept.count;
    free(kept.items);
    if (clip->track_count == 0) {
        kr_log_error(c->run->log, "no-keys", KR_NOWHERE,
                     "no joint moves, so --moving leaves no keys to write");
    }
    return clip->track_count > 0;
}

static char *write_clip(const conversion *c, const kr_clip *clip) {
    for (size_t j = 0; j < c->count; j++) {
        if (joint_at(c, j)->rest) { // the courses' programs cannot play a model anyway
            return kr_key_write_quoting(clip, c->run->log);
        }
    }
    return kr_key_write(clip, c->run->log);
}

// Key k is frame k. A loop ends one frame short of its start, and a clamped or timed clip on its
// end.
static char *bake(const conversion *c) {
    const kr_options *options = c->shot->options;
    double seconds = c->shot->evaluator.defaults.film_seconds;
    double intervals = kr_max(1, round(kr_rate_frames_in(options->rate, seconds)));
    bool is_timed = !isnan(options->start);
    bool clamped = is_timed || options->motion.wrap == KR_WRAP_CLAMP;
    if ((intervals + clamped) * (double)c->count > KR_MAX_KEYS) {
        kr_log_error(c->run->log, "limit", KR_NOWHERE,
                     "the file would pass the limit of %d keys; lower --fps", KR_MAX_KEYS);
        return NULL;
    }
    size_t frames = (size_t)intervals + clamped;
    kr_clip clip = {.tracks = KR_NEW(kr_track, c->count),
                    .track_count = c->count,
                    .key_count = frames,
                    .duration = seconds > 0 ? seconds : 1,
                    .is_timed = is_timed,
                    .start = options->start,
                    .keys = KR_NEW(kr_affine, frames * c->count)};
    for (size_t j = 0; j < c->count; j++) {
        clip.tracks[j] = (kr_track){.name = kr_text_format("%s", joint_at(c, j)->name),
                                    .place = joint_at(c, j)->place};
    }
    for (size_t k = 0; k < frames; k++) {
        sample_joints(c, seconds * (double)k / intervals, &clip.keys[k * c->count]);
    }
    warn_of_losses(c);
    char *text = !options->moving || keep_moving_joints(c, &clip) ? write_clip(c, &clip) : NULL;
    kr_clip_release(&clip);
    return text;
}

static char *make_readable(const conversion *c, const char *path) {
    const kr_options *options = c->shot->options;
    KR_ARRAY(kr_readable_track) tracks = {0};
    KR_ARRAY(kr_readable_joint) joints = {0};
    for (size_t j = 0; j < c->count; j++) {
        const kr_node *joint = joint_at(c, j);
        if (joint->binding.track == KR_NO_TRACK) {
            continue;
        }
        kr_readable_track t = kr_readable_track_of_joint(&c->shot->rig, c->joints[j],
                                                         kr_rate_frames_in(options->rate, 1));
        if (t.shears) {
            kr_log_warning(c->run->log, "left-out", joint->place,
                           "'%s' shears, which readable keys leave out", joint->name);
        }
        KR_PUSH(tracks, t);
        KR_PUSH(joints,
                (kr_readable_joint){joint->name,
                                    t.times,
                                    {t.values[0], t.values[1], t.values[2]},
                                    t.count,
                                    options->motion.wrap == KR_WRAP_LOOP ? t.times[t.count - 1] : 0,
                                    t.order});
    }
    char *folder = kr_path_folder(path);
    char *scene = options->scene_path ? kr_path_relative(folder, options->scene_path) : NULL;
    char *text = kr_shot_write(scene, joints.items, joints.count, options->motion.spline);
    for (size_t i = 0; i < tracks.count; i++) {
        kr_readable_track_release(&tracks.items[i]);
    }
    free(tracks.items);
    free(joints.items);
    free(scene);
    free(folder);
    return text;
}

static kr_status write_keys(const conversion *c, const char *path, bool readable) {
    const kr_cast *cast = &c->shot->script.cast;
    if (readable &&
        (c->shot->scene.clips.count == 0 || kr_cast_moves_joints(cast) ||
         cast->timed_tracks.count > 0 || c->shot->script.subjects[KR_SUBJECT_JOINT].count > 0)) {
        kr_log_error(c->run->log, "usage", KR_NOWHERE,
                     "readable keys are made from looping key files alone; convert a shot or "
                     "layers to a .key first");
        return KR_ERROR_USAGE;
    }
    char *text = readable ? make_readable(c, path) : bake(c);
    kr_status status = text ? kr_run_judge(c->run) : KR_ERROR_INPUT;
    if (text && status == KR_OK && !kr_run_write_file(c->run, path, text, strlen(text))) {
        status = KR_ERROR_OUTPUT;
    }
    free(text);
    return status;
}

// A file has one track for a name, so joints that share one must move alike.
static bool names_are_distinct(const conversion *c) {
    kr_clip names = {.tracks = KR_NEW(kr_track, c->count), .track_count = c->count};
    for (size_t j = 0; j < c->count; j++) {
        names.tracks[j].name = kr_text_format("%s", joint_at(c, j)->name);
    }
    kr_clip_index_names(&names);
    bool distinct = true;
    for (size_t j = 0; j < c->count; j++) {
        if (kr_clip_find_track(&names, joint_at(c, j)->name, false) != (int32_t)j) {
            kr_log_error(c->run->log, "usage", joint_at(c, j)->place,
                         "another joint '%s' has other keys, so one file cannot hold both",
                         joint_at(c, j)->name);
            distinct = false;
        }
    }
    kr_clip_release(&names);
    return distinct;
}

static kr_status convert_joints(const kr_run *run, const kr_shot *shot, const char *path,
                                bool readable) {
    conversion c = {.run = run, .shot = shot};
    c.joints = kr_scene_list_distinct_joints(&shot->scene, &c.count);
    if (c.count == 0) {
        kr_log_error(run->log, "no-keys", KR_NOWHERE,
                     "the scene has no joints, so there are no keys to write");
    }
    kr_status status =
        c.count > 0 && names_are_distinct(&c) ? write_keys(&c, path, readable) : KR_ERROR_INPUT;
    free(c.joints);
    return status;
}

static kr_status convert_simulation(const kr_run *run, kr_playback *playback, const char *path,
                                    bool is_table) {
    if (playback->bake.count == 0) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "there are no particles or springs to write to '%s'", path);
        return KR_ERROR_USAGE;
    }
    if (kr_run_judge(run) != KR_OK) {
        return KR_ERROR_INPUT;
    }
    kr_status status = kr_playback_simulate(playback, kr_timeline_last_seconds(run->timeline), run);
    if (status != KR_OK) {
        return status;
    }
    if (is_table) {
        return kr_write_trajectories(run, &playback->bake, path);
    }
    return kr_playback_save_bake(playback, path, run) ? KR_OK : KR_ERROR_OUTPUT;
}

static kr_status write_output(const kr_run *run, kr_playback *playback, const char *path) {
    const char *ending = kr_path_ending(path);
    if (strcasecmp(ending, "key") == 0 || strcasecmp(ending, "json") == 0) {
        return convert_joints(run, playback->shot, path, strcasecmp(ending, "json") == 0);
    }
    if (strcasecmp(ending, "ray") == 0) {
        return kr_write_course_scene(run, playback->shot, path);
    }
    if (strcasecmp(ending, "csv") == 0 || strcasecmp(ending, "bake") == 0) {
        return convert_simulation(run, playback, path, strcasecmp(ending, "csv") == 0);
    }
    kr_log_error(run->log, "usage", KR_NOWHERE,
                 "--out '%s' must end in key, json or ray, or for particles in csv or bake", path);
    return KR_ERROR_USAGE;
}

static bool check_key_flags(const kr_run *run, kr_text_list paths) {
    bool writes_keys = false;
    for (size_t i = 0; i < paths.count; i++) {
        writes_keys |= strcasecmp(kr_path_ending(paths.items[i]), "key") == 0;
    }
    if (!writes_keys && (run->options->moving || !isnan(run->options->start))) {
        kr_log_error(run->log, "usage", KR_NOWHERE, "--moving and --start are for --out FILE.key");
        return false;
    }
    return true;
}

kr_status kr_command_convert(const kr_run *run, kr_playback *playback) {
    kr_text_list paths = run->options->output_paths;
    if (paths.count == 0 || kr_options_outputs_are_from_file(run->options)) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "name the file to write with --out FILE.key, FILE.json or FILE.ray");
        return KR_ERROR_USAGE;
    }
    if (!check_key_flags(run, paths) || !kr_run_check_names(run, paths, NULL)) {
        return KR_ERROR_USAGE;
    }
    kr_status status = KR_OK;
    for (size_t i = 0; status == KR_OK && i < paths.count; i++) {
        status = write_output(run, playback, paths.items[i]);
    }
    for (size_t i = 0; status == KR_OK && i < paths.count; i++) {
        kr_monitor_wrote(run->monitor, paths.items[i]);
    }
    return status;
}
