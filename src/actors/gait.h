// Measures how one pass of an action carries a performer.
#ifndef KR_ACTORS_GAIT_H
#define KR_ACTORS_GAIT_H

#include "anim/root_motion.h"

// Each fills its part of `gait`, which is the action's in the performer's plan.
void kr_gait_measure(kr_performance p, kr_gait *gait);
// Costs more, so it is left until a stride is needed.
void kr_gait_measure_feet(kr_performance p, kr_gait *gait);

#endif
