// The scene as a system sees it over a short time, in which each matrix changes evenly.
#ifndef KR_SIM_INTERVAL_H
#define KR_SIM_INTERVAL_H

#include "sim/prepared.h"

typedef struct {
    kr_affine *frames; // as the system's nodes. A hidden collider's is zero
    bool mount_shows;
} kr_instant;

// The caller frees the frames.
kr_instant kr_instant_pose(const kr_prepared_system *prepared, double seconds);

typedef struct {
    const kr_collider *collider;
    uint32_t node;                                    // that it moves with
    kr_affine before, after, from_before, from_after; // the last two are the inverses
    bool moves;
    kr_bounds bounds; // around all its way
} kr_obstacle;

// One thread's. Create it once, and set it for each step.
typedef struct {
    const kr_prepared_system *prepared;
    double start, seconds;
    kr_affine mounts[2][2]; // [mount, end mount][before, after]
    bool mount_shows;
    kr_vec3 wind;
    kr_vec3 *attractors;
    KR_ARRAY(kr_obstacle) obstacles;
    kr_csg_scratch scratch;
} kr_interval;

kr_interval kr_interval_create(const kr_prepared_system *prepared);
void kr_interval_release(kr_interval *interval);

typedef struct {
    double start, seconds;
    const kr_instant *before, *after;
} kr_step;

// To the part of the step from `first` to `last`, in 0..1.
void kr_interval_set(kr_interval *interval, const kr_step *step, double first, double last);

kr_affine kr_affine_mix(const kr_affine *a, const kr_affine *b, double share);

#endif
