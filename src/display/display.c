#include "display/display.h"

#include "base/memory.h"
#include "display/backdrop.h"
#include "display/subject.h"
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

static void expose_light(const kr_plane *light, double stops) {
    float gain = (float)exp2(stops);
    const float *end = kr_plane_at(light, 0, light->height);
    for (float *pixel = light->values; pixel < end; pixel += 4) {
        for (int c = 0; c < 3; c++) {
            pixel[c] = kr_light_clamp(pixel[c] * gain, KR_MAX_LIGHT);
        }
    }
}

// Bytes are taken as sRGB. They hold nothing above white, so there is nothing to roll off.
static void expose_bytes(kr_frame *frame, double stops, kr_vec3 backdrop_colour) {
    kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
    kr_subject_light subject = kr_frame_copy_subject(frame, backdrop_colour);
    expose_light(&subject.light, stops);
    kr_backdrop_restore_all(&backdrop, &subject.light);
    kr_frame exposed = {.picture = frame->picture, .light = subject.light, .tone = KR_TONE_NONE};
    kr_tone_make_picture(&exposed, backdrop_colour);
    kr_plane_release(&subject.light);
}

bool kr_display_finish(kr_display *display, kr_frame *frame, double stops,
                       kr_vec3 backdrop_colour) {
    kr_backdrop backdrop = kr_backdrop_from_colour(backdrop_colour);
    double glow = display->settings.glow;
    if (frame->encoding == KR_DISPLAY_BYTES) {
        if (stops != 0) {
            expose_bytes(frame, stops, backdrop_colour);
        }
        if (glow > 0) {
            kr_glow_add_to_picture(&frame->picture, glow, backdrop.shown);
        }
        return true;
    }
    kr_backdrop_remove_all(&backdrop, &frame->light, frame->picture.alpha != NULL);
    expose_light(&frame->light, stops);
    if (glow > 0) {
        kr_glow_add_to_light(&frame->light, glow);
    }
    kr_backdrop_restore_all(&backdrop, &frame->light);
    frame->tone = display->settings.tone;
    kr_tone_make_picture(frame, backdrop_colour);
    return true;
}
