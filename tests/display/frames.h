// Frames that the tests of the display step make by hand.
#ifndef KR_TESTS_DISPLAY_FRAMES_H
#define KR_TESTS_DISPLAY_FRAMES_H

#include "display/display.h"
#include "support/support.h"

#define BLACK kr_vec3_splat(0)
#define GREEN kr_vec3_make(0, 1, 0)

// From IEC 61966-2-1, in 8-bit levels.
static inline double level_of(double light) {
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

static inline void set_light(kr_frame *frame, int x, int y, kr_vec3 colour, double alpha) {
    float *pixel = kr_plane_at(&frame->light, x, y);
    for (int c = 0; c < 3; c++) {
        pixel[c] = (float)colour.at[c];
    }
    pixel[3] = (float)alpha;
}

static inline kr_frame flat_frame(int width, int height, kr_vec3 colour, double alpha) {
    kr_frame frame = {.encoding = KR_LINEAR_FLOATS, .picture = kr_picture_create(width, height)};
    kr_frame_add_light(&frame);
    for (int i = 0; i < width * height; i++) {
        set_light(&frame, i % width, i / width, colour, alpha);
    }
    return frame;
}

static inline void finish_on(size_t threads, kr_frame *frame, kr_draw_settings settings,
                             kr_vec3 backdrop) {
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_display *display;
    bool is_linear = frame->encoding == KR_LINEAR_FLOATS;
    if (settings.denoiser == KR_DENOISE_AUTO) {
        settings.denoiser = KR_DENOISE_OFF;
    }
    assert_int_equal(kr_display_open(&settings, is_linear, threads, &log, &display), KR_OK);
    assert_true(kr_display_finish(display, frame, settings.exposure, backdrop));
    kr_display_close(display);
    kr_log_close(&log);
}

// It denoises only if the settings name a denoiser.
static inline void finish(kr_frame *frame, kr_draw_settings settings, kr_vec3 backdrop) {
    finish_on(1, frame, settings, backdrop);
}

static inline size_t count_values(const kr_plane *plane) {
    return (size_t)plane->width * (size_t)plane->height * (size_t)plane->channels;
}

static inline void assert_sound(const kr_plane *light) {
    for (size_t i = 0; i < count_values(light); i++) {
        assert_true(light->values[i] >= 0 && isfinite(light->values[i]));
    }
}

#endif
