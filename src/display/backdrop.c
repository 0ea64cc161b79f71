#include "display/backdrop.h"

#include "display/srgb.h"
#include "image/picture.h"

kr_backdrop kr_backdrop_from_colour(kr_vec3 colour) {
    kr_backdrop backdrop;
    for (int c = 0; c < 3; c++) {
        backdrop.shown[c] = (float)kr_level_from_float((float)colour.at[c]) / 255;
        backdrop.light[c] = kr_srgb_to_light(backdrop.shown[c]);
    }
    return backdrop;
}

kr_vec3 kr_backdrop_unpack(unsigned levels) {
    return kr_vec3_make((levels >> 16 & 0xFF) / 255.0, (levels >> 8 & 0xFF) / 255.0,
                        (levels & 0xFF) / 255.0);
}
