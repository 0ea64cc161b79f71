// 8-bit RGB pictures, for frames and textures, as a screen shows them.
#ifndef KR_IMAGE_PICTURE_H
#define KR_IMAGE_PICTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int width, height;
    uint8_t *pixels; // rows from the top, with no padding between them
    // A byte a pixel; usually NULL. In a frame, how much of the pixel is not backdrop. In a
    // texture, its opacity, by which the colours are not multiplied.
    uint8_t *alpha;
} kr_picture;

typedef struct {
    int x, y, width, height;
} kr_rectangle;

// Black.
kr_picture kr_picture_create(int width, int height);
void kr_picture_add_alpha(kr_picture *picture);
void kr_picture_release(kr_picture *picture);

static inline size_t kr_picture_pixel_count(const kr_picture *picture) {
    return (size_t)picture->width * (size_t)picture->height;
}

static inline size_t kr_picture_row_bytes(const kr_picture *picture) {
    return 3 * (size_t)picture->width;
}

static inline size_t kr_picture_bytes(const kr_picture *picture) {
    return kr_picture_row_bytes(picture) * (size_t)picture->height;
}

static inline uint8_t *kr_picture_at(const kr_picture *picture, int x, int y) {
    return picture->pixels + (size_t)y * kr_picture_row_bytes(picture) + 3 * (size_t)x;
}

// Clamps to 0..1 and rounds; NaN gives 0.
static inline uint8_t kr_level_from_float(float value) {
    float floored = value > 0 ? value : 0;
    return (uint8_t)((floored < 1 ? floored : 1) * 255 + 0.5F);
}

// A picture's colours include its backdrop, 0xRRGGBB, so that it serves outputs without alpha.
// This gives RGBA pixels with the backdrop taken out again. The caller frees them.
uint8_t *kr_picture_part_from_backdrop(const kr_picture *picture, unsigned backdrop);
// The reverse, in place. Without alpha it does nothing.
void kr_picture_blend_backdrop(kr_picture *picture, unsigned backdrop);

// Averages `source` down into a box of the picture that is no larger.
void kr_picture_shrink_into(const kr_picture *picture, kr_rectangle box, const kr_picture *source);

// Fills the picture from as many pixels of four bytes.
void kr_picture_copy_rgba(kr_picture *picture, const uint8_t *rgba);

// `part` must fit, with its top left corner at (x, y).
void kr_picture_paste(kr_picture *picture, const kr_picture *part, int x, int y);

bool kr_picture_is_one_colour(const kr_picture *picture);

// Bilinear and repeating. (0, 0) is the top left corner; texel i is centred at (i + 0.5) / size.
// The fourth number is padding.
void kr_picture_sample(const kr_picture *picture, float u, float v, float colour[4]);

#endif
