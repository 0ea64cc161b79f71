#include "load/shot.h"

#include "actors/planner.h"
#include "base/limits.h"
#include "display/backdrop.h"
#include "load/cameras.h"
#include "load/cues.h"
#include "load/overrides.h"
#include "load/scene.h"
#include "load/shot_file.h"

// How long a film lasts whose motion has no end of its own.
#define TOUR_SECONDS 5.0

kr_length kr_shot_measure_length(const kr_shot *shot, const kr_cues *cues, double cued_seconds) {
    const kr_cue *end = kr_cues_find_end(cues);
    if (end) {
        return (kr_length){.seconds = end->time, .is_cut = true};
    }
    kr_length length = kr_script_length(&shot->scene, &shot->script);
    length.closed = kr_max(length.closed, cued_seconds);
    length.seconds = kr_max(length.seconds, length.closed);
    if (shot->options->motion.wrap == KR_WRAP_CLAMP) {
        length.closed = length.seconds;
    }
    if (length.seconds > 0) {
        return length;
    }
    if (kr_shot_has_flying_camera(shot)) {
        return (kr_length){.seconds = TOUR_SECONDS, .closed = TOUR_SECONDS};
    }
    if (length.is_endless || kr_camera_name_is_orbit(shot->options->camera)) {
        return (kr_length){.seconds = TOUR_SECONDS};
    }
    return length;
}

bool kr_shot_make_rig(const kr_shot *shot, kr_motion_settings settings, kr_log *log, kr_rig *rig) {
    *rig = kr_rig_create(&shot->scene, &shot->script, settings);
    kr_rig_place_actors(rig);
    double end = 0;
    return kr_rig_plan(rig, &shot->cues, shot->horizon, log, &end);
}

unsigned kr_shot_backdrop(const kr_shot *shot) {
    return kr_backdrop_from_colour(shot->evaluator.background).levels;
}

static kr_status check_options(const kr_shot *shot, kr_log *log) {
    const kr_options *options = shot->options;
    bool script_moves_joints = shot->script.subjects[KR_SUBJECT_JOINT].count > 0;
    if (!options->scene_path && options->key_paths.count == 0 && !script_moves_joints) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "no scene is given; name one with --in FILE.ray, or in a --shot");
        return KR_ERROR_USAGE;
    }
    return kr_options_check_size(options, log);
}

// The cameras frame what the cues make the actors do, and some cues need the cameras.
static kr_status direct(kr_shot *shot, const kr_shot_request *request, kr_log *log) {
    shot->rig = kr_rig_create(&shot->scene, &shot->script, shot->options->motion);
    kr_rig_place_actors(&shot->rig);
    shot->evaluator.rig = &shot->rig;
    kr_cue_loader cues = {shot, request->shown_until, .log = log};
    if (!kr_cue_loader_start(&cues)) {
        return KR_ERROR_INPUT;
    }
    kr_status status = kr_shot_load_cameras(shot, request, log);
    if (status != KR_OK) {
        return status;
    }
    return kr_cue_loader_finish(&cues) ? KR_OK : KR_ERROR_INPUT;
}

static kr_status load(kr_shot *shot, const kr_shot_request *request, kr_log *log) {
    if (!kr_shot_load_file(shot, request, log)) {
        return KR_ERROR_INPUT;
    }
    kr_status status = check_options(shot, log);
    if (status != KR_OK) {
        return status;
    }
    if (!kr_shot_hold_subjects(shot, log)) {
        return KR_ERROR_USAGE;
    }
    kr_shot_make_key_actions(shot, log);
    if (!kr_shot_load_scene(shot, log)) {
        return KR_ERROR_INPUT;
    }
    return direct(shot, request, log);
}

kr_status kr_shot_load(kr_shot_request request, kr_log *log, kr_shot **shot) {
    *shot = KR_NEW(kr_shot, 1);
    (*shot)->options = kr_options_create();
    const kr_text_list *muted = log->muted;
    log->muted = &(*shot)->options->muted_codes;
    kr_status status = load(*shot, &request, log);
    log->muted = muted;
    return status;
}

void kr_shot_destroy(kr_shot *shot) {
    if (!shot) {
        return;
    }
    kr_evaluator_release(&shot->evaluator);
    kr_rig_release(&shot->rig);
    kr_picture_release(&shot->sky_picture);
    kr_plane_release(&shot->sky_light);
    kr_cues_release(&shot->cues);
    kr_script_release(&shot->script);
    kr_scene_release(&shot->scene);
    kr_inputs_release(&shot->inputs);
    kr_options_destroy(shot->options);
    free(shot->other_cameras.items);
    free(shot);
}
