// The halo that a lens puts round bright things. Its reach is a share of the picture's height, so
// it looks alike at any size. It adds to alpha too.
#ifndef KR_IMAGE_GLOW_H
#define KR_IMAGE_GLOW_H

#include "image/frame.h"

// In a picture with alpha, the backdrop (0..1) does not glow.
void kr_glow_add_to_picture(kr_picture *picture, double amount, const float backdrop[3]);

// `light` is linear, finite RGBA, premultiplied. The brighter a pixel, the stronger its halo.
void kr_glow_add_to_light(kr_plane *light, double amount);

#endif
