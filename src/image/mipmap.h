// A texture with ever smaller copies of itself, for averaging over a footprint.
#ifndef KR_IMAGE_MIPMAP_H
#define KR_IMAGE_MIPMAP_H

#include "image/picture.h"

enum { KR_MOST_MIPMAP_LEVELS = 18 };

typedef struct {
    kr_picture levels[KR_MOST_MIPMAP_LEVELS]; // the first is borrowed; each is half the last
    int count;
} kr_mipmap;

kr_mipmap kr_mipmap_create(const kr_picture *picture);
void kr_mipmap_release(kr_mipmap *mipmap);

// A parallelogram in texture coordinates: its middle, and its two sides.
typedef struct {
    float middle[2], spans[2][2];
} kr_footprint;

// The mean colour there. Within a texel, or if a side is not a number, it is kr_picture_sample's.
void kr_mipmap_sample(const kr_mipmap *mipmap, const kr_footprint *footprint, float colour[4]);

#endif
