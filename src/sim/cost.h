// Estimates how long a simulation takes, before it is run.
#ifndef KR_SIM_COST_H
#define KR_SIM_COST_H

#include "sim/bake.h"

// The processor seconds to simulate up to that time, to within a factor of about three.
double kr_bake_estimate_seconds(const kr_bake *bake, double seconds);

// Notes the estimate if it is long, with the costliest system and what would help. Call it after
// kr_bake_check has passed.
void kr_bake_note_cost(const kr_bake *bake, double seconds, kr_log *log);

#endif
