#include "image/picture.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// libswscale's vector code reads and writes a little past the last pixel.
enum { SPARE_BYTES = 128 };

kr_picture kr_picture_create(int width, int height) {
    kr_picture picture = {width, height, NULL};
    picture.pixels = KR_NEW(uint8_t, kr_picture_bytes(&picture) + SPARE_BYTES);
    return picture;
}

void kr_picture_release(kr_picture *picture) {
    free(picture->pixels);
    *picture = (kr_picture){0};
}

void kr_picture_copy_rgba(kr_picture *picture, const uint8_t *rgba) {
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

static float blend(float a, float b, float fraction) {
    return a + (b - a) * fraction;
}

void kr_picture_sample(const kr_picture *picture, float u, float v, float colour[3]) {
    texel_pair x = find_texels(u, picture->width);
    texel_pair y = find_texels(v, picture->height);
    const uint8_t *top_left = kr_picture_at(picture, x.before, y.before);
    const uint8_t *top_right = kr_picture_at(picture, x.after, y.before);
    const uint8_t *bottom_left = kr_picture_at(picture, x.before, y.after);
    const uint8_t *bottom_right = kr_picture_at(picture, x.after, y.after);
    for (int c = 0; c < 3; c++) {
        float top = blend(top_left[c], top_right[c], x.fraction);
        float bottom = blend(bottom_left[c], bottom_right[c], x.fraction);
        colour[c] = blend(top, bottom, y.fraction) * (1.0F / 255);
    }
}
