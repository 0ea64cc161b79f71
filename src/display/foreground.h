// A frame's foreground is its light without the backdrop: linear RGBA, premultiplied. Files of more
// than 8 bits hold the foreground.
#ifndef KR_DISPLAY_FOREGROUND_H
#define KR_DISPLAY_FOREGROUND_H

#include "image/frame.h"
#include "math/vector.h"

typedef struct {
    kr_plane light; // without `has_alpha`, alpha is 1
    bool has_alpha;
    kr_tone tone;
} kr_foreground;

// Of a finished frame of either encoding. The caller releases its light.
kr_foreground kr_frame_copy_foreground(const kr_frame *frame, kr_vec3 backdrop);

// A finished frame over black, which takes the foreground's light. Negative light and NaN become 0.
kr_frame kr_frame_from_foreground(kr_foreground foreground);

// Puts another backdrop behind a linear frame that is over black. Without alpha it does nothing.
void kr_frame_blend_backdrop(kr_frame *frame, kr_vec3 backdrop);

#endif
