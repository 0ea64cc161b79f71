// kr_srgb_encode as a table, for whole frames.
#ifndef KR_DISPLAY_SRGB_H
#define KR_DISPLAY_SRGB_H

#include <math.h>

enum { KR_SRGB_STEPS = 2048 };

// Samples of the curve, evenly spaced in the square root of the light.
typedef struct {
    float values[KR_SRGB_STEPS + 2];
} kr_srgb_curve;

const kr_srgb_curve *kr_srgb_curve_get(void);

// Clips to 0..1, and NaN gives 0. It is right to a quarter of a 16-bit level.
static inline float kr_srgb_curve_encode(const kr_srgb_curve *curve, float light) {
    float floored = light > 0 ? light : 0;
    float position = sqrtf(floored < 1 ? floored : 1) * KR_SRGB_STEPS;
    int step = (int)position;
    const float *values = &curve->values[step];
    return values[0] + (values[1] - values[0]) * (position - (float)step);
}

#endif
