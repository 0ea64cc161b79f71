// How to draw a snapshot. The defaults are in the table of options.
#ifndef KR_SNAPSHOT_SETTINGS_H
#define KR_SNAPSHOT_SETTINGS_H

#include "image/frame.h"
#include "math/vector.h"

enum { KR_ADAPTIVE_SAMPLES = 0 };

typedef enum { KR_SIMD_AUTO, KR_SIMD_BASELINE } kr_simd;
typedef enum { KR_GL_AUTO, KR_GL_OSMESA, KR_GL_EGL } kr_gl_context_kind;
typedef enum { KR_DENOISE_AUTO, KR_DENOISE_OFF, KR_DENOISE_BUILTIN, KR_DENOISE_OIDN } kr_denoiser;

typedef struct {
    int width, height;
    int samples;       // a pixel, or KR_ADAPTIVE_SAMPLES
    int depth;         // bounces; in gl, layers of glass to see through
    double cutoff;     // the weight below which a bounce is not followed
    int light_samples; // rays from a pixel to each soft light, and for occlusion
    int complexity;    // segments around a curved shape in gl
    double shutter;    // seconds that it is open, centred on the frame's time; 0 for no motion blur
    int moments;       // instants drawn while it is open
    bool adds_moments; // a frame may have more, where things move fast (kr_blur_count_moments)
    double softness;   // radians: the apparent radius of lights that have none; 0 for hard shadows
    double occlusion;  // the distance within which surfaces shade ambient light; 0 for none
    double glow;       // how much bright pixels bleed; 0 for none
    bool shadows;
    bool alpha;           // the pictures have it: the share of camera rays that meet a shape
    bool cull_back_faces; // of opaque surfaces; they still cast shadows
    bool two_sided;       // every surface is lit on the side that is seen
    unsigned passes;      // a bit for each kr_pass
    double exposure;      // in stops, on top of the camera's own
    kr_tone tone;
    kr_denoiser denoiser;
    double sky_turn;    // degrees about y, counter-clockwise from above
    double fog;         // the distance at which half of a colour is lost in fog; 0 for none
    kr_vec3 fog_colour; // NAN for the background's
    kr_simd simd;
    kr_gl_context_kind gl_context;
} kr_draw_settings;

static inline kr_vec3 kr_fog_colour(const kr_draw_settings *settings, kr_vec3 background) {
    return isnan(settings->fog_colour.x) ? background : settings->fog_colour;
}

#endif
