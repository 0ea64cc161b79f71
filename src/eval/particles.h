// Gives particles and springs their looks.
#ifndef KR_EVAL_PARTICLES_H
#define KR_EVAL_PARTICLES_H

#include "sim/bake.h"

// Once the snapshot has its lights and materials; it adds more of those, as many in every frame.
// `world` is by node.
void kr_evaluate_system(kr_snapshot *snapshot, const kr_recording *recording,
                        const kr_affine *world, double seconds);

#endif
