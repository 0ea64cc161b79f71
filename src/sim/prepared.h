// A system, prepared for stepping. It never changes.
#ifndef KR_SIM_PREPARED_H
#define KR_SIM_PREPARED_H

#include "anim/rig.h"

enum { KR_RAMP_STEPS = 64 };

// Over a life, or along a strand.
typedef struct {
    kr_vec3 colours[KR_RAMP_STEPS + 1];
    double radii[KR_RAMP_STEPS + 1], opacities[KR_RAMP_STEPS + 1];
} kr_ramp;

// A prepared system's frames start with these, and go on with its attractors' and then its
// colliders'.
enum { KR_MOUNT_FRAME, KR_END_FRAME, KR_FIRST_ATTRACTOR_FRAME };

typedef struct {
    const kr_rig *rig; // borrowed
    const kr_system *system;
    uint64_t seed;
    const kr_surfaces *surfaces; // the rig's
    KR_ARRAY(uint32_t) nodes;    // by frame
    kr_ramp ramp;
    double largest_radius, smallest_radius;
} kr_prepared_system;

kr_prepared_system kr_system_prepare(const kr_rig *rig, const kr_system *system);
void kr_prepared_system_release(kr_prepared_system *prepared);

// `share` is from 0 to 1.
static inline double kr_ramp_read(const double values[KR_RAMP_STEPS + 1], double share) {
    double position = share * KR_RAMP_STEPS;
    int index = (int)kr_min(position, KR_RAMP_STEPS - 1);
    return values[index] + (values[index + 1] - values[index]) * (position - index);
}

kr_vec3 kr_ramp_colour(const kr_ramp *ramp, double share);

// The time at which a step starts. The first is as far before 0 as the warm-up asks.
double kr_step_time(const kr_physics *physics, size_t step);
// The last step that starts by then, or 0.
double kr_step_at(const kr_physics *physics, double seconds);

#endif
