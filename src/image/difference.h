// How two pictures of one size differ. One without alpha counts as opaque.
#ifndef KR_IMAGE_DIFFERENCE_H
#define KR_IMAGE_DIFFERENCE_H

#include "image/picture.h"

typedef struct {
    double squared_error, samples; // over all channels
    int largest;                   // levels, in any channel
    size_t pixels_beyond;          // the tolerance
} kr_difference;

kr_difference kr_difference_measure(const kr_picture *a, const kr_picture *b, int tolerance);

// The first picture in dim grey, with the pixels beyond the tolerance from red (barely) to yellow.
kr_picture kr_difference_draw(const kr_picture *a, const kr_picture *b, int tolerance);

#endif
