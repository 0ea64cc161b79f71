#include "image/difference.h"

#include <math.h>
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

// Likewise. NaN is as far as can be from any number.
static int compare_levels(const kr_plane levels[2], size_t pixel, double *squared_error) {
    double largest = 0;
    for (size_t i = 4 * pixel; i < 4 * pixel + 4; i++) {
        double a = levels[0].values[i];
        double b = levels[1].values[i];
        double apart = a == b || (isnan(a) && isnan(b)) ? 0 : fmin(fabs(a - b), 255);
        *squared_error += apart * apart;
        largest = fmax(apart, largest);
    }
    return (int)ceil(largest);
}

static void count_pixel(kr_difference *d, int apart, int tolerance) {
    d->largest = apart > d->largest ? apart : d->largest;
    d->pixels_beyond += apart > tolerance;
}

kr_difference kr_difference_measure_levels(const kr_plane levels[2], int tolerance) {
    size_t count = (size_t)levels->width * (size_t)levels->height;
    kr_difference d = {0};
    bool has_alpha = false;
    for (size_t pixel = 0; pixel < count; pixel++) {
        count_pixel(&d, compare_levels(levels, pixel, &d.squared_error), tolerance);
        has_alpha |=
            levels[0].values[4 * pixel + 3] != 255 || levels[1].values[4 * pixel + 3] != 255;
    }
    d.samples = (double)count * (has_alpha ? 4 : 3);
    return d;
}

kr_difference kr_difference_measure(const kr_picture *a, const kr_picture *b, int tolerance) {
    size_t count = kr_picture_pixel_count(a);
    kr_difference d = {.samples = (double)count * (a->alpha || b->alpha ? 4 : 3)};
    for (size_t pixel = 0; pixel < count; pixel++) {
        count_pixel(&d, compare_pixel(a, b, pixel, &d.squared_error), tolerance);
    }
    return d;
}

kr_picture kr_difference_draw(const kr_picture pictures[2], const kr_plane *levels, int tolerance) {
    const kr_picture *a = &pictures[0];
    kr_picture map = kr_picture_create(a->width, a->height);
    double unused = 0;
    for (size_t pixel = 0; pixel < kr_picture_pixel_count(a); pixel++) {
        int apart = levels ? compare_levels(levels, pixel, &unused)
                           : compare_pixel(a, &pictures[1], pixel, &unused);
        uint8_t grey =
            (uint8_t)((level_at(a, pixel, 0) + level_at(a, pixel, 1) + level_at(a, pixel, 2)) / 9);
        uint8_t *out = map.pixels + 3 * pixel;
        out[0] = apart > tolerance ? 255 : grey;
        out[1] = apart > tolerance ? (uint8_t)apart : grey;
        out[2] = apart > tolerance ? 0 : grey;
    }
    return map;
}
