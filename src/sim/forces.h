// What pushes a mass, and its flight under that.
#ifndef KR_SIM_FORCES_H
#define KR_SIM_FORCES_H

#include "sim/interval.h"

// The acceleration of a mass from all its forces but drag.
kr_vec3 kr_forces_sum(const kr_interval *interval, kr_vec3 position);

// Whether that is the same everywhere.
static inline bool kr_forces_are_uniform(const kr_system *system) {
    return system->turbulence == 0 && system->attractors.count == 0;
}

// The closed form of flight under linear drag and a constant acceleration, for one length of time.
typedef struct {
    double seconds;
    double slowing;       // drag over mass
    double kept;          // the share of the velocity that is left
    double first, second; // the integrals of that over the time
} kr_flight;

kr_flight kr_flight_make(double slowing, double seconds);

static inline void kr_flight_apply(const kr_flight *flight, kr_vec3 acceleration, kr_vec3 *position,
                                   kr_vec3 *velocity) {
    *position = kr_vec3_add_scaled(kr_vec3_add_scaled(*position, *velocity, flight->first),
                                   acceleration, flight->second);
    *velocity =
        kr_vec3_add_scaled(kr_vec3_scale(*velocity, flight->kept), acceleration, flight->first);
}

#endif
