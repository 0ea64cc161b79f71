// Springs as meshes: a chain is a tube, and a sheet is cloth.
#ifndef KR_EVAL_STRANDS_H
#define KR_EVAL_STRANDS_H

#include "sim/lattice.h"

// Consecutive materials that share out a ramp.
typedef struct {
    uint32_t first, count;
} kr_shades;

static inline uint32_t kr_shade_at(kr_shades shades, double share) {
    return shades.first + (uint32_t)kr_min(share * shades.count, shades.count - 1);
}

void kr_evaluate_lattice(kr_snapshot *snapshot, const kr_prepared_system *prepared,
                         const kr_particle *masses, kr_shades shades);

#endif
