// A smooth path through points, to be travelled at constant speed.
#ifndef KR_CURVE_PATH_H
#define KR_CURVE_PATH_H

#include "curve/cubics.h"

typedef struct {
    kr_cubics curve;
    KR_ARRAY(double) parameters; // of the curve, finely spaced
    KR_ARRAY(double) distances;  // along the path, at each of those
} kr_path;

// Repeated points count once, and two must differ. Ending on the first point closes the path.
kr_path kr_path_create(const kr_vec3 *points, size_t count);
void kr_path_release(kr_path *path);

// `share` of the path's length, clamped to 0..1.
kr_vec3 kr_path_position(const kr_path *path, double share);
// A unit vector, or zero where the path turns straight back.
kr_vec3 kr_path_heading(const kr_path *path, double share);

#endif
