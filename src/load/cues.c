#include "load/cues.h"

#include "actors/events.h"
#include "actors/planner.h"
#include "base/limits.h"
#include "format/cue/reader.h"
#include "format/encoding.h"
#include "shot/key_actions.h"

// Seconds past the film's end for which loops go on, so that its last frame's blur has them.
#define SPARE_SECONDS 1.0

void kr_shot_make_key_actions(kr_shot *shot, kr_log *log) {
    const kr_options *options = shot->options;
    if (!options->shot_path && options->cues_path && options->key_paths.count > 0) {
        kr_script_add_key_actions(&shot->script, (const char *const *)options->key_paths.items,
                                  options->key_paths.count, options->motion.wrap, log);
    }
}

// What loops has no length of its own, so it is first planned only up to the last cue.
static bool plan(const kr_cue_loader *loader) {
    kr_shot *shot = loader->shot;
    const kr_options *options = shot->options;
    double cued_seconds = 0;
    if (!kr_rig_plan(&shot->rig, &shot->cues, 0, loader->log, &cued_seconds)) {
        return false;
    }
    shot->length = kr_shot_measure_length(shot, &shot->cues, cued_seconds);
    double last = kr_max(kr_max(shot->length.seconds, options->duration), options->time);
    shot->horizon = kr_max(last, loader->shown_until) + SPARE_SECONDS + options->draw.shutter;
    return kr_rig_plan(&shot->rig, &shot->cues, shot->horizon, loader->log, &cued_seconds);
}

static bool read_file(kr_cue_loader *loader) {
    kr_shot *shot = loader->shot;
    kr_source *source = kr_source_load(shot->options->cues_path, KR_NOWHERE, loader->log);
    if (!source) {
        return false;
    }
    KR_PUSH(shot->scene.sources, source); // the cues' places point into it
    if (kr_cues_are_live(source)) {
        loader->replayed = source;
        return true;
    }
    return kr_cues_read(source, &shot->script.cast, &shot->cues, loader->log);
}

bool kr_cue_loader_start(kr_cue_loader *loader) {
    kr_shot *shot = loader->shot;
    shot->cues = kr_cues_copy(&shot->script.cues);
    bool has_file = shot->options->cues_path && !kr_options_are_live(shot->options);
    if (has_file && !read_file(loader)) {
        return false;
    }
    return kr_rig_check_surfaces(&shot->rig, loader->log) && plan(loader);
}

bool kr_cue_aim(kr_cue *cue, const kr_evaluator *evaluator, const kr_draw_settings *draw,
                kr_log *log) {
    kr_camera camera = kr_evaluate_camera(evaluator, cue->time);
    kr_vec3 *point = &cue->points.items[0];
    double pixel = 2 * kr_camera_half_height(&camera) / draw->height;
    kr_vec3 off = kr_vec3_add_scaled(
        kr_vec3_scale(camera.right, (point->x + 0.5 - draw->width / 2.0) * pixel), camera.up,
        (draw->height / 2.0 - point->y - 0.5) * pixel);
    kr_ray ray = camera.size > 0 ? (kr_ray){kr_vec3_add(camera.position, off), camera.forward}
                                 : (kr_ray){camera.position, kr_vec3_add(camera.forward, off)};
    double floor = evaluator->rig->script->cast.actors.items[cue->actor].floor;
    double distance = (floor - ray.origin.y) / ray.direction.y;
    if (!(distance > 0 && kr_vec3_largest(kr_ray_at(ray, distance)) < KR_MAX_SHOT_NUMBER)) {
        kr_log_error(log, "bad-value", cue->place,
                     "pixel %g, %g of the %dx%d picture does not show the floor at y = %g",
                     point->x, point->y, draw->width, draw->height, floor);
        return false;
    }
    *point = kr_ray_at(ray, distance);
    point->y = 0;
    cue->is_pixel = false;
    return true;
}

static bool camera_follows_actors(const kr_script *script) {
    const kr_subjects *cameras = &script->subjects[KR_SUBJECT_CAMERA];
    bool follows = false;
    for (size_t i = 0; i < cameras->count; i++) {
        follows |=
            cameras->items[i].camera.mount.node != 0 || cameras->items[i].camera.watched.node != 0;
    }
    return follows;
}

// `is_stale` says whether the plan lacks some of the cues.
static bool aim_cues(const kr_cue_loader *loader, bool is_stale) {
    kr_shot *shot = loader->shot;
    bool follows = camera_follows_actors(&shot->script);
    for (size_t i = 0; i < shot->cues.count; i++) {
        kr_cue *cue = &shot->cues.items[i];
        if (!cue->is_pixel) {
            continue;
        }
        if (is_stale && follows && !plan(loader)) {
            return false;
        }
        if (!kr_cue_aim(cue, &shot->evaluator, &shot->options->draw, loader->log)) {
            return false;
        }
        is_stale = true;
    }
    return !is_stale || plan(loader);
}

static bool time_cuts(const kr_cue_loader *loader) {
    kr_shot *shot = loader->shot;
    if (shot->script.event_cuts.count == 0) {
        return true;
    }
    kr_events events;
    bool timed = kr_rig_list_events(&shot->rig, shot->horizon, loader->log, &events) &&
                 kr_script_time_cuts(&shot->script, &events, loader->log);
    free(events.items);
    return timed;
}

// The shot's own pixels and cuts come first, as they did when the replayed cues were yet to be
// typed.
bool kr_cue_loader_finish(kr_cue_loader *loader) {
    kr_shot *shot = loader->shot;
    if (!aim_cues(loader, false) || !time_cuts(loader)) {
        return false;
    }
    if (loader->replayed &&
        !(kr_cues_read(loader->replayed, &shot->script.cast, &shot->cues, loader->log) &&
          aim_cues(loader, true))) {
        return false;
    }
    if (isnan(shot->options->duration)) { // the cameras keep the length that they were made for
        shot->evaluator.defaults.film_seconds = shot->length.seconds;
    }
    return true;
}
