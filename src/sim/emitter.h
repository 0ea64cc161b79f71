// Steps an emitter's particles. Each is born at its own instant within a step, from where the
// emitter then is, so a trail is even at any speed.
#ifndef KR_SIM_EMITTER_H
#define KR_SIM_EMITTER_H

#include "sim/interval.h"
#include "sim/state.h"

// The step may be cut short, but starts on one of the simulation's.
void kr_emitter_step(kr_interval *interval, const kr_step *step, bool is_first, kr_state *state);

// An upper bound on the particles alive at once up to that time. Those born of contacts are left
// out.
double kr_emitter_estimate_count(const kr_prepared_system *prepared, double seconds);

#endif
