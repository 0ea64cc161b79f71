#include "batch/cameras.h"

#include "base/suggest.h"
#include "batch/shot_file.h"
#include "eval/framing.h"
#include "format/path_reader.h"
#include "shot/script_bind.h"

#include <strings.h>

#define TOUR_SECONDS 5.0
#define FOLLOWING_LAG 0.1
#define ORBIT_LATITUDE 20.0

enum { SCENE, FIT, FOLLOW, ORBIT, BUILT_IN_COUNT };
static const char *const built_in[] = {"scene", "fit", "follow", "orbit", NULL};

static kr_subjects *cameras_of(kr_project *project) {
    return &project->script.subjects[KR_SUBJECT_CAMERA];
}

static int find_built_in(const char *name) {
    int choice = 0;
    while (choice < BUILT_IN_COUNT && strcasecmp(name, built_in[choice]) != 0) {
        choice++;
    }
    return choice;
}

kr_length kr_project_length(const kr_project *project) {
    const kr_options *options = project->options;
    const kr_subjects *cameras = &project->script.subjects[KR_SUBJECT_CAMERA];
    kr_length length = kr_script_length(&project->scene, &project->script);
    const kr_cue *end = kr_cues_find_end(&project->script.cues);
    if (end) {
        return (kr_length){.seconds = end->time, .is_cut = true};
    }
    length.closed = kr_max(length.closed, project->cued_seconds);
    length.seconds = kr_max(length.seconds, length.closed);
    length.closed = options->motion.wrap == KR_WRAP_CLAMP ? length.seconds : length.closed;
    bool flies = options->camera_path != NULL;
    for (size_t i = 0; i < cameras->count; i++) {
        flies |= cameras->items[i].path.count > 0;
    }
    if (length.seconds == 0 && (flies || length.is_endless ||
                                (options->camera && find_built_in(options->camera) == ORBIT))) {
        length = (kr_length){TOUR_SECONDS, flies ? TOUR_SECONDS : 0, false, false};
    }
    return length;
}

static void hold(kr_project *project, kr_subject *camera, kr_property property, kr_vec3 value) {
    kr_script_add_channel(&project->script, camera, kr_channel_constant(property, value));
}

static void circle(kr_project *project, kr_subject *camera) {
    const kr_camera_defaults *defaults = &project->shot.defaults;
    double start = kr_degrees(atan2(-defaults->view.forward.x, -defaults->view.forward.z));
    kr_channel turn = kr_channel_constant(KR_LONGITUDE, kr_vec3_splat(start));
    KR_PUSH(turn.keys,
            (kr_key){{defaults->film_seconds, kr_vec3_splat(start + 360)}, KR_EASE_LINEAR});
    kr_script_add_channel(&project->script, camera, turn);
    hold(project, camera, KR_LATITUDE, kr_vec3_splat(ORBIT_LATITUDE));
}

static kr_status set_up_built_in(kr_project *project, int choice, kr_subject *camera,
                                 const kr_extent *extent) {
    double aspect = kr_options_aspect(project->options);
    kr_camera *view = &project->shot.defaults.view;
    if (choice == FIT) {
        *view = kr_framing_fit(*view, extent->action, aspect);
    } else if (choice == FOLLOW) {
        camera->mount.node = kr_scene_first_actor(&project->scene);
        camera->keeps_world_axes = true;
        camera->lag = FOLLOWING_LAG;
        if (camera->mount.node == 0) {
            kr_log_error(&project->log, "usage", KR_NOWHERE,
                         "--camera follow needs a joint that moves");
            return KR_ERROR_USAGE;
        }
    } else if (choice == ORBIT) {
        circle(project, camera);
    }
    if (choice == FOLLOW || choice == ORBIT) {
        kr_bounds subject = choice == FOLLOW ? extent->actor : extent->action;
        hold(project, camera, KR_TARGET, kr_bounds_centre(subject));
        hold(project, camera, KR_DISTANCE,
             kr_vec3_splat(kr_framing_distance(view, kr_bounds_radius(subject), aspect)));
    }
    return KR_OK;
}

static kr_status look_at(kr_project *project, kr_subject *camera, const char *what) {
    kr_vec3 point = kr_vec3_splat(0);
    free(camera->watched.name);
    camera->watched = (kr_joint_link){
        kr_parse_vector(what, &point) ? NULL : kr_text_format("%s", what), KR_NOWHERE, 0};
    kr_subject_drop(&project->script, camera, KR_TARGET);
    hold(project, camera, KR_TARGET, camera->watched.name ? kr_vec3_splat(0) : point);
    return kr_scene_link_joint(&project->scene, &camera->watched, &project->log) ? KR_OK
                                                                                 : KR_ERROR_USAGE;
}

static kr_status report_unknown_camera(kr_project *project, const char *name) {
    char *own = kr_subjects_suggest(cameras_of(project), name);
    char *hint = kr_suggest(name, built_in, "");
    kr_log_error(&project->log, "usage", KR_NOWHERE,
                 "--camera takes scene, fit, follow, orbit or a shot's camera, not '%s'%s", name,
                 *own ? own : hint);
    free(own);
    free(hint);
    return KR_ERROR_USAGE;
}

// Leaves `only_camera` unset if the shot's cuts decide.
static kr_status pick_camera(kr_project *project, const kr_extent *extent) {
    const kr_options *options = project->options;
    kr_subjects *cameras = cameras_of(project);
    if (options->camera && options->camera_path) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "give --camera or --camera-path, not both");
        return KR_ERROR_USAGE;
    }
    project->shot.only_camera =
        options->camera ? kr_subjects_find(cameras, options->camera) : KR_NONE;
    if (project->shot.only_camera != KR_NONE ||
        (!options->camera && !options->camera_path && cameras->count > 0)) {
        return KR_OK;
    }
    int choice = options->camera ? find_built_in(options->camera) : SCENE;
    if (choice == BUILT_IN_COUNT) {
        return report_unknown_camera(project, options->camera);
    }
    project->shot.only_camera = (int32_t)cameras->count;
    kr_subject *camera =
        kr_script_add_subject(&project->script, KR_SUBJECT_CAMERA, "camera", KR_NOWHERE);
    if (options->camera_path &&
        !kr_path_file_load(options->camera_path, KR_NOWHERE, &project->log, &camera->path)) {
        return KR_ERROR_INPUT;
    }
    return set_up_built_in(project, choice, camera, extent);
}

static bool set_defaults(kr_project *project, kr_extent *extent) {
    const kr_options *options = project->options;
    const kr_setting *setting = &project->scene.setting;
    kr_camera_defaults *defaults = &project->shot.defaults;
    defaults->film_seconds =
        isnan(options->duration) ? kr_project_length(project).seconds : options->duration;
    defaults->view = setting->camera;
    defaults->view.field_of_view *= options->half_angle ? 2 : 1;
    project->camera_depends_on_length = options->camera_path != NULL;
    // Measuring poses the whole scene many times, which its own camera does not need.
    if (!setting->has_camera || options->camera || cameras_of(project)->count > 0 ||
        options->overrides.count > 0 || options->aperture > 0) {
        *extent = kr_framing_measure(&project->rig, defaults->film_seconds);
        defaults->centre = kr_bounds_centre(extent->action);
        project->camera_depends_on_length = true;
    }
    if (!setting->has_camera) {
        defaults->view = kr_framing_fit(kr_framing_default_view(),
                                        setting->frames_action ? extent->action : extent->scene,
                                        kr_options_aspect(options));
    }
    defaults->view.aperture = options->aperture;
    defaults->view.focus = options->focus;
    if (defaults->view.field_of_view >= KR_PI) {
        kr_log_error(&project->log, "usage", setting->camera_place,
                     "under --half-angle this camera would see 180 degrees or more");
    }
    return defaults->view.field_of_view < KR_PI;
}

kr_status kr_project_choose_camera(kr_project *project) {
    kr_extent extent = {0};
    kr_status status =
        set_defaults(project, &extent) ? pick_camera(project, &extent) : KR_ERROR_INPUT;
    for (size_t i = 0;
         status == KR_OK && project->options->look_at && i < cameras_of(project)->count; i++) {
        status = look_at(project, &cameras_of(project)->items[i], project->options->look_at);
    }
    status = status == KR_OK ? kr_project_apply_overrides(project, KR_SUBJECT_CAMERA) : status;
    for (size_t i = 0; i < cameras_of(project)->count; i++) {
        const kr_subject *camera = &cameras_of(project)->items[i];
        if (isnan(camera->path_end) && camera->path_start >= project->shot.defaults.film_seconds &&
            camera->path_start > 0) {
            kr_log_warning(&project->log, "idle-track", camera->place,
                           "this camera's path starts after the film ends; give it an \"end\"");
        }
    }
    if (status == KR_OK) {
        kr_rig_reread_script(&project->rig);
        kr_evaluator_prepare_cameras(&project->shot);
    }
    return status;
}
