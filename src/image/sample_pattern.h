// Where in a pixel its samples fall. Every pixel and frame uses the same places, so none flicker.
// Pixels right and down from the pixel's top left corner.
#ifndef KR_IMAGE_SAMPLE_PATTERN_H
#define KR_IMAGE_SAMPLE_PATTERN_H

typedef struct {
    float x, y;
} kr_sample_point;

// One of `count` evenly spread points whose mean is the pixel's centre.
kr_sample_point kr_sample_spread(int index, int count);

// One of `count` points spread over the unit disc, like a sunflower's seeds.
kr_sample_point kr_sample_disc(int index, int count);

enum { KR_COARSE_SAMPLES = 4, KR_FINE_SAMPLES = 16 };

// One of KR_FINE_SAMPLES points, of which the first KR_COARSE_SAMPLES, and the first half, are even
// on their own.
kr_sample_point kr_sample_progressive(int index);

#endif
