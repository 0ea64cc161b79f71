#include "display/display.h"

#include "base/memory.h"
#include "display/backdrop.h"
#include "display/foreground.h"
#include "display/guided_filter.h"
#include "display/oidn.h"
#include "display/tone.h"
#include "image/glow.h"

#include <stdio.h>

struct kr_display {
    kr_draw_settings settings; // its denoiser is never `auto`
    size_t threads;
    kr_log *log;
    kr_oidn *oidn;
    char identity[32];
};

static bool start_denoiser(kr_display *d) {
    kr_denoiser asked = d->settings.denoiser;
    char *fault = NULL;
    bool is_installed = false;
    if (asked == KR_DENOISE_AUTO || asked == KR_DENOISE_OIDN) {
        d->oidn = kr_oidn_open(d->threads, &fault, &is_installed);
    }
    if (d->oidn) {
        d->settings.denoiser = KR_DENOISE_OIDN;
        (void)snprintf(d->identity, sizeof d->identity, "oidn %d", kr_oidn_version(d->oidn));
    } else if (asked == KR_DENOISE_OIDN) {
        kr_log_error(
            d->log, "not-installed", KR_NOWHERE,
            "--denoise oidn needs Open Image Denoise 2 (%s); install it, or use --denoise builtin",
            fault);
    } else if (asked != KR_DENOISE_OFF) {
        d->settings.denoiser = KR_DENOISE_BUILTIN;
        (void)snprintf(d->identity, sizeof d->identity, "builtin " KR_GUIDED_FILTER_VERSION);
        if (is_installed) {
            kr_log_note(d->log, "denoiser-failed", KR_NOWHERE,
                        "Open Image Denoise cannot be used (%s), so the built-in denoiser is",
                        fault);
        }
    }
    free(fault);
    return d->oidn || asked != KR_DENOISE_OIDN;
}

kr_status kr_display_open(const kr_draw_settings *settings, bool is_linear, size_t threads,
                          kr_log *log, kr_display **display) {
    kr_display *d = KR_NEW(kr_display, 1);
    *d = (kr_display){.settings = *settings, .threads = threads, .log = log};
    if (!is_linear) {
        d->settings.denoiser = KR_DENOISE_OFF;
    }
    if (!start_denoiser(d)) {
        kr_display_close(d);
        *display = NULL;
        return KR_ERROR_USAGE;
    }
    *display = d;
    return KR_OK;
}

void kr_display_close(kr_display *display) {
    if (display) {
        kr_oidn_close(display->oidn);
        free(display);
    }
}

unsigned kr_display_guides(const kr_display *display) {
    return display->settings.denoiser == KR_DENOISE_OFF ? 0 : KR_GUIDES;
}

const char *kr_display_identity(const kr_display *display) {
    return display->identity;
}

// One NaN would spread over all that a denoiser reaches.
static void mend_guides(const kr_plane *guides) {
    const kr_guide *end = (const kr_guide *)kr_plane_at(guides, 0, guides->height);
    for (kr_guide *guide = (kr_guide *)guides->values; guide < end; guide++) {
        for (int c = 0; c < 3; c++) {
            guide->albedo[c] = kr_light_clamp(guide->albedo[c], 1);
            guide->normal[c] = fabsf(guide->normal[c]) < 2 ? guide->normal[c] : 0;
        }
        guide->variance = kr_light_clamp(guide->variance, KR_MAX_LIGHT * KR_MAX_LIGHT);
    }
}

// Pixels that show only the sky have no noise, and a denoiser could only stain them.
static void copy_sky_and_alpha(const kr_frame *frame, const kr_plane *clean) {
    const kr_guide *guides = (const kr_guide *)frame->guides.values;
    for (size_t i = 0; i < (size_t)clean->width * (size_t)clean->height; i++) {
        bool is_sky = guides[i].depth == 0;
        for (size_t c = is_sky ? 0 : 3; c < 4; c++) {
            clean->values[4 * i + c] = frame->light.values[4 * i + c];
        }
    }
}

static bool denoise(const kr_display *d, kr_frame *frame, double stops) {
    mend_guides(&frame->guides);
    kr_plane clean = kr_plane_create(frame->light.width, frame->light.height, 4);
    bool denoised = true;
    if (d->oidn) {
        denoised = kr_oidn_apply(d->oidn, frame, (float)exp2(stops), d->log, &clean);
    } else {
        kr_guided_filter_apply(frame, d->threads, d->settings.simd, &clean);
    }
    copy_sky_and_alpha(frame, &clean);
    kr_plane_release(&frame->light);
    frame->light = clean;
    return denoised;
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
    kr_foreground foreground = kr_frame_copy_foreground(frame, backdrop_colour);
    expose_light(&foreground.light, stops);
    kr_backdrop_restore_all(&backdrop, &foreground.light);
    kr_frame exposed = {.picture = frame->picture, .light = foreground.light, .tone = KR_TONE_NONE};
    kr_tone_make_picture(&exposed, backdrop_colour);
    kr_plane_release(&foreground.light);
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
    if (kr_display_guides(display) && frame->guides.values && !denoise(display, frame, stops)) {
        return false;
    }
    expose_light(&frame->light, stops);
    if (glow > 0) {
        kr_glow_add_to_light(&frame->light, glow);
    }
    kr_backdrop_restore_all(&backdrop, &frame->light);
    frame->tone = display->settings.tone;
    kr_tone_make_picture(frame, backdrop_colour);
    return true;
}
