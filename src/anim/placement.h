// Where something stands on the floor. y is up, and a heading of 0 faces +z.
#ifndef KR_ANIM_PLACEMENT_H
#define KR_ANIM_PLACEMENT_H

#include "math/affine.h"

typedef struct {
    double x, z;
    double heading; // radians towards +x
} kr_placement;

// `inner` is as seen from `outer`.
static inline kr_placement kr_placement_compose(kr_placement outer, kr_placement inner) {
    double c = cos(outer.heading);
    double s = sin(outer.heading);
    return (kr_placement){outer.x + c * inner.x + s * inner.z, outer.z - s * inner.x + c * inner.z,
                          outer.heading + inner.heading};
}

// Adds a share of `change` to each number.
static inline kr_placement kr_placement_add(kr_placement at, kr_placement change, double share) {
    return (kr_placement){at.x + change.x * share, at.z + change.z * share,
                          at.heading + change.heading * share};
}

// `to`, as seen from `from`.
static inline kr_placement kr_placement_between(kr_placement from, kr_placement to) {
    return kr_placement_compose((kr_placement){0, 0, -from.heading},
                                (kr_placement){to.x - from.x, to.z - from.z, to.heading});
}

static inline kr_affine kr_placement_to_affine(kr_placement at) {
    double c = cos(at.heading);
    double s = sin(at.heading);
    return (kr_affine){{{{c, 0, s}, {0, 1, 0}, {-s, 0, c}}}, kr_vec3_make(at.x, 0, at.z)};
}

// The map that carries what stands at `from` to `to`.
static inline kr_affine kr_placement_move(kr_placement from, kr_placement to) {
    return kr_placement_to_affine(
        kr_placement_compose(to, kr_placement_between(from, (kr_placement){0})));
}

// The same direction as `heading`, within half a turn of `near`.
static inline double kr_heading_near(double heading, double near) {
    return near + kr_shortest_turn(heading - near);
}

#endif
