#include "model/light.h"

kr_light kr_light_in_space(kr_light light, const kr_affine *space) {
    double unit = space->linear.at[0][0];
    light.position = kr_vec3_scale(kr_vec3_subtract(light.position, space->translation), 1 / unit);
    light.radius /= unit;
    light.width /= unit;
    light.height /= unit;
    light.attenuation.y *= unit;
    light.attenuation.z *= unit * unit;
    return light;
}

void kr_light_half_edges(const kr_light *light, kr_vec3 half_edges[2]) {
    kr_vec3 up = kr_vec3_upright(light->direction);
    half_edges[0] = kr_vec3_scale(kr_vec3_cross(light->direction, up), light->width / 2);
    half_edges[1] = kr_vec3_scale(up, light->height / 2);
}

kr_light kr_light_made_round(kr_light light) {
    if (light.kind == KR_LIGHT_RECTANGLE) {
        light.kind = KR_LIGHT_SPOT;
        light.cutoff = KR_PI / 2;
        light.dropoff = 1;
        light.radius = sqrt(light.width * light.height / KR_PI); // of the same area
    }
    return light;
}
