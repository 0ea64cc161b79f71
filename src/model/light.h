// A lamp. Colours are red, green and blue, nominally 0..1.
#ifndef KR_MODEL_LIGHT_H
#define KR_MODEL_LIGHT_H

#include "math/affine.h"

typedef enum {
    KR_LIGHT_DIRECTIONAL,
    KR_LIGHT_POINT,
    KR_LIGHT_SPOT,
    KR_LIGHT_RECTANGLE
} kr_light_kind;

typedef struct {
    kr_light_kind kind;
    kr_vec3 ambient, diffuse, specular;
    kr_vec3 position;
    kr_vec3 direction;   // the way the light travels; a unit vector
    kr_vec3 attenuation; // constant, linear and quadratic in the distance
    double cutoff;       // a spot's half angle, 0..pi/2
    double dropoff;      // a spot's exponent
    double radius;       // above 0 for soft shadows
    // A rectangle lies about `position` and shines along `direction`, from one face. From afar it
    // is a point light, dimmed by the cosine of the angle from `direction`.
    double width, height;
    // A model's own light also says how strong it is in linear light, for `path`.
    bool is_physical;
    kr_vec3 intensity;   // as in glTF: lux if it is directional, and else candela
    double inner_cutoff; // the half angle at which such a spot starts to fade
} kr_light;

// From a rectangle's middle to its edges. Its width is level, or along x if it shines up or down.
void kr_light_half_edges(const kr_light *light, kr_vec3 half_edges[2]);

// For a rectangle, the round spot light that comes nearest to it. Other lights are unchanged.
kr_light kr_light_made_round(kr_light light);

// The light as seen from a working space (kr_bounds_working_space).
kr_light kr_light_in_space(kr_light light, const kr_affine *space);

#endif
