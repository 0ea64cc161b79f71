#include "geom/bounds.h"

static double reach_along(kr_vec3 direction, kr_vec3 reach) {
    return fabs(direction.x) * reach.x + fabs(direction.y) * reach.y + fabs(direction.z) * reach.z;
}

double kr_bounds_distance(kr_bounds bounds, kr_vec3 point) {
    kr_vec3 nearest;
    for (int i = 0; i < 3; i++) {
        nearest.at[i] = kr_clamp(point.at[i], bounds.low.at[i], bounds.high.at[i]);
    }
    return kr_vec3_distance(nearest, point);
}

kr_bounds kr_bounds_transform(const kr_affine *map, kr_bounds bounds) {
    if (kr_bounds_is_empty(bounds)) {
        return kr_bounds_empty();
    }
    kr_vec3 reach;
    for (int i = 0; i < 3; i++) {
        reach.at[i] = reach_along(kr_mat3_row(&map->linear, i), kr_bounds_reach(bounds));
    }
    return kr_bounds_around(kr_affine_apply(map, kr_bounds_centre(bounds)), reach);
}

void kr_bounds_project(kr_bounds bounds, kr_ray axis, double *least, double *greatest) {
    double centre =
        kr_vec3_dot(axis.direction, kr_vec3_subtract(kr_bounds_centre(bounds), axis.origin));
    double reach = reach_along(axis.direction, kr_bounds_reach(bounds));
    *least = centre - reach;
    *greatest = centre + reach;
}

kr_affine kr_bounds_working_space(kr_bounds bounds, kr_vec3 origin) {
    double farthest = kr_max(kr_vec3_largest(kr_vec3_subtract(bounds.low, origin)),
                             kr_vec3_largest(kr_vec3_subtract(bounds.high, origin)));
    int exponent = 0;
    if (isnormal(farthest)) {
        (void)frexp(farthest, &exponent);
    }
    return kr_affine_scaling(ldexp(1, exponent), origin); // a power of two scales exactly
}
