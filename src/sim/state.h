// All that one system carries from step to step. Bake files hold these bytes.
#ifndef KR_SIM_STATE_H
#define KR_SIM_STATE_H

#include "base/array.h"
#include "math/vector.h"

#include <stdint.h>

typedef struct {
    kr_vec3 position, velocity;
    double birth; // seconds
    float life;   // seconds; 0 for a spring's mass
    uint32_t id;  // counts births
} kr_particle;

typedef struct {
    double owed; // the part of a particle that the rate has built up
    uint32_t births;
    uint32_t touches;  // whether the emitter is in contact
    kr_vec3 last_move; // the emitter's, in the step before
} kr_emission;

typedef struct {
    kr_emission emission;
    KR_ARRAY(kr_particle) particles; // oldest first; a lattice's row by row
    bool overflows;                  // KR_MAX_PARTICLES, so some were not born
} kr_state;

// The caller frees the particles.
static inline kr_state kr_state_copy(const kr_state *state) {
    kr_state copy = *state;
    copy.particles.items =
        kr_duplicate(state->particles.items, state->particles.count, sizeof(kr_particle));
    copy.particles.capacity = state->particles.count;
    return copy;
}

// From 0 to 1.
static inline double kr_particle_age(const kr_particle *particle, double seconds) {
    return kr_clamp((seconds - particle->birth) / particle->life, 0, 1);
}

#endif
