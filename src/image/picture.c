#include "image/picture.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// libswscale's vector code reads and writes a little past the last pixel.
enum { SPARE_BYTES = 128 };

kr_picture kr_picture_create(int width, int height) {
    kr_picture picture = {width, height, NULL, NULL};
    picture.pixels = KR_NEW(uint8_t, kr_picture_bytes(&picture) + SPARE_BYTES);
    return picture;
}

void kr_picture_add_alpha(kr_picture *picture) {
    picture->alpha = KR_NEW(uint8_t, kr_picture_pixel_count(picture));
}

void kr_picture_release(kr_picture *picture) {
    free(picture->alpha);
    free(picture->pixels);
    *picture = (kr_picture){0};
}

static float backdrop_share(unsigned backdrop, size_t channel, uint8_t alpha) {
    return (float)(backdrop >> (16 - 8 * channel) & 0xFF) * (float)(255 - alpha) / 255;
}

uint8_t *kr_picture_part_from_backdrop(const kr_picture *picture, unsigned backdrop) {
    uint8_t *rgba = KR_NEW(uint8_t, 4 * kr_picture_pixel_count(picture));
    for (size_t i = 0; i < kr_picture_pixel_count(picture); i++) {
        uint8_t alpha = rgba[4 * i + 3] = picture->alpha[i];
        for (size_t c = 0; alpha > 0 && c < 3; c++) {
            rgba[4 * i + c] = kr_level_from_float(
                ((float)picture->pixels[3 * i + c] - backdrop_share(backdrop, c, alpha)) /
                (float)alpha);
        }
    }
    return rgba;
}

void kr_picture_blend_backdrop(kr_picture *picture, unsigned backdrop) {
    for (size_t i = 0; picture->alpha && i < kr_picture_bytes(picture); i++) {
        uint8_t alpha = picture->alpha[i / 3];
        picture->pixels[i] = kr_level_from_float(
            ((float)(picture->pixels[i] * alpha) / 255 + backdrop_share(backdrop, i % 3, alpha)) /
            255);
    }
}

void kr_picture_shrink_into(const kr_picture *picture, kr_rectangle box, const kr_picture *source) {
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            float sum[3] = {0};
            float count = 0;
            for (int v = y * source->height / box.height; v < (y + 1) * source->height / box.height;
                 v++) {
                for (int u = x * source->width / box.width; u < (x + 1) * source->width / box.width;
                     u++) {
                    for (int c = 0; c < 3; c++) {
                        sum[c] += (float)kr_picture_at(source, u, v)[c];
                    }
                    count++;
                }
            }
            for (int c = 0; c < 3; c++) {
                kr_picture_at(picture, box.x + x, box.y + y)[c] =
                    kr_level_from_float(sum[c] / (255 * count));
            }
        }
    }
}

void kr_picture_copy_rgba(kr_picture *picture, const uint8_t *rgba) {
    for (size_t i = 0; picture->alpha && i < kr_picture_pixel_count(picture); i++) {
        picture->alpha[i] = rgba[4 * i + 3];
    }
    uint8_t *end = picture->pixels + kr_picture_bytes(picture);
    for (uint8_t *rgb = picture->pixels; rgb < end; rgb += 3, rgba += 4) {
        memcpy(rgb, rgba, 4); // one move; the next pixel, or the spare bytes, take the excess
    }
}

void kr_picture_paste(kr_picture *picture, const kr_picture *part, int x, int y) {
    for (int row = 0; row < part->height; row++) {
        memcpy(kr_picture_at(picture, x, y + row), kr_picture_at(part, 0, row),
               kr_picture_row_bytes(part));
    }
}

bool kr_picture_is_one_colour(const kr_picture *picture) {
    return memcmp(picture->pixels, picture->pixels + 3, kr_picture_bytes(picture) - 3) == 0;
}

typedef struct {
    int before, after;
    float fraction;
} texel_pair;

static texel_pair find_texels(float coordinate, int size) {
    float wrapped = coordinate - floorf(coordinate);
    // Shifted by a whole texel, so that truncation rounds down. NaN becomes 0.
    float position = (wrapped > 0 ? wrapped : 0) * (float)size + 0.5F;
    int after = (int)position;
    return (texel_pair){after > 0 ? after - 1 : size - 1, after < size ? after : 0,
                        position - (float)after};
}

typedef float channels __attribute__((vector_size(16)));

// Each channel stays in its own byte's place. It reads a byte past the pixel.
static channels load_texel(const kr_picture *picture, int x, int y) {
    typedef uint32_t words __attribute__((vector_size(16)));
    typedef int32_t ints __attribute__((vector_size(16)));
    uint32_t bytes;
    memcpy(&bytes, kr_picture_at(picture, x, y), sizeof bytes);
    return __builtin_convertvector((ints)(bytes & (words){0xFF, 0xFF00, 0xFF0000, 0}), channels);
}

static channels blend(channels a, channels b, float fraction) {
    return a + (b - a) * fraction;
}

void kr_picture_sample(const kr_picture *picture, float u, float v, float colour[4]) {
    texel_pair x = find_texels(u, picture->width);
    texel_pair y = find_texels(v, picture->height);
    channels top = blend(load_texel(picture, x.before, y.before),
                         load_texel(picture, x.after, y.before), x.fraction);
    channels bottom = blend(load_texel(picture, x.before, y.after),
                            load_texel(picture, x.after, y.after), x.fraction);
    channels mean =
        blend(top, bottom, y.fraction) * (channels){1.0F / 0xFF, 1.0F / 0xFF00, 1.0F / 0xFF0000, 0};
    memcpy(colour, &mean, sizeof mean);
}
