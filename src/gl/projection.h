// Matrices into clip space. Depth runs from 1 at the near plane to 0 at the far one, which suits
// a float buffer's precision.
#ifndef KR_GL_PROJECTION_H
#define KR_GL_PROJECTION_H

#include "model/camera.h"
#include "model/light.h"

typedef struct {
    float rows[4][4];
} kr_projection;

// A box in a camera's own axes: along its right, up and forward.
typedef struct {
    kr_camera camera; // its field of view is not used
    kr_bounds window; // in perspective, x and y are slopes
    bool perspective;
} kr_frustum;

kr_projection kr_frustum_project(kr_frustum frustum);

// The point along the camera's right, up and forward.
kr_vec3 kr_camera_coordinates(const kr_camera *camera, kr_vec3 point);

#endif
