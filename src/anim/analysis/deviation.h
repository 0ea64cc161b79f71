// How far one way of blending strays from another, over the joints' local matrices.
#ifndef KR_ANIM_ANALYSIS_DEVIATION_H
#define KR_ANIM_ANALYSIS_DEVIATION_H

#include "anim/rig.h"

typedef struct {
    double scale_error; // the largest change in length, in any direction, as a share of it
    double largest_shift;
    double largest_degrees, mean_degrees;
    // Where the two differ most: between these times, which are those of two keys.
    double worst_size, worst_from, worst_to;
} kr_deviation;

// Samples each segment of each moving joint. Both rigs are of one scene.
kr_deviation kr_rig_measure_deviation(const kr_rig *rig, const kr_rig *reference,
                                      double film_seconds);

#endif
