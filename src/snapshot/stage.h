// Cameras, lights and materials. Colours are vectors of red, green and blue, nominally 0..1.
#ifndef KR_SNAPSHOT_STAGE_H
#define KR_SNAPSHOT_STAGE_H

#include "geom/bounds.h"

#include <stdint.h>

enum { KR_NO_TEXTURE = -1 };

typedef struct {
    kr_vec3 emissive, ambient, diffuse;
    kr_vec3 specular;    // weighs both the highlight and the mirror ray
    kr_vec3 transparent; // weighs the refracted ray, and light that passes through
    double shininess;
    double refraction; // the index of refraction, above 0
    int32_t texture;
} kr_material;

static inline bool kr_material_is_glass(const kr_material *material) {
    kr_vec3 t = material->transparent;
    return t.x > 0 || t.y > 0 || t.z > 0;
}

// What the material shows with no light but the scene's ambient.
static inline kr_vec3 kr_material_glow(const kr_material *material, kr_vec3 ambient) {
    kr_vec3 own = material->ambient;
    return kr_vec3_add(material->emissive,
                       kr_vec3_make(own.x * ambient.x, own.y * ambient.y, own.z * ambient.z));
}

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

typedef struct {
    kr_vec3 position;
    kr_vec3 forward, up, right; // orthonormal
    double field_of_view;       // vertical, in radians, below pi
    double size;                // above 0: the height of an orthographic view
    double aperture;            // the lens's diameter; 0 for a pinhole
    double focus;               // the distance along `forward` that is sharp
} kr_camera;

// `forward` must not be zero. An `up` along it is replaced.
kr_camera kr_camera_make(kr_vec3 position, kr_vec3 forward, kr_vec3 up, double field_of_view);

enum { KR_VIEW_SIDES = 4 };

// A point on each side of the view, and its inward normal. `aspect` is width over height.
void kr_camera_sides(const kr_camera *camera, double aspect, kr_ray sides[KR_VIEW_SIDES]);

// Half the view's height: a slope in perspective, and else a length.
static inline double kr_camera_half_height(const kr_camera *camera) {
    return camera->size > 0 ? camera->size / 2 : tan(camera->field_of_view / 2);
}

// False only if no part of the box can be in view.
bool kr_camera_may_see(const kr_camera *camera, double aspect, kr_bounds bounds);

#endif
