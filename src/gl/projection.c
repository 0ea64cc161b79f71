#include "gl/projection.h"

// The row that gives dot(direction, point - origin) + constant.
static void set_row(float *row, kr_vec3 direction, kr_vec3 origin, double constant) {
    kr_vec3_to_floats(direction, row);
    row[3] = (float)(constant - kr_vec3_dot(direction, origin));
}

kr_projection kr_frustum_project(kr_frustum frustum) {
    const kr_camera *camera = &frustum.camera;
    kr_vec3 centre = kr_bounds_centre(frustum.window);
    kr_vec3 reach = kr_bounds_reach(frustum.window);
    kr_vec3 w = kr_vec3_scale(camera->forward, frustum.perspective);
    double w_constant = !frustum.perspective;
    kr_projection projection;
    for (int i = 0; i < 2; i++) {
        kr_vec3 axis = kr_vec3_add_scaled(i ? camera->up : camera->right, w, -centre.at[i]);
        set_row(projection.rows[i], kr_vec3_scale(axis, 1 / reach.at[i]), camera->position,
                -w_constant * centre.at[i] / reach.at[i]);
    }
    double scale = (frustum.perspective ? frustum.window.low.z : 1) / (2 * reach.z);
    set_row(projection.rows[2], kr_vec3_scale(camera->forward, -scale), camera->position,
            scale * frustum.window.high.z);
    set_row(projection.rows[3], w, camera->position, w_constant);
    return projection;
}

kr_vec3 kr_camera_coordinates(const kr_camera *camera, kr_vec3 point) {
    kr_vec3 offset = kr_vec3_subtract(point, camera->position);
    return kr_vec3_make(kr_vec3_dot(offset, camera->right), kr_vec3_dot(offset, camera->up),
                        kr_vec3_dot(offset, camera->forward));
}
