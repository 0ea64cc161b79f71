#include "load/cameras.h"

#include "base/suggest.h"
#include "eval/framing.h"
#include "format/path_reader.h"
#include "load/overrides.h"
#include "shot/script_bind.h"

#include <strings.h>

#define FOLLOWING_LAG 0.1 // seconds
#define ORBIT_LATITUDE 20.0

enum { SCENE, FIT, FOLLOW, ORBIT, BUILT_IN_COUNT };
static const char *const built_in[] = {"scene", "fit", "follow", "orbit", NULL};

typedef struct {
    kr_shot *shot;
    kr_subjects *cameras; // the script's
    size_t own_count;     // of those, from the shot's file
    kr_extent extent;
    KR_ARRAY(kr_camera_defaults) defaults; // by camera
    kr_place named_at; // of the camera that is being added; nowhere for a flag's
    kr_log *log;
} camera_loader;

static int find_built_in(const char *name) {
    int choice = 0;
    while (choice < BUILT_IN_COUNT && strcasecmp(name, built_in[choice]) != 0) {
        choice++;
    }
    return choice;
}

bool kr_camera_name_is_orbit(const char *name) {
    return name && find_built_in(name) == ORBIT;
}

bool kr_shot_has_flying_camera(const kr_shot *shot) {
    const kr_subjects *cameras = &shot->script.subjects[KR_SUBJECT_CAMERA];
    bool flies = shot->options->camera_path != NULL;
    for (size_t i = 0; i < cameras->count; i++) {
        flies |= cameras->items[i].camera.path.count > 0;
    }
    return flies;
}

static void hold(kr_shot *shot, kr_subject *camera, kr_property property, kr_vec3 value) {
    kr_script_add_channel(&shot->script, camera, kr_channel_constant(property, value));
}

static void circle(kr_shot *shot, kr_subject *camera) {
    const kr_camera_defaults *defaults = &shot->evaluator.defaults;
    double start = kr_degrees(atan2(-defaults->view.forward.x, -defaults->view.forward.z));
    kr_channel turn = kr_channel_constant(KR_LONGITUDE, kr_vec3_splat(start));
    KR_PUSH(turn.keys,
            (kr_key){{defaults->film_seconds, kr_vec3_splat(start + 360)}, KR_EASE_LINEAR});
    kr_script_add_channel(&shot->script, camera, turn);
    hold(shot, camera, KR_LATITUDE, kr_vec3_splat(ORBIT_LATITUDE));
}

static void frame_whole(kr_shot *shot, kr_subject *camera, kr_bounds subject) {
    double distance = kr_framing_distance(&shot->evaluator.defaults.view, kr_bounds_radius(subject),
                                          kr_options_aspect(shot->options));
    hold(shot, camera, KR_TARGET, kr_bounds_centre(subject));
    hold(shot, camera, KR_DISTANCE, kr_vec3_splat(distance));
}

static bool follow(camera_loader *l, kr_subject *camera) {
    camera->camera.mount.node = kr_scene_first_actor(&l->shot->scene);
    camera->camera.keeps_world_axes = true;
    camera->camera.lag = FOLLOWING_LAG;
    if (camera->camera.mount.node == 0) {
        kr_log_error(l->log, "usage", l->named_at, "--camera follow needs a joint that moves");
        return false;
    }
    frame_whole(l->shot, camera, l->extent.actor);
    return true;
}

static bool add_built_in(camera_loader *l, int choice) {
    kr_shot *shot = l->shot;
    kr_subject *camera =
        kr_script_add_subject(&shot->script, KR_SUBJECT_CAMERA, "camera", KR_NOWHERE);
    kr_camera_defaults defaults = shot->evaluator.defaults;
    if (choice == FIT) {
        defaults.view =
            kr_framing_fit(defaults.view, l->extent.action, kr_options_aspect(shot->options));
    }
    KR_PUSH(l->defaults, defaults);
    if (choice == ORBIT) {
        circle(shot, camera);
        frame_whole(shot, camera, l->extent.action);
    }
    return choice != FOLLOW || follow(l, camera);
}

// Ends with NULL. The caller frees just the list.
static const char **list_camera_names(const camera_loader *l) {
    const kr_scene *scene = &l->shot->scene;
    KR_ARRAY(const char *) names = {0};
    for (size_t i = 0; i < l->own_count; i++) {
        KR_PUSH(names, l->cameras->items[i].name);
    }
    for (size_t i = 0; i < scene->cameras.count; i++) {
        KR_PUSH(names, scene->cameras.items[i].name);
    }
    for (size_t i = 0; i < KR_COUNT(built_in); i++) {
        KR_PUSH(names, built_in[i]);
    }
    return names.items;
}

static void report_unknown(const camera_loader *l, const char *name) {
    const char **names = list_camera_names(l);
    char *hint = kr_suggest(name, names, "");
    kr_log_error(l->log, "unknown-name", l->named_at,
                 "--camera takes scene, fit, follow, orbit or a shot's camera%s, not '%s'%s",
                 l->shot->scene.cameras.count > 0 ? " or a model's" : "", name, hint);
    free(hint);
    free(names);
}

// Where no file of the scene has a #camera, "scene" means the first camera of a model.
static const kr_mounted_camera *find_model_camera(const kr_scene *scene, const char *name) {
    int choice = find_built_in(name);
    if (choice == BUILT_IN_COUNT) {
        return kr_scene_find_camera(scene, name);
    }
    bool takes_first = choice == SCENE && !scene->setting.has_camera && scene->cameras.count > 0;
    return takes_first ? &scene->cameras.items[0] : NULL;
}

// The camera's index in the script, or KR_NONE with an error.
static int32_t find_or_add(camera_loader *l, const char *name) {
    int32_t found = kr_subjects_find(l->cameras, name);
    if (found != KR_NONE && (size_t)found < l->own_count) {
        return found;
    }
    const kr_mounted_camera *model_camera = find_model_camera(&l->shot->scene, name);
    if (model_camera) {
        add_built_in(l, SCENE);
        KR_LAST(l->defaults).model_camera = model_camera;
        return (int32_t)l->cameras->count - 1;
    }
    int choice = find_built_in(name);
    if (choice == BUILT_IN_COUNT) {
        report_unknown(l, name);
        return KR_NONE;
    }
    return add_built_in(l, choice) ? (int32_t)l->cameras->count - 1 : KR_NONE;
}

// Leaves `only_camera` unset if the shot's cuts decide.
static kr_status choose_shown(camera_loader *l) {
    const kr_options *options = l->shot->options;
    int32_t *shown = &l->shot->evaluator.only_camera;
    *shown = KR_NONE;
    if (options->camera && options->camera_path) {
        kr_log_error(l->log, "usage", KR_NOWHERE, "give --camera or --camera-path, not both");
        return KR_ERROR_USAGE;
    }
    if (options->camera) {
        *shown = find_or_add(l, options->camera);
        return *shown == KR_NONE ? KR_ERROR_USAGE : KR_OK;
    }
    if (!options->camera_path && l->own_count > 0) {
        return KR_OK;
    }
    *shown = (int32_t)l->cameras->count;
    add_built_in(l, SCENE);
    if (options->camera_path && !kr_path_file_load(options->camera_path, KR_NOWHERE, l->log,
                                                   &KR_LAST(*l->cameras).camera.path)) {
        return KR_ERROR_INPUT;
    }
    return KR_OK;
}

static bool look_at(const camera_loader *l, kr_subject *camera, const char *what) {
    kr_vec3 point = kr_vec3_splat(0);
    bool is_point = kr_parse_vector(what, &point);
    free(camera->camera.watched.name);
    camera->camera.watched =
        (kr_joint_link){is_point ? NULL : kr_text_format("%s", what), KR_NOWHERE, 0};
    kr_subject_drop(&l->shot->script, camera, KR_TARGET);
    hold(l->shot, camera, KR_TARGET, is_point ? point : kr_vec3_splat(0));
    return kr_scene_link_joint(&l->shot->scene, &camera->camera.watched, l->log);
}

static bool set_defaults(camera_loader *l, bool has_others) {
    kr_shot *shot = l->shot;
    const kr_options *options = shot->options;
    const kr_setting *setting = &shot->scene.setting;
    kr_camera_defaults *defaults = &shot->evaluator.defaults;
    defaults->film_seconds = isnan(options->duration) ? shot->length.seconds : options->duration;
    defaults->view = setting->camera;
    defaults->view.field_of_view *= options->half_angle ? 2 : 1;
    shot->camera_depends_on_length = options->camera_path != NULL;
    // Measuring poses the whole scene many times, which its own camera does not need.
    if (!setting->has_camera || options->camera || l->own_count > 0 || has_others ||
        options->overrides.count > 0 || options->aperture > 0) {
        l->extent = kr_framing_measure(&shot->rig, defaults->film_seconds);
        defaults->centre = kr_bounds_centre(l->extent.action);
        shot->camera_depends_on_length = true;
    }
    if (!setting->has_camera) {
        defaults->view = kr_framing_fit(kr_framing_default_view(),
                                        setting->frames_action ? l->extent.action : l->extent.scene,
                                        kr_options_aspect(options));
    }
    defaults->view.aperture = options->aperture;
    defaults->view.focus = isnan(options->focus) ? 0 : options->focus; // 0 is on the target
    if (defaults->view.field_of_view >= KR_PI) {
        kr_log_error(l->log, "bad-value", setting->camera_place,
                     "under --half-angle this camera would see 180 degrees or more");
        return false;
    }
    return true;
}

static kr_status add_cameras(camera_loader *l, const kr_shot_request *request) {
    kr_text_list others = request->other_cameras;
    kr_shot *shot = l->shot;
    if (!set_defaults(l, others.count > 0)) {
        return KR_ERROR_INPUT;
    }
    for (size_t i = 0; i < l->own_count; i++) {
        KR_PUSH(l->defaults, shot->evaluator.defaults);
    }
    kr_status status = choose_shown(l);
    if (status != KR_OK) {
        return status;
    }
    for (size_t i = 0; i < others.count; i++) {
        l->named_at = request->other_camera_places[i];
        KR_PUSH(shot->other_cameras, find_or_add(l, others.items[i]));
        if (KR_LAST(shot->other_cameras) == KR_NONE) {
            return KR_ERROR_INPUT;
        }
    }
    for (size_t i = 0; shot->options->look_at && i < l->cameras->count; i++) {
        if (!look_at(l, &l->cameras->items[i], shot->options->look_at)) {
            return KR_ERROR_USAGE;
        }
    }
    return kr_shot_hold_cameras(shot, l->log) ? KR_OK : KR_ERROR_USAGE;
}

static void prepare_cameras(const camera_loader *l) {
    kr_evaluator *evaluator = &l->shot->evaluator;
    kr_rig_reread_script(&l->shot->rig);
    for (size_t i = 0; i < l->defaults.count; i++) {
        const kr_subject *camera = &l->cameras->items[i];
        kr_camera_defaults defaults = l->defaults.items[i];
        KR_PUSH(evaluator->cameras, kr_moving_camera_create(evaluator->rig, camera, defaults));
        if (isnan(camera->camera.path_end) && camera->camera.path_start >= defaults.film_seconds &&
            camera->camera.path_start > 0) {
            kr_log_warning(l->log, "idle-track", camera->place,
                           "this camera's path starts after the film ends; give it an \"end\"");
        }
    }
}

kr_status kr_shot_load_cameras(kr_shot *shot, const kr_shot_request *request, kr_log *log) {
    kr_subjects *cameras = &shot->script.subjects[KR_SUBJECT_CAMERA];
    camera_loader loader = {shot, cameras, cameras->count, .named_at = KR_NOWHERE, .log = log};
    kr_status status = add_cameras(&loader, request);
    if (status == KR_OK) {
        prepare_cameras(&loader);
    }
    free(loader.defaults.items);
    return status;
}
