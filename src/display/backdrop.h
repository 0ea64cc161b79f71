// A frame with alpha holds its subject over a plain backdrop, so that it also serves outputs that
// have no alpha. These take the backdrop out of the light, and put it back.
#ifndef KR_DISPLAY_BACKDROP_H
#define KR_DISPLAY_BACKDROP_H

#include "math/vector.h"

// The most light that a finished frame holds: the largest half-precision number.
#define KR_MAX_LIGHT 65504.0F

typedef struct {
    float shown[3]; // as on a screen, in whole 8-bit levels from 0 to 1
    float light[3];
} kr_backdrop;

// `colour` is as on a screen.
kr_backdrop kr_backdrop_from_colour(kr_vec3 colour);
// The colour of 0xRRGGBB, as stamps hold it.
kr_vec3 kr_backdrop_unpack(unsigned levels);

// Leaves an RGBA pixel premultiplied by its alpha.
static inline void kr_backdrop_remove(const kr_backdrop *backdrop, float pixel[4]) {
    for (int c = 0; c < 3; c++) {
        float rest = pixel[c] - backdrop->light[c] * (1 - pixel[3]);
        pixel[c] = rest > 0 ? rest : 0;
    }
}

static inline void kr_backdrop_restore(const kr_backdrop *backdrop, float pixel[4]) {
    for (int c = 0; c < 3; c++) {
        pixel[c] += backdrop->light[c] * (1 - pixel[3]);
    }
}

#endif
