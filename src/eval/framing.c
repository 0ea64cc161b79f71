#include "eval/framing.h"

enum { MOMENTS = 64 };

#define DEFAULT_VIEW_DEGREES 30.0
#define MARGIN 1.08

static size_t count_moments(double duration) {
    return duration > 0 ? MOMENTS + 1 : 1;
}

// Stops short of the end, where a loop is back at its start.
static double moment_time(size_t moment, double duration) {
    return duration * ((double)moment / MOMENTS) * (1 - 1e-3);
}

// Around each node and all that is below it. The caller frees it.
static kr_bounds *measure_subtrees(const kr_rig *rig, double seconds) {
    kr_affine *world = kr_rig_pose(rig, seconds);
    kr_bounds *bounds = kr_scene_rough_node_bounds(rig->scene, world);
    for (size_t i = rig->scene->own_node_count; i < rig->scene->nodes.count; i++) {
        bounds[i] = kr_bounds_empty();
    }
    for (size_t i = rig->scene->nodes.count - 1; i > 0; i--) {
        kr_bounds *parent = &bounds[rig->scene->nodes.items[i].parent];
        *parent = kr_bounds_join(*parent, bounds[i]);
    }
    free(world);
    return bounds;
}

// An actor is a moving joint with no moving joint above it.
static bool *find_actors(const kr_scene *scene) {
    bool *moves = KR_NEW(bool, scene->nodes.count);
    bool *actors = KR_NEW(bool, scene->nodes.count);
    for (uint32_t i = 1; i < scene->nodes.count; i++) {
        moves[kr_scene_moved_node(scene, i)] |= kr_binding_moves(scene->nodes.items[i].binding);
    }
    for (size_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        moves[i] |= moves[node->parent];
        actors[i] = moves[i] && !moves[node->parent];
    }
    free(moves);
    return actors;
}

static kr_bounds with_size(kr_bounds bounds, kr_bounds otherwise) {
    return kr_bounds_is_empty(bounds) || !isnormal(kr_bounds_radius(bounds)) ? otherwise : bounds;
}

kr_extent kr_framing_measure(const kr_rig *rig, double film_seconds) {
    kr_extent extent = {kr_bounds_empty(), kr_bounds_empty(), kr_bounds_empty()};
    bool *actors = find_actors(rig->scene);
    uint32_t first = kr_scene_first_actor(rig->scene);
    double duration = first != 0 ? film_seconds : 0;
    for (size_t moment = 0; moment < count_moments(duration); moment++) {
        double seconds = moment_time(moment, duration);
        kr_bounds *bounds = measure_subtrees(rig, seconds);
        extent.scene = kr_bounds_join(extent.scene, bounds[0]);
        for (size_t i = 0; i < rig->scene->nodes.count; i++) {
            extent.action = actors[i] ? kr_bounds_join(extent.action, bounds[i]) : extent.action;
        }
        kr_affine to_joint = kr_affine_scaling(
            1, kr_vec3_scale(kr_rig_pose_node(rig, first, seconds).translation, -1));
        extent.actor = kr_bounds_join(extent.actor, kr_bounds_transform(&to_joint, bounds[first]));
        free(bounds);
    }
    free(actors);
    kr_bounds unit = kr_bounds_around(kr_vec3_splat(0), kr_vec3_splat(1));
    extent.scene = with_size(extent.scene, unit);
    extent.action = with_size(extent.action, extent.scene);
    extent.actor = with_size(extent.actor, unit);
    return extent;
}

kr_camera kr_framing_default_view(void) {
    return kr_camera_make(kr_vec3_splat(0), kr_vec3_make(-0.35, -0.3, -1), kr_vec3_make(0, 1, 0),
                          kr_radians(DEFAULT_VIEW_DEGREES));
}

kr_camera kr_framing_fit(kr_camera view, kr_bounds bounds, double aspect) {
    view.position = kr_bounds_centre(bounds);
    kr_ray sides[KR_VIEW_SIDES];
    kr_camera_sides(&view, aspect, sides);
    double distance = 0;
    for (int side = 0; side < KR_VIEW_SIDES; side++) {
        double least = 0;
        double greatest = 0;
        kr_bounds_project(bounds, sides[side], &least, &greatest);
        distance = kr_max(distance, -least / kr_vec3_dot(sides[side].direction, view.forward));
    }
    view.position = kr_vec3_add_scaled(view.position, view.forward, -distance * MARGIN);
    return view;
}

double kr_framing_distance(const kr_camera *view, double radius, double aspect) {
    return MARGIN * radius / sin(atan(kr_min(1, aspect) * tan(view->field_of_view / 2)));
}

// Where a shot directs the camera, close-ups, entrances and exits are meant.
static bool is_directed(const kr_evaluator *evaluator) {
    if (evaluator->only_camera == KR_NONE) {
        return true;
    }
    const kr_moving_camera *camera = &evaluator->cameras.items[evaluator->only_camera];
    return camera->subject->place.source || camera->defaults.model_camera;
}

void kr_framing_review(const kr_evaluator *evaluator, double aspect, double start, double end,
                       kr_log *log) {
    const kr_scene *scene = evaluator->rig->scene;
    if (is_directed(evaluator)) {
        return;
    }
    bool *watched = find_actors(scene);
    for (size_t moment = 0; moment < count_moments(end - start); moment++) {
        double seconds = start + moment_time(moment, end - start);
        kr_bounds *bounds = measure_subtrees(evaluator->rig, seconds);
        kr_camera camera = kr_evaluate_camera(evaluator, seconds);
        for (size_t i = 0; i < scene->nodes.count; i++) {
            if (watched[i] && !kr_bounds_is_empty(bounds[i]) &&
                !kr_camera_may_see(&camera, aspect, bounds[i])) {
                kr_log_warning(
                    log, "leaves-frame", scene->nodes.items[i].place,
                    "'%s' %s the frame at %.2f s; --camera fit or follow keeps it in view",
                    scene->nodes.items[i].name, moment ? "leaves" : "is outside", seconds);
                watched[i] = false;
            }
        }
        free(bounds);
    }
    free(watched);
}
