#include "model/light.h"

kr_light kr_light_in_space(kr_light light, const kr_affine *space) {
    double unit = space->linear.at[0][0];
    light.position = kr_vec3_scale(kr_vec3_subtract(light.position, space->translation), 1 / unit);
    light.radius /= unit;
    light.attenuation.y *= unit;
    light.attenuation.z *= unit * unit;
    return light;
}
