#include "scene/studio.h"

static kr_light sun(kr_vec3 from, kr_vec3 colour, double brightness) {
    return (kr_light){.kind = KR_LIGHT_DIRECTIONAL,
                      .diffuse = kr_vec3_scale(colour, brightness),
                      .specular = kr_vec3_scale(colour, 2 * brightness),
                      .direction = kr_vec3_scale(kr_vec3_unit(from), -1),
                      .attenuation = kr_vec3_make(1, 0, 0)};
}

kr_studio kr_studio_make(double brightness) {
    return (kr_studio){
        {sun(kr_vec3_make(-2, 4, 3.5), kr_vec3_make(0.76, 0.72, 0.65), brightness),
         sun(kr_vec3_make(4, 1, 2), kr_vec3_make(0.26, 0.29, 0.35), brightness),
         sun(kr_vec3_make(0.5, 1.2, -4), kr_vec3_make(0.22, 0.22, 0.24), brightness)},
        kr_vec3_scale(kr_vec3_make(0.26, 0.27, 0.3), brightness),
        kr_vec3_make(0.17, 0.19, 0.24)};
}

void kr_studio_surround(kr_setting *setting) {
    kr_studio studio = kr_studio_make(1);
    setting->ambient = studio.ambient;
    if (kr_vec3_largest(setting->background) == 0) {
        setting->background = studio.background;
    }
}

void kr_studio_light(kr_setting *setting) {
    kr_studio studio = kr_studio_make(1);
    for (size_t i = 0; i < KR_COUNT(studio.lights); i++) {
        KR_PUSH(setting->lights, studio.lights[i]);
    }
    setting->is_studio = true;
    kr_studio_surround(setting);
}
