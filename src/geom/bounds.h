// Axis-aligned boxes, and rays.
#ifndef KR_GEOM_BOUNDS_H
#define KR_GEOM_BOUNDS_H

#include "math/affine.h"

typedef struct {
    kr_vec3 low, high;
} kr_bounds;

// The direction need not be a unit vector; distances along the ray are multiples of it.
typedef struct {
    kr_vec3 origin, direction;
} kr_ray;

static inline kr_vec3 kr_ray_at(kr_ray ray, double distance) {
    return kr_vec3_add_scaled(ray.origin, ray.direction, distance);
}

static inline kr_ray kr_ray_transform(const kr_affine *map, kr_ray ray) {
    return (kr_ray){kr_affine_apply(map, ray.origin), kr_mat3_apply(&map->linear, ray.direction)};
}

static inline kr_bounds kr_bounds_empty(void) {
    return (kr_bounds){kr_vec3_make(INFINITY, INFINITY, INFINITY),
                       kr_vec3_make(-INFINITY, -INFINITY, -INFINITY)};
}

static inline bool kr_bounds_is_empty(kr_bounds bounds) {
    return !(bounds.low.x <= bounds.high.x && bounds.low.y <= bounds.high.y &&
             bounds.low.z <= bounds.high.z);
}

static inline bool kr_bounds_overlap(kr_bounds a, kr_bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

static inline kr_bounds kr_bounds_join(kr_bounds a, kr_bounds b) {
    for (int i = 0; i < 3; i++) {
        a.low.at[i] = kr_min(a.low.at[i], b.low.at[i]);
        a.high.at[i] = kr_max(a.high.at[i], b.high.at[i]);
    }
    return a;
}

static inline kr_bounds kr_bounds_add(kr_bounds bounds, kr_vec3 point) {
    return kr_bounds_join(bounds, (kr_bounds){point, point});
}

static inline kr_bounds kr_bounds_around(kr_vec3 centre, kr_vec3 reach) {
    return (kr_bounds){kr_vec3_subtract(centre, reach), kr_vec3_add(centre, reach)};
}

static inline kr_vec3 kr_bounds_centre(kr_bounds bounds) {
    return kr_vec3_scale(kr_vec3_add(bounds.low, bounds.high), 0.5);
}

// Half the size along each axis.
static inline kr_vec3 kr_bounds_reach(kr_bounds bounds) {
    return kr_vec3_scale(kr_vec3_subtract(bounds.high, bounds.low), 0.5);
}

static inline double kr_bounds_radius(kr_bounds bounds) {
    return kr_vec3_length(kr_bounds_reach(bounds));
}

// `index` is 0 to 7.
static inline kr_vec3 kr_bounds_corner(kr_bounds bounds, int index) {
    return kr_vec3_make((index & 1 ? bounds.high : bounds.low).x,
                        (index & 2 ? bounds.high : bounds.low).y,
                        (index & 4 ? bounds.high : bounds.low).z);
}

// 0 for a point inside.
double kr_bounds_distance(kr_bounds bounds, kr_vec3 point);

kr_bounds kr_bounds_transform(const kr_affine *map, kr_bounds bounds);

// The least and greatest of dot(direction, point - origin) over the box.
void kr_bounds_project(kr_bounds bounds, kr_ray axis, double *least, double *greatest);

// Maps a space in which `bounds` lies within -1..1, with `origin` at zero, to the bounds' own.
// Floats keep their precision in that space, wherever the scene is and whatever its units.
kr_affine kr_bounds_working_space(kr_bounds bounds, kr_vec3 origin);

#endif
