// A texture with ever smaller copies of itself, for averaging over a footprint.
// Williams, "Pyramidal Parametrics" (1983).
#ifndef KR_IMAGE_MIPMAP_H
#define KR_IMAGE_MIPMAP_H

#include "image/picture.h"

enum { KR_MOST_MIPMAP_LEVELS = 18, KR_BYTE_VALUES = 256 };

typedef struct {
    kr_picture levels[KR_MOST_MIPMAP_LEVELS]; // the first is borrowed; each is half the last
    int count;
    float values[KR_BYTE_VALUES]; // what each byte of a colour stands for
} kr_mipmap;

// The smaller copies are means of the bytes themselves.
kr_mipmap kr_mipmap_create(const kr_picture *picture);
// They are means of what the bytes stand for, which must rise from each byte to the next.
kr_mipmap kr_mipmap_create_decoded(const kr_picture *picture, const float values[KR_BYTE_VALUES]);
void kr_mipmap_release(kr_mipmap *mipmap);

// A parallelogram in texture coordinates: its middle, and its two sides.
typedef struct {
    float middle[2], spans[2][2];
} kr_footprint;

// Bilinear taps, spread along a footprint's longer side, that together cover it.
typedef struct {
    int level, taps;
    float span[2];
    float coarse; // the weight of the next level, which takes half the taps
} kr_mipmap_filter;

// Within a texel, or if a side is not a number, it is one tap of the first level.
kr_mipmap_filter kr_mipmap_choose_filter(const kr_mipmap *mipmap, const kr_footprint *footprint);

// The mean of the bytes there, as 0..1, with the texture repeating. The fourth number is padding.
void kr_mipmap_sample(const kr_mipmap *mipmap, const kr_footprint *footprint, float colour[4]);

#endif
