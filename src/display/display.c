#include "display/display.h"

#include "base/memory.h"
#include "display/backdrop.h"
#include "display/tone.h"
#include "image/glow.h"

struct kr_display {
    kr_draw_settings settings;
    size_t threads;
    kr_log *log;
};

kr_status kr_display_open(const kr_draw_settings *settings, KR_UNUSED bool is_linear,
                          size_t threads, kr_log *log, kr_display **display) {
    *display = KR_NEW(kr_display, 1);
    **display = (kr_display){*settings, threads, log};
    return KR_OK;
}

void kr_display_close(kr_display *display) {
    free(display);
}

unsigned kr_display_guides(KR_UNUSED const kr_display *display) {
    return 0;
}

const char *kr_display_identity(KR_UNUSED const kr_display *display) {
    return "";
}

// NaN gives 0.
static float clamp(float value, float most) {
    float floored = value > 0 ? value : 0;
    return floored < most ? floored : most;
}

static float *end_of(const kr_plane *light) {
    return kr_plane_at(light, 0, light->height);
}

// Leaves the subject alone, premultiplied and exposed, and every number finite.
static void expose(const kr_frame *frame, const kr_backdrop *backdrop, double stops) {
    float gain = (float)exp2(stops);
    for (float *pixel = frame->light.values; pixel < end_of(&frame->light); pixel += 4) {
        pixel[3] = frame->picture.alpha ? clamp(pixel[3], 1) : 1;
        kr_backdrop_remove(backdrop, pixel);
        for (int c = 0; c < 3; c++) {
            pixel[c] = clamp(pixel[c] * gain, KR_MAX_LIGHT);
        }
    }
}

static void restore_backdrop(const kr_plane *light, const kr_backdrop *backdrop) {
    for (float *pixel = light->values; pixel < end_of(light); pixel += 4) {
        kr_backdrop_restore(backdrop, pixel);
        for (int c = 0; c < 3; c++) {
            pixel[c] = clamp(pixel[c], KR_MAX_LIGHT);
        }
    }
}

bool kr_display_finish(kr_display *display, kr_frame *frame, double stops,
                       kr_vec3 backdrop_colour) {
    kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
    double glow = display->settings.glow;
    if (frame->encoding == KR_DISPLAY_BYTES) {
        if (glow > 0) {
            kr_glow_add_to_picture(&frame->picture, glow, backdrop.shown);
        }
        return true;
    }
    expose(frame, &backdrop, stops);
    if (glow > 0) {
        kr_glow_add_to_light(&frame->light, glow);
    }
    restore_backdrop(&frame->light, &backdrop);
    frame->tone = display->settings.tone;
    kr_tone_make_picture(frame, backdrop_colour);
    return true;
}
