// From exposed light to what a screen shows: the tone curve, sRGB and dither.
#ifndef KR_DISPLAY_TONE_H
#define KR_DISPLAY_TONE_H

#include "image/frame.h"
#include "math/vector.h"

// Indexed by kr_tone; ends with NULL.
extern const char *const kr_tone_labels[];

// In place, on linear light. Values above 1 may be left, for the caller to clip.
void kr_tone_apply(kr_tone tone, float colour[3]);

// Fills the frame's picture, and its alpha if it has any, from its exposed light and its tone.
// `backdrop` is as on a screen, and matters only with alpha.
void kr_tone_make_picture(kr_frame *frame, kr_vec3 backdrop);

// Shows `count` pixels of premultiplied RGBA light as 16-bit sRGB levels, not premultiplied.
// `channels` is 3 or 4.
void kr_tone_make_deep_levels(kr_tone tone, const float *light, int count, int channels,
                              uint16_t *levels);

#endif
