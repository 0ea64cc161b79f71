#include "shot/framing.h"

enum { MOMENTS = 64 };

#define FITTED_VIEW_DEGREES 30.0
#define FITTED_MARGIN 1.05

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
    kr_bounds *bounds = kr_scene_node_bounds(rig->scene, world);
    for (size_t i = rig->scene->nodes.count - 1; i > 0; i--) {
        kr_bounds *parent = &bounds[rig->scene->nodes.items[i].parent];
        *parent = kr_bounds_join(*parent, bounds[i]);
    }
    free(world);
    return bounds;
}

kr_camera kr_framing_fit(const kr_rig *rig, double aspect) {
    double duration = kr_scene_duration(rig->scene);
    kr_bounds all = kr_bounds_empty();
    for (size_t moment = 0; moment < count_moments(duration); moment++) {
        kr_bounds *bounds = measure_subtrees(rig, moment_time(moment, duration));
        all = kr_bounds_join(all, bounds[0]);
        free(bounds);
    }
    if (kr_bounds_is_empty(all) || !isnormal(kr_bounds_radius(all))) {
        all = kr_bounds_around(kr_vec3_make(0, 0, 0), kr_vec3_make(1, 1, 1));
    }
    kr_camera camera = kr_camera_make(kr_bounds_centre(all), kr_vec3_make(-0.35, -0.3, -1),
                                      kr_vec3_make(0, 1, 0), kr_radians(FITTED_VIEW_DEGREES));
    // Back away until the box is inside each side of the view.
    kr_vec3 sides[KR_VIEW_SIDES];
    kr_camera_sides(&camera, aspect, sides);
    double distance = 0;
    for (int side = 0; side < KR_VIEW_SIDES; side++) {
        double least = 0;
        double greatest = 0;
        kr_bounds_project(all, (kr_ray){camera.position, sides[side]}, &least, &greatest);
        distance = kr_max(distance, -least / kr_vec3_dot(sides[side], camera.forward));
    }
    camera.position =
        kr_vec3_add_scaled(camera.position, camera.forward, -distance * FITTED_MARGIN);
    return camera;
}

// An actor is a keyed joint with no keyed joint above it.
static bool *find_actors(const kr_scene *scene) {
    bool *moves = KR_NEW(bool, scene->nodes.count);
    bool *actors = KR_NEW(bool, scene->nodes.count);
    for (size_t i = 1; i < scene->nodes.count; i++) {
        const kr_node *node = &scene->nodes.items[i];
        moves[i] = moves[node->parent] || node->binding.track != KR_NO_TRACK;
        actors[i] = moves[i] && !moves[node->parent];
    }
    free(moves);
    return actors;
}

void kr_framing_review(const kr_shot *shot, double aspect, double start, double end, kr_log *log) {
    const kr_scene *scene = shot->rig->scene;
    bool *watched = find_actors(scene);
    for (size_t moment = 0; moment < count_moments(end - start); moment++) {
        double seconds = start + moment_time(moment, end - start);
        kr_bounds *bounds = measure_subtrees(shot->rig, seconds);
        for (size_t i = 0; i < scene->nodes.count; i++) {
            if (watched[i] && !kr_bounds_is_empty(bounds[i]) &&
                !kr_camera_may_see(&shot->camera, aspect, bounds[i])) {
                kr_log_warning(log, scene->nodes.items[i].place,
                               "'%s' %s the frame at %.2f s; --camera fit keeps it in view",
                               scene->nodes.items[i].name, moment ? "leaves" : "is outside",
                               seconds);
                watched[i] = false;
            }
        }
        free(bounds);
    }
    free(watched);
}
