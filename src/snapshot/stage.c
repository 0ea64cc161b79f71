#include "snapshot/stage.h"

kr_light kr_light_in_space(kr_light light, const kr_affine *space) {
    double unit = space->linear.at[0][0];
    light.position = kr_vec3_scale(kr_vec3_subtract(light.position, space->translation), 1 / unit);
    light.radius /= unit;
    light.attenuation.y *= unit;
    light.attenuation.z *= unit * unit;
    return light;
}

kr_camera kr_camera_make(kr_vec3 position, kr_vec3 forward, kr_vec3 up, double field_of_view) {
    forward = kr_vec3_unit(forward);
    kr_vec3 right = kr_vec3_cross(forward, kr_vec3_unit(up));
    if (kr_vec3_length(right) < 1e-9) {
        right = kr_vec3_cross(forward, kr_vec3_upright(forward));
    }
    right = kr_vec3_unit(right);
    return (kr_camera){position, forward, kr_vec3_cross(right, forward), right, field_of_view};
}

void kr_camera_sides(const kr_camera *camera, double aspect, kr_vec3 sides[KR_VIEW_SIDES]) {
    kr_vec3 high = kr_vec3_scale(camera->forward, tan(camera->field_of_view / 2));
    kr_vec3 wide = kr_vec3_scale(high, aspect);
    sides[0] = kr_vec3_add(high, camera->up);
    sides[1] = kr_vec3_subtract(high, camera->up);
    sides[2] = kr_vec3_add(wide, camera->right);
    sides[3] = kr_vec3_subtract(wide, camera->right);
}

bool kr_camera_may_see(const kr_camera *camera, double aspect, kr_bounds bounds) {
    kr_vec3 inward[KR_VIEW_SIDES + 1] = {camera->forward};
    kr_camera_sides(camera, aspect, inward + 1);
    for (int side = 0; side <= KR_VIEW_SIDES; side++) {
        double least = 0;
        double greatest = 0;
        kr_bounds_project(bounds, (kr_ray){camera->position, inward[side]}, &least, &greatest);
        if (greatest < 0) {
            return false;
        }
    }
    return !kr_bounds_is_empty(bounds);
}
