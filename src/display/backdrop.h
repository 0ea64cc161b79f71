// A frame with alpha holds its foreground over a plain backdrop, so that it also serves outputs
// that have no alpha. These take the backdrop out of the light, and put it back.
#ifndef KR_DISPLAY_BACKDROP_H
#define KR_DISPLAY_BACKDROP_H

#include "image/frame.h"
#include "math/vector.h"

// The most light that a frame holds, before and after exposure: the largest half-precision number.
#define KR_MAX_LIGHT 65504.0F

typedef struct {
    float shown[3]; // as on a screen, in whole 8-bit levels from 0 to 1
    float light[3];
    unsigned levels; // 0xRRGGBB
} kr_backdrop;

// `colour` is as on a screen.
kr_backdrop kr_backdrop_from_colour(kr_vec3 colour);
// The colour of 0xRRGGBB, as stamps hold it.
kr_vec3 kr_backdrop_unpack(unsigned levels);

// NaN gives 0.
static inline float kr_light_clamp(float value, float most) {
    float floored = value > 0 ? value : 0;
    return floored < most ? floored : most;
}

// Leaves an RGBA pixel premultiplied, and within 0..KR_MAX_LIGHT. Without `has_alpha` it is opaque.
static inline void kr_backdrop_remove(const kr_backdrop *backdrop, float pixel[4], bool has_alpha) {
    pixel[3] = has_alpha ? kr_light_clamp(pixel[3], 1) : 1;
    for (int c = 0; c < 3; c++) {
        pixel[c] = kr_light_clamp(pixel[c] - backdrop->light[c] * (1 - pixel[3]), KR_MAX_LIGHT);
    }
}

void kr_backdrop_remove_all(const kr_backdrop *backdrop, const kr_plane *light, bool has_alpha);
// It also holds the light to KR_MAX_LIGHT.
void kr_backdrop_restore_all(const kr_backdrop *backdrop, const kr_plane *light);

#endif
