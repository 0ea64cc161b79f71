#include "display/backdrop.h"

#include "image/picture.h"
#include "model/light_encoding.h"

kr_backdrop kr_backdrop_from_colour(kr_vec3 colour) {
    kr_backdrop backdrop = {0};
    for (int c = 0; c < 3; c++) {
        uint8_t level = kr_level_from_float((float)colour.at[c]);
        backdrop.levels = backdrop.levels << 8 | level;
        backdrop.shown[c] = (float)level / 255;
        backdrop.light[c] = (float)kr_srgb_decode(backdrop.shown[c]);
    }
    return backdrop;
}

kr_vec3 kr_backdrop_unpack(unsigned levels) {
    return kr_vec3_make((levels >> 16 & 0xFF) / 255.0, (levels >> 8 & 0xFF) / 255.0,
                        (levels & 0xFF) / 255.0);
}

void kr_backdrop_remove_all(const kr_backdrop *backdrop, const kr_plane *light, bool has_alpha) {
    const float *end = kr_plane_at(light, 0, light->height);
    for (float *pixel = light->values; pixel < end; pixel += 4) {
        kr_backdrop_remove(backdrop, pixel, has_alpha);
    }
}

void kr_backdrop_restore_all(const kr_backdrop *backdrop, const kr_plane *light) {
    const float *end = kr_plane_at(light, 0, light->height);
    for (float *pixel = light->values; pixel < end; pixel += 4) {
        for (int c = 0; c < 3; c++) {
            pixel[c] = kr_light_clamp(pixel[c] + backdrop->light[c] * (1 - pixel[3]), KR_MAX_LIGHT);
        }
    }
}
