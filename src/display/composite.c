#include "display/composite.h"

#include "display/backdrop.h"

#include <assert.h>
#include <string.h>

enum { WHOLE = 1 << 16 }; // a share of 1, in fixed point

unsigned kr_levels_from_colour(kr_vec3 colour) {
    return kr_backdrop_from_colour(colour).levels;
}

static int level_of(unsigned colour, int channel) {
    return (int)(colour >> (16 - 8 * channel) & 0xFFU);
}

static uint8_t blend(int from, int to, int share) {
    return (uint8_t)((from * (WHOLE - share) + to * share + WHOLE / 2) / WHOLE);
}

static int to_fixed(double share) {
    return (int)lround(kr_clamp(share, 0, 1) * WHOLE);
}

void kr_picture_fill(kr_picture *picture, kr_wash wash) {
    kr_picture_fade(picture, wash, 1);
}

void kr_picture_copy(kr_picture *picture, const kr_picture *source) {
    assert(kr_picture_bytes(picture) == kr_picture_bytes(source) &&
           !picture->alpha == !source->alpha);
    memcpy(picture->pixels, source->pixels, kr_picture_bytes(picture));
    if (picture->alpha && source->alpha) {
        memcpy(picture->alpha, source->alpha, kr_picture_pixel_count(picture));
    }
}

void kr_picture_fade(kr_picture *picture, kr_wash wash, double share) {
    int fixed = to_fixed(share);
    size_t count = kr_picture_pixel_count(picture);
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++) {
            uint8_t *level = &picture->pixels[3 * i + (size_t)c];
            *level = blend(*level, level_of(wash.colour, c), fixed);
        }
    }
    for (size_t i = 0; picture->alpha && i < count; i++) {
        picture->alpha[i] = blend(picture->alpha[i], wash.is_opaque ? UINT8_MAX : 0, fixed);
    }
}

static void mix_levels(uint8_t *restrict levels, const uint8_t *restrict other, size_t count,
                       int share) {
    for (size_t i = 0; i < count; i++) {
        levels[i] = blend(levels[i], other[i], share);
    }
}

void kr_picture_mix(kr_picture *picture, const kr_picture *other, double share) {
    assert(kr_picture_bytes(picture) == kr_picture_bytes(other) &&
           !picture->alpha == !other->alpha);
    mix_levels(picture->pixels, other->pixels, kr_picture_bytes(picture), to_fixed(share));
    if (picture->alpha && other->alpha) {
        mix_levels(picture->alpha, other->alpha, kr_picture_pixel_count(picture), to_fixed(share));
    }
}

void kr_picture_change_backdrop(kr_picture *picture, unsigned from, unsigned to) {
    for (size_t i = 0; picture->alpha && from != to && i < kr_picture_pixel_count(picture); i++) {
        float showing = 1 - (float)picture->alpha[i] / UINT8_MAX;
        for (int c = 0; c < 3; c++) {
            uint8_t *level = &picture->pixels[3 * i + (size_t)c];
            float change = showing * (float)(level_of(to, c) - level_of(from, c));
            *level = kr_level_from_float(((float)*level + change) / UINT8_MAX);
        }
    }
}

// The texels that a tent filter covers along one axis. It is as wide as a pixel or a texel,
// whichever is larger, so it serves both to shrink and to enlarge.
typedef struct {
    double centre, radius;
    int first, last;
} tent;

static tent make_tent(int pixel, int pixels, int texels) {
    double scale = (double)texels / pixels;
    tent t = {(pixel + 0.5) * scale - 0.5, kr_max(1, scale), 0, 0};
    t.first = (int)kr_max(0, ceil(t.centre - t.radius));
    t.last = (int)kr_min(texels - 1, floor(t.centre + t.radius));
    return t;
}

static double weight_of(tent t, int texel) {
    return 1 - fabs(texel - t.centre) / t.radius;
}

// The mean under the tents: premultiplied levels, and alpha from 0 to 1.
static void filter(const kr_picture *source, tent across, tent down, double mean[4]) {
    double total = 0;
    for (int y = down.first; y <= down.last; y++) {
        for (int x = across.first; x <= across.last; x++) {
            size_t index = (size_t)y * (size_t)source->width + (size_t)x;
            double weight = weight_of(across, x) * weight_of(down, y);
            total += weight;
            weight *= source->alpha ? source->alpha[index] / 255.0 : 1;
            for (int c = 0; c < 3; c++) {
                mean[c] += weight * source->pixels[3 * index + (size_t)c];
            }
            mean[3] += weight;
        }
    }
    for (int c = 0; c < 4; c++) {
        mean[c] /= total;
    }
}

void kr_picture_draw_fitted(kr_picture *picture, const kr_picture *source) {
    double scale =
        kr_min((double)picture->width / source->width, (double)picture->height / source->height);
    int width = (int)kr_max(1, round(source->width * scale));
    int height = (int)kr_max(1, round(source->height * scale));
    for (int y = 0; y < height; y++) {
        size_t row = (size_t)(y + (picture->height - height) / 2) * (size_t)picture->width;
        for (int x = 0; x < width; x++) {
            double mean[4] = {0};
            filter(source, make_tent(x, width, source->width), make_tent(y, height, source->height),
                   mean);
            size_t index = row + (size_t)(x + (picture->width - width) / 2);
            for (int c = 0; c < 3; c++) {
                uint8_t *level = &picture->pixels[3 * index + (size_t)c];
                *level = (uint8_t)lround(mean[c] + (1 - mean[3]) * *level);
            }
            if (picture->alpha) {
                picture->alpha[index] =
                    (uint8_t)lround(255 * mean[3] + (1 - mean[3]) * picture->alpha[index]);
            }
        }
    }
}
