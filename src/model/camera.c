#include "model/camera.h"

kr_camera kr_camera_make(kr_vec3 position, kr_vec3 forward, kr_vec3 up, double field_of_view) {
    forward = kr_vec3_unit(forward);
    kr_vec3 right = kr_vec3_cross(forward, kr_vec3_unit(up));
    if (kr_vec3_length(right) < 1e-9) {
        right = kr_vec3_cross(forward, kr_vec3_upright(forward));
    }
    right = kr_vec3_unit(right);
    return (kr_camera){position, forward, kr_vec3_cross(right, forward), right,
                       .field_of_view = field_of_view};
}

void kr_camera_sides(const kr_camera *camera, double aspect, kr_ray sides[KR_VIEW_SIDES]) {
    for (int side = 0; side < KR_VIEW_SIDES; side++) {
        kr_vec3 inward = kr_vec3_scale(side < 2 ? camera->up : camera->right, side % 2 ? 1 : -1);
        double reach = kr_camera_half_height(camera) * (side < 2 ? 1 : aspect);
        sides[side] =
            camera->size > 0
                ? (kr_ray){kr_vec3_add_scaled(camera->position, inward, -reach), inward}
                : (kr_ray){camera->position, kr_vec3_add_scaled(inward, camera->forward, reach)};
    }
}

bool kr_camera_may_see(const kr_camera *camera, double aspect, kr_bounds bounds) {
    kr_ray inward[KR_VIEW_SIDES + 1] = {{camera->position, camera->forward}};
    kr_camera_sides(camera, aspect, inward + 1);
    for (int side = 0; side <= KR_VIEW_SIDES; side++) {
        double least = 0;
        double greatest = 0;
        kr_bounds_project(bounds, inward[side], &least, &greatest);
        if (greatest < 0) {
            return false;
        }
    }
    return !kr_bounds_is_empty(bounds);
}
