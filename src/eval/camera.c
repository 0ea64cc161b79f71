#include "eval/camera.h"

#include "base/limits.h"
#include "math/quaternion.h"

enum { LAG_SAMPLES = 32, UPS_A_POINT = 64, FEWEST_UPS = 1024, MOST_UPS = 1 << 16 };

// How much a flying camera may roll back towards level, for each radian that it turns.
#define LEVELLING 3.0

// One camera at one time.
typedef struct {
    const kr_moving_camera *camera;
    const kr_rig *rig;
    double seconds;
} moment;

static bool has(moment m, kr_property property) {
    return kr_subject_find_channel(m.rig->script, m.camera->subject, property) != KR_NONE;
}

static kr_vec3 vector(moment m, kr_property property, kr_vec3 otherwise) {
    return kr_player_property(&m.rig->player, m.camera->subject, property, m.seconds, otherwise);
}

static double number(moment m, kr_property property, double otherwise) {
    return vector(m, property, kr_vec3_splat(otherwise)).x;
}

static double path_end(const kr_moving_camera *camera) {
    return isnan(camera->subject->camera.path_end) ? camera->defaults.film_seconds
                                                   : camera->subject->camera.path_end;
}

static double time_share(moment m) {
    return kr_clamp(
        kr_fraction_between(m.camera->subject->camera.path_start, path_end(m.camera), m.seconds), 0,
        1);
}

static double path_share(moment m) {
    return number(m, KR_ALONG, time_share(m));
}

// The mean of the chased joint's recent poses, weighted so that it is `lag` behind on average.
// It needs no earlier frame's result, so any frame can be rendered alone.
static kr_affine trailing_pose(moment m) {
    const kr_subject *subject = m.camera->subject;
    int count = subject->camera.lag > 0 ? LAG_SAMPLES : 1;
    kr_affine mean = {0};
    for (int i = 0; i < count; i++) {
        double age = (i + 0.5) / count;
        double weight = count > 1 ? (1 - cos(2 * KR_PI * age)) / count : 1;
        double then = kr_max(kr_min(0, m.seconds), m.seconds - 2 * subject->camera.lag * age);
        kr_affine world = kr_rig_pose_node(m.rig, subject->camera.mount.node, then);
        mean.linear = kr_mat3_add_scaled(mean.linear, world.linear, weight);
        mean.translation = kr_vec3_add_scaled(mean.translation, world.translation, weight);
    }
    // A joint's scale must not move the camera.
    mean.linear = subject->camera.keeps_world_axes
                      ? kr_mat3_identity()
                      : kr_quat_to_matrix(kr_quat_nearest(mean.linear));
    if (subject->camera.stays_level) {
        kr_quat turn = kr_quat_nearest(mean.linear);
        mean.linear =
            kr_quat_to_matrix(kr_quat_unit((kr_quat){turn.w, kr_vec3_make(0, turn.v.y, 0)}));
    }
    return mean;
}

// Sets the position about the origin, and the up that goes with it, also over the poles.
static void orbit(moment m, kr_camera *view) {
    const kr_camera_defaults *defaults = &m.camera->defaults;
    kr_vec3 back = kr_vec3_scale(defaults->view.forward, -1);
    double latitude = kr_radians(number(m, KR_LATITUDE, kr_degrees(asin(kr_clamp(back.y, -1, 1)))));
    double longitude = kr_radians(number(m, KR_LONGITUDE, kr_degrees(atan2(back.x, back.z))));
    kr_vec3 out = kr_vec3_make(sin(longitude), 0, cos(longitude));
    kr_vec3 sky = kr_vec3_make(0, 1, 0);
    view->forward = kr_vec3_add_scaled(kr_vec3_scale(out, -cos(latitude)), sky, -sin(latitude));
    view->up = kr_vec3_add_scaled(kr_vec3_scale(sky, cos(latitude)), out, -sin(latitude));
    view->position = kr_vec3_scale(
        view->forward,
        -number(m, KR_DISTANCE, kr_vec3_distance(defaults->view.position, defaults->centre)));
}

// Gives the position, and a forward and an up that need not yet be unit or square.
static kr_camera aim(moment m) {
    const kr_subject *subject = m.camera->subject;
    const kr_camera_defaults *defaults = &m.camera->defaults;
    bool chases = subject->camera.mount.node != 0;
    bool orbits = has(m, KR_LATITUDE) || has(m, KR_LONGITUDE) || has(m, KR_DISTANCE);
    bool has_target = has(m, KR_TARGET) || subject->camera.watched.node != 0 || chases;
    kr_affine carrier = chases ? trailing_pose(m) : kr_affine_identity();
    kr_vec3 target = vector(m, KR_TARGET, has_target ? kr_vec3_splat(0) : defaults->centre);
    target = subject->camera.watched.node != 0
                 ? kr_vec3_add(
                       target,
                       kr_rig_pose_node(m.rig, subject->camera.watched.node, m.seconds).translation)
                 : kr_affine_apply(&carrier, target);

    kr_camera view = defaults->view;
    view.up = has_target || subject->camera.path.count > 0 ? kr_vec3_make(0, 1, 0) : view.up;
    if (subject->camera.path.count > 0) {
        view.position = kr_path_position(&m.camera->path, path_share(m));
        view.forward = kr_path_heading(&m.camera->path, path_share(m));
    } else if (orbits || (chases && !has(m, KR_POSITION))) {
        orbit(m, &view);
        view.position = kr_vec3_add(target, kr_mat3_apply(&carrier.linear, view.position));
        view.forward = kr_mat3_apply(&carrier.linear, view.forward);
        view.up = chases ? kr_vec3_make(0, 1, 0) : view.up;
    } else {
        view.position = kr_affine_apply(&carrier, vector(m, KR_POSITION, view.position));
    }
    if (!(view.focus > 0)) {
        view.focus = kr_vec3_distance(target, view.position);
    }
    if (has_target && kr_vec3_distance(target, view.position) > 0) {
        view.forward = kr_vec3_subtract(target, view.position);
    }
    if (!isnormal(kr_vec3_length(view.forward))) {
        view.forward = defaults->view.forward;
    }
    return view;
}

// Carries `up` through a turn with no roll of its own, and then eases it towards level. Steep and
// upside-down stretches have no level to go by, so a vertical loop passes without a flip.
static kr_vec3 carry_up(kr_vec3 up, kr_vec3 from, kr_vec3 to) {
    kr_camera carried = kr_camera_make(kr_vec3_splat(0), to, up, 0);
    double error = atan2(carried.right.y, carried.up.y);
    double allowed = LEVELLING * kr_vec3_distance(from, to) * (1 - to.y * to.y);
    double roll = fabs(error) < KR_PI / 2 ? kr_clamp(error, -allowed, allowed) : 0;
    return kr_vec3_add_scaled(kr_vec3_scale(carried.up, cos(roll)), carried.right, sin(roll));
}

kr_moving_camera kr_moving_camera_create(const kr_rig *rig, const kr_subject *subject,
                                         kr_camera_defaults defaults) {
    kr_moving_camera camera = {subject, .defaults = defaults};
    if (subject->camera.path.count == 0) {
        return camera;
    }
    camera.path = kr_path_create(subject->camera.path.items, subject->camera.path.count);
    int steps =
        (int)kr_clamp(UPS_A_POINT * (double)subject->camera.path.count, FEWEST_UPS, MOST_UPS);
    kr_vec3 last = kr_vec3_splat(0);
    for (int i = 0; i <= steps; i++) {
        double seconds = subject->camera.path_start +
                         (path_end(&camera) - subject->camera.path_start) * i / steps;
        kr_vec3 forward = kr_vec3_unit(aim((moment){&camera, rig, seconds}).forward);
        KR_PUSH(camera.ups,
                i ? carry_up(KR_LAST(camera.ups), last, forward) : kr_vec3_upright(forward));
        last = forward;
    }
    return camera;
}

void kr_moving_camera_release(kr_moving_camera *camera) {
    kr_path_release(&camera->path);
    free(camera->ups.items);
}

// A joint's scale moves a model's camera, but does not change what it sees.
static kr_camera pose_model_camera(const kr_camera_defaults *defaults, const kr_rig *rig,
                                   double seconds) {
    const kr_camera *own = &defaults->model_camera->camera;
    kr_affine world = kr_rig_pose_node(rig, defaults->model_camera->node, seconds);
    if (kr_mat3_is_singular(world.linear) || !kr_affine_is_within(&world, KR_MAX_MAGNITUDE)) {
        return defaults->view;
    }
    kr_camera view = kr_camera_make(kr_affine_apply(&world, own->position),
                                    kr_mat3_apply(&world.linear, own->forward),
                                    kr_mat3_apply(&world.linear, own->up), own->field_of_view);
    view.size = own->size;
    view.focus = defaults->view.focus;
    view.aperture = defaults->view.aperture;
    return view;
}

kr_camera kr_moving_camera_at(const kr_moving_camera *camera, const kr_rig *rig, double seconds) {
    kr_moving_camera carried;
    if (camera->defaults.model_camera) {
        carried = *camera;
        carried.defaults.view = pose_model_camera(&camera->defaults, rig, seconds);
        camera = &carried;
    }
    moment m = {camera, rig, seconds};
    kr_camera view = aim(m);
    if (camera->ups.count > 1) {
        double position = time_share(m) * (double)(camera->ups.count - 1);
        size_t i = (size_t)kr_min(position, (double)camera->ups.count - 2);
        const kr_vec3 *ups = &camera->ups.items[i];
        view.up =
            kr_vec3_add_scaled(ups[0], kr_vec3_subtract(ups[1], ups[0]), position - (double)i);
    }
    double focus = view.focus;
    view = kr_camera_make(view.position, view.forward, vector(m, KR_UP, view.up),
                          has(m, KR_FOV) ? kr_radians(number(m, KR_FOV, 0)) : view.field_of_view);
    view.size = number(m, KR_SIZE, camera->defaults.view.size);
    view.exposure = number(m, KR_EXPOSURE, 0);
    view.focus = number(m, KR_FOCUS, focus);
    view.aperture = view.focus > 0 ? number(m, KR_APERTURE, camera->defaults.view.aperture) : 0;
    return view;
}
