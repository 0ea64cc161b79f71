#include "display/tone.h"

#include "display/backdrop.h"
#include "display/half.h"
#include "display/srgb.h"

#include <assert.h>

// The filmic curve leaves light below this as it is.
#define KNEE 0.76F
// A colour is half white when it outshines the screen by this much. It starts slowly, since a
// little white makes a sunlit orange pink.
#define BLEACHING 12.0F
// The share of the result in which each channel rolls off alone. So fire turns yellow, and sunlit
// sand keeps its texture in the channels that have room.
#define HUE_SHIFT 0.75F

const char *const kr_tone_labels[] = {"filmic", "none", NULL};

// Reinhard's curve above the knee, joined to the line below it with the same slope.
static float roll_off(float light) {
    return light > KNEE ? 1 - (1 - KNEE) * (1 - KNEE) / (light + 1 - 2 * KNEE) : light;
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

// The part that keeps the hue follows Khronos's PBR Neutral tone mapper, without its darker toe.
void kr_tone_apply(kr_tone tone, float colour[3]) {
    float peak = larger(colour[0], larger(colour[1], colour[2]));
    if (tone == KR_TONE_NONE || peak <= KNEE) {
        return;
    }
    float new_peak = roll_off(peak);
    float glare = (peak - new_peak) / BLEACHING;
    float saturation = 1 / (1 + glare * glare);
    for (int c = 0; c < 3; c++) {
        float same_hue = colour[c] * (new_peak / peak);
        float mixed = same_hue + HUE_SHIFT * (roll_off(colour[c]) - same_hue);
        colour[c] = new_peak + (mixed - new_peak) * saturation;
    }
}

// Premultiplied light to sRGB that is not premultiplied.
static inline void show_pixel(kr_tone tone, const kr_srgb_curve *curve, float pixel[4]) {
    float scale = pixel[3] > 0 ? 1 / pixel[3] : 0;
    for (int c = 0; c < 3; c++) {
        pixel[c] *= scale;
    }
    kr_tone_apply(tone, pixel);
    for (int c = 0; c < 3; c++) {
        pixel[c] = kr_srgb_curve_encode(curve, pixel[c]);
    }
}

// What is added to a level before its fraction is dropped: Roberts's R2 sequence, which has little
// low-frequency energy. It depends on the pixel alone, so it stands still in a film. It keeps clear
// of 0 and 1, so that a colour that is a whole level stays flat.
static float dither_at(int x, int y) {
    uint32_t phase = (uint32_t)x * 0xC13FA9A9U + (uint32_t)y * 0x91E10DA5U + 0x80000000U;
    return 0.0625F + (float)(phase >> 8) * (0.875F * 0x1p-24F);
}

void kr_tone_make_picture(kr_frame *frame, kr_vec3 backdrop_colour) {
    const kr_picture *picture = &frame->picture;
    assert(picture->width == frame->light.width && picture->height == frame->light.height);
    const kr_srgb_curve *curve = kr_srgb_curve_get();
    kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
    uint8_t *levels = picture->pixels;
    uint8_t *alpha = picture->alpha;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            float pixel[4];
            memcpy(pixel, kr_plane_at(&frame->light, x, y), sizeof pixel);
            kr_backdrop_remove(&backdrop, pixel, alpha != NULL);
            // So a frame gives the same picture after a trip through an EXR file.
            for (int c = 0; c < 4; c++) {
                pixel[c] = kr_half_round(pixel[c]);
            }
            show_pixel(frame->tone, curve, pixel);
            float coverage = 1;
            if (alpha) {
                *alpha = kr_level_from_float(pixel[3]);
                coverage = (float)*alpha++ / 255;
            }
            float dither = dither_at(x, y);
            for (int c = 0; c < 3; c++) {
                float shown = pixel[c] * coverage + backdrop.shown[c] * (1 - coverage);
                *levels++ = (uint8_t)(shown * 255 + dither);
            }
        }
    }
}

void kr_tone_make_deep_levels(kr_tone tone, const float *light, int count, int channels,
                              uint16_t *levels) {
    const kr_srgb_curve *curve = kr_srgb_curve_get();
    for (int i = 0; i < count; i++, light += 4) {
        float pixel[4];
        memcpy(pixel, light, sizeof pixel);
        show_pixel(tone, curve, pixel);
        for (int c = 0; c < channels; c++) {
            *levels++ = (uint16_t)(pixel[c] * UINT16_MAX + 0.5F);
        }
    }
}
