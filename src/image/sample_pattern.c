#include "image/sample_pattern.h"

#include "base/rate.h"

#include <math.h>

// A lattice with one point in each row and column. A stride near the golden section keeps
// neighbouring columns' points far apart.
kr_sample_point kr_sample_spread(int index, int count) {
    if (count == KR_COARSE_SAMPLES) { // the only lattices of four are diagonals
        static const kr_sample_point turned_square[] = {
            {0.375F, 0.125F}, {0.875F, 0.375F}, {0.125F, 0.625F}, {0.625F, 0.875F}};
        return turned_square[index];
    }
    int stride = (int)lround(count * 0.381966);
    while (kr_common_divisor(count, stride) != 1) {
        stride++;
    }
    int row = (index * stride + count / 3) % count;
    return (kr_sample_point){((float)index + 0.5F) / (float)count,
                             ((float)row + 0.5F) / (float)count};
}

// Vogel, "A Better Way to Construct the Sunflower Head" (1979).
kr_sample_point kr_sample_disc(int index, int count) {
    double radius = sqrt((index + 0.5) / count);
    double angle = index * 2.399963229728653; // the golden angle
    return (kr_sample_point){(float)(radius * cos(angle)), (float)(radius * sin(angle))};
}

kr_sample_point kr_sample_progressive(int index) {
    // Sixteenths. The first 4, 8 and 16 each have one point in each of as many rows and columns.
    static const unsigned char cells[KR_FINE_SAMPLES][2] = {
        {1, 1}, {13, 9},  {9, 5}, {6, 14},  {2, 10}, {14, 2}, {10, 12}, {4, 6},
        {7, 8}, {15, 11}, {0, 7}, {11, 15}, {12, 4}, {3, 13}, {8, 0},   {5, 3}};
    return (kr_sample_point){((float)cells[index][0] + 0.5F) / 16,
                             ((float)cells[index][1] + 0.5F) / 16};
}
