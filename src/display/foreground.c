#include "display/foreground.h"

#include "base/memory.h"
#include "display/backdrop.h"
#include "display/tone.h"
#include "model/light_encoding.h"

static kr_plane foreground_of_picture(const kr_picture *picture, const kr_backdrop *backdrop) {
    float light_of[256];
    for (int level = 0; level < 256; level++) {
        light_of[level] = (float)kr_srgb_decode(level / 255.0);
    }
    uint8_t *rgba =
        picture->alpha ? kr_picture_part_from_backdrop(picture, backdrop->levels) : NULL;
    kr_plane foreground = kr_plane_create(picture->width, picture->height, 4);
    for (size_t i = 0; i < kr_picture_pixel_count(picture); i++) {
        const uint8_t *levels = rgba ? &rgba[4 * i] : &picture->pixels[3 * i];
        float *pixel = &foreground.values[4 * i];
        pixel[3] = rgba ? (float)levels[3] / 255 : 1;
        for (int c = 0; c < 3; c++) {
            pixel[c] = light_of[levels[c]] * pixel[3];
        }
    }
    free(rgba);
    return foreground;
}

kr_foreground kr_frame_copy_foreground(const kr_frame *frame, kr_vec3 backdrop_colour) {
    kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
    bool has_alpha = frame->picture.alpha != NULL;
    if (frame->encoding == KR_DISPLAY_BYTES) {
        return (kr_foreground){foreground_of_picture(&frame->picture, &backdrop), has_alpha,
                               KR_TONE_NONE};
    }
    kr_plane light = frame->light;
    light.values =
        kr_duplicate(light.values, kr_picture_pixel_count(&frame->picture), 4 * sizeof(float));
    kr_backdrop_remove_all(&backdrop, &light, has_alpha);
    return (kr_foreground){light, has_alpha, frame->tone};
}

kr_frame kr_frame_from_foreground(kr_foreground foreground) {
    kr_frame frame = {.encoding = KR_LINEAR_FLOATS,
                      .picture = kr_picture_create(foreground.light.width, foreground.light.height),
                      .light = foreground.light,
                      .tone = foreground.tone};
    if (foreground.has_alpha) {
        kr_picture_add_alpha(&frame.picture);
    }
    kr_backdrop_remove_all(&(kr_backdrop){0}, &frame.light, foreground.has_alpha);
    kr_tone_make_picture(&frame, kr_vec3_splat(0));
    return frame;
}

void kr_frame_blend_backdrop(kr_frame *frame, kr_vec3 backdrop_colour) {
    if (frame->picture.alpha) {
        kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
        kr_backdrop_restore_all(&backdrop, &frame->light);
        kr_tone_make_picture(frame, backdrop_colour);
    }
}
