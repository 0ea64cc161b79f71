// How two pictures of one size differ. One without alpha counts as opaque.
#ifndef KR_IMAGE_DIFFERENCE_H
#define KR_IMAGE_DIFFERENCE_H

#include "image/frame.h"

typedef struct {
    double squared_error, samples; // over all channels
    int largest;                   // levels, in any channel
    size_t pixels_beyond;          // the tolerance
} kr_difference;

kr_difference kr_difference_measure(const kr_picture *a, const kr_picture *b, int tolerance);

// The same for pictures of more than 8 bits, given as RGBA planes of levels that may have
// fractions, and may lie outside 0..255. Any fraction of a difference counts as a level.
kr_difference kr_difference_measure_levels(const kr_plane levels[2], int tolerance);

// The first picture in dim grey, with the pixels beyond the tolerance from red (barely) to yellow.
// They are judged by `levels`, unless that is NULL.
kr_picture kr_difference_draw(const kr_picture pictures[2], const kr_plane *levels, int tolerance);

#endif
