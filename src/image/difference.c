#include "image/difference.h"

#include <stdlib.h>

static int level_at(const kr_picture *picture, size_t pixel, size_t channel) {
    if (channel == 3) {
        return picture->alpha ? picture->alpha[pixel] : 255;
    }
    return picture->pixels[3 * pixel + channel];
}

// Returns the largest difference among the pixel's channels.
static int compare_pixel(const kr_picture *a, const kr_picture *b, size_t pixel,
                         double *squared_error) {
    int largest = 0;
    for (size_t channel = 0; channel < 4; channel++) {
        int apart = abs(level_at(a, pixel, channel) - level_at(b, pixel, channel));
        *squared_error += apart * apart;
        largest = apart > largest ? apart : largest;
    }
    return largest;
}

kr_difference kr_difference_measure(const kr_picture *a, const kr_picture *b, int tolerance) {
    size_t count = kr_picture_pixel_count(a);
    kr_difference d = {.samples = (double)count * (a->alpha || b->alpha ? 4 : 3)};
    for (size_t pixel = 0; pixel < count; pixel++) {
        int apart = compare_pixel(a, b, pixel, &d.squared_error);
        d.largest = apart > d.largest ? apart : d.largest;
        d.pixels_beyond += apart > tolerance;
    }
    return d;
}

kr_picture kr_difference_draw(const kr_picture *a, const kr_picture *b, int tolerance) {
    kr_picture map = kr_picture_create(a->width, a->height);
    double unused = 0;
    for (size_t pixel = 0; pixel < kr_picture_pixel_count(a); pixel++) {
        int apart = compare_pixel(a, b, pixel, &unused);
        uint8_t grey =
            (uint8_t)((level_at(a, pixel, 0) + level_at(a, pixel, 1) + level_at(a, pixel, 2)) / 9);
        uint8_t *out = map.pixels + 3 * pixel;
        out[0] = apart > tolerance ? 255 : grey;
        out[1] = apart > tolerance ? (uint8_t)apart : grey;
        out[2] = apart > tolerance ? 0 : grey;
    }
    return map;
}
