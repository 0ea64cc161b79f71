#include "batch/direction.h"

#include "actors/planner.h"
#include "batch/cameras.h"
#include "format/cue/reader.h"
#include "format/encoding.h"

#include <string.h>

// Seconds past the film's end for which loops go on, so that its last frame's blur has them.
#define SPARE_SECONDS 1.0

bool kr_options_are_live(const kr_options *options) {
    return options->cues_path && strcmp(options->cues_path, "-") == 0;
}

bool kr_project_direct_rig(const kr_project *project, kr_rig *rig, kr_log *log) {
    const kr_options *options = project->options;
    double horizon =
        kr_max(kr_max(kr_project_length(project).seconds, options->duration), options->time);
    double end = 0;
    return kr_rig_plan(rig, &project->script.cues, horizon + SPARE_SECONDS + options->draw.shutter,
                       log, &end);
}

// What loops has no length of its own, so it is first planned only up to the last cue.
static bool plan(kr_project *project) {
    return kr_rig_plan(&project->rig, &project->script.cues, 0, &project->log,
                       &project->cued_seconds) &&
           kr_project_direct_rig(project, &project->rig, &project->log);
}

kr_status kr_project_direct(kr_project *project) {
    const kr_options *options = project->options;
    kr_scene *scene = &project->scene;
    if (options->cues_path && !kr_options_are_live(options)) {
        kr_source *source = kr_source_load(options->cues_path, KR_NOWHERE, &project->log);
        if (!source) {
            return KR_ERROR_INPUT;
        }
        KR_PUSH(scene->sources, source);
        project->replayed_cues = kr_cues_are_live(source) ? source : NULL;
        if (!project->replayed_cues &&
            !kr_cues_read(source, &project->script.cast, &project->script.cues, &project->log)) {
            return KR_ERROR_INPUT;
        }
    }
    return kr_rig_check_surfaces(&project->rig, &project->log) && plan(project) ? KR_OK
                                                                                : KR_ERROR_INPUT;
}

bool kr_project_aim_cue(const kr_project *project, kr_cue *cue, kr_log *log) {
    const kr_draw_settings *draw = &project->options->draw;
    kr_camera camera = kr_evaluate_camera(&project->shot, cue->time);
    kr_vec3 *point = &cue->points.items[0];
    double pixel = 2 * kr_camera_half_height(&camera) / draw->height;
    kr_vec3 off = kr_vec3_add_scaled(
        kr_vec3_scale(camera.right, (point->x + 0.5 - draw->width / 2.0) * pixel), camera.up,
        (draw->height / 2.0 - point->y - 0.5) * pixel);
    kr_ray ray = camera.size > 0 ? (kr_ray){kr_vec3_add(camera.position, off), camera.forward}
                                 : (kr_ray){camera.position, kr_vec3_add(camera.forward, off)};
    double floor = project->script.cast.actors.items[cue->actor].floor;
    double distance = (floor - ray.origin.y) / ray.direction.y;
    if (!(distance > 0 && kr_vec3_largest(kr_ray_at(ray, distance)) < KR_MAX_SHOT_NUMBER)) {
        kr_log_error(log, "usage", cue->place,
                     "pixel %g, %g of the %dx%d picture does not show the floor at y = %g",
                     point->x, point->y, draw->width, draw->height, floor);
        return false;
    }
    *point = kr_ray_at(ray, distance);
    point->y = 0;
    cue->is_pixel = false;
    return true;
}

static bool camera_follows_actors(const kr_project *project) {
    const kr_subjects *cameras = &project->script.subjects[KR_SUBJECT_CAMERA];
    bool follows = false;
    for (size_t i = 0; i < cameras->count; i++) {
        follows |= cameras->items[i].mount.node != 0 || cameras->items[i].watched.node != 0;
    }
    return follows;
}

// `is_stale` says whether the plan lacks some of the cues.
static bool aim_cues(kr_project *project, bool is_stale) {
    kr_cues *cues = &project->script.cues;
    bool follows = camera_follows_actors(project);
    bool good = true;
    for (size_t i = 0; good && i < cues->count; i++) {
        if (cues->items[i].is_pixel) {
            good = (!is_stale || !follows || plan(project)) &&
                   kr_project_aim_cue(project, &cues->items[i], &project->log);
            is_stale = true;
        }
    }
    return good && (!is_stale || plan(project));
}

// The shot's own pixels are aimed first, as they were when the replayed cues were yet to be typed.
kr_status kr_project_finish_directing(kr_project *project) {
    const kr_source *replayed = project->replayed_cues;
    if (!aim_cues(project, false) ||
        (replayed &&
         !(kr_cues_read(replayed, &project->script.cast, &project->script.cues, &project->log) &&
           aim_cues(project, true)))) {
        return KR_ERROR_INPUT;
    }
    if (isnan(project->options->duration)) { // the cameras keep the length that they were made for
        project->shot.defaults.film_seconds = kr_project_length(project).seconds;
    }
    return KR_OK;
}
