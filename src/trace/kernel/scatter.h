// Evenly spread points for lenses and lights. Each pixel shifts them by its own amount, which
// trades bands for fine noise. That depends on its place alone, so noise stands still from frame to
// frame.
// Cranley and Patterson, "Randomization of Number Theoretic Methods for Multiple Integration"
// (1976).
#ifndef KR_TRACE_KERNEL_SCATTER_H
#define KR_TRACE_KERNEL_SCATTER_H

#include "trace/kernel/whitted.h"

// Fractions in 32 bits, which wrap round at 1. They are irrational, so their multiples spread
// evenly.
#define GOLDEN_STEP 0x9E3779B9U
#define SILVER_STEP 0x6A09E667U
#define BRONZE_STEP 0x4D82B446U
#define PLASTIC_STEP 0xC13FA9A9U
#define PLASTIC_SQUARED_STEP 0x91E10DA5U

INLINE floats to_fraction(words bits) {
    return to_floats((ints)(bits >> 8)) * 0x1p-24F;
}

typedef struct {
    words turn; // far from the neighbouring pixels'
    words reach;
} shifts;

// `use` keeps a pixel's lens and lights apart.
INLINE shifts shifts_of(const samples *taken, uint32_t use) {
    words x = (words)to_ints(taken->x + 1); // a tile's border starts before 0
    words y = (words)to_ints(taken->y + 1);
    words bits = (x * GOLDEN_STEP ^ y) + use * SILVER_STEP;
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return (shifts){x * PLASTIC_STEP + y * PLASTIC_SQUARED_STEP + use * BRONZE_STEP,
                    bits ^ bits >> 16};
}

// The point of a disc that has this share of its area nearer to the middle.
INLINE triples point_on_disc(triples first, triples second, floats share, words turn) {
    floats turns = to_fraction(turn) - 0.5F;
    floats radius = square_root(share);
    return add_scaled(scale(first, radius * sine_of_turns(turns + 0.25F)), second,
                      radius * sine_of_turns(turns));
}

#endif
