// Where a picture is taken from, and what can be seen from there.
#ifndef KR_MODEL_CAMERA_H
#define KR_MODEL_CAMERA_H

#include "geom/bounds.h"

typedef struct {
    kr_vec3 position;
    kr_vec3 forward, up, right; // orthonormal
    double field_of_view;       // vertical, in radians, below pi
    double size;                // above 0: the height of an orthographic view
    double aperture;            // the lens's diameter; 0 for a pinhole
    double focus;               // the distance along `forward` that is sharp
    double exposure;            // in stops: each doubles the light
} kr_camera;

// `forward` must not be zero. An `up` along it is replaced.
kr_camera kr_camera_make(kr_vec3 position, kr_vec3 forward, kr_vec3 up, double field_of_view);

enum { KR_VIEW_SIDES = 4 };

// A point on each side of the view, and its inward normal. `aspect` is width over height.
void kr_camera_sides(const kr_camera *camera, double aspect, kr_ray sides[KR_VIEW_SIDES]);

// Half the view's height: a slope in perspective, and else a length.
static inline double kr_camera_half_height(const kr_camera *camera) {
    return camera->size > 0 ? camera->size / 2 : tan(camera->field_of_view / 2);
}

// False only if no part of the box can be in view.
bool kr_camera_may_see(const kr_camera *camera, double aspect, kr_bounds bounds);

#endif
