// The sRGB transfer function (IEC 61966-2-1), between light and what a screen is sent.
#ifndef KR_MODEL_LIGHT_ENCODING_H
#define KR_MODEL_LIGHT_ENCODING_H

#include "math/vector.h"

static inline double kr_srgb_encode(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

static inline double kr_srgb_decode(double shown) {
    return shown <= 0.04045 ? shown / 12.92 : pow((shown + 0.055) / 1.055, 2.4);
}

static inline kr_vec3 kr_srgb_encode_colour(kr_vec3 light) {
    return kr_vec3_make(kr_srgb_encode(light.x), kr_srgb_encode(light.y), kr_srgb_encode(light.z));
}

static inline kr_vec3 kr_srgb_decode_colour(kr_vec3 shown) {
    return kr_vec3_make(kr_srgb_decode(shown.x), kr_srgb_decode(shown.y), kr_srgb_decode(shown.z));
}

#endif
