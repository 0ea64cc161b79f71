// Puts pictures together, level by level as an editing program does. Colours are 0xRRGGBB, and the
// pictures of one call are of one size and all have alpha or none.
#ifndef KR_DISPLAY_COMPOSITE_H
#define KR_DISPLAY_COMPOSITE_H

#include "image/picture.h"
#include "math/vector.h"

unsigned kr_levels_from_colour(kr_vec3 colour);

// A plain colour. A transparent one is a picture's backdrop.
typedef struct {
    unsigned colour;
    bool is_opaque;
} kr_wash;

void kr_picture_fill(kr_picture *picture, kr_wash wash);
void kr_picture_copy(kr_picture *picture, const kr_picture *source);

// These move the picture that share, from 0 to 1, of the way to the other.
void kr_picture_fade(kr_picture *picture, kr_wash wash, double share);
void kr_picture_mix(kr_picture *picture, const kr_picture *other, double share);

// Exchanges the backdrop that the colours of a picture with alpha include.
void kr_picture_change_backdrop(kr_picture *picture, unsigned from, unsigned to);

// Draws `source`, of any size and with straight alpha or none, as large as fits in the middle.
void kr_picture_draw_fitted(kr_picture *picture, const kr_picture *source);

#endif
