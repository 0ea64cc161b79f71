// A lamp. Colours are red, green and blue, nominally 0..1.
#ifndef KR_MODEL_LIGHT_H
#define KR_MODEL_LIGHT_H

#include "math/affine.h"

typedef enum { KR_LIGHT_DIRECTIONAL, KR_LIGHT_POINT, KR_LIGHT_SPOT } kr_light_kind;

typedef struct {
    kr_light_kind kind;
    kr_vec3 ambient, diffuse, specular;
    kr_vec3 position;
    kr_vec3 direction;   // the way the light travels; a unit vector
    kr_vec3 attenuation; // constant, linear and quadratic in the distance
    double cutoff;       // a spot's half angle, 0..pi/2
    double dropoff;      // a spot's exponent
    double radius;       // above 0 for soft shadows
} kr_light;

// The light as seen from a working space (kr_bounds_working_space).
kr_light kr_light_in_space(kr_light light, const kr_affine *space);

#endif
