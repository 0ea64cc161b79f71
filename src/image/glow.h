// The halo that a lens puts round bright things.
#ifndef KR_IMAGE_GLOW_H
#define KR_IMAGE_GLOW_H

#include "image/picture.h"

// Its reach is a share of the picture's height, so it looks alike at any size. It adds to alpha
// too.
void kr_picture_add_glow(kr_picture *picture, double amount);

#endif
