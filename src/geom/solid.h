// The analytic shapes. Each is a unit shape within -1..1, about the y axis, under an affine map.
#ifndef KR_GEOM_SOLID_H
#define KR_GEOM_SOLID_H

#include "geom/bounds.h"

#include <stdint.h>

typedef enum {
    KR_SPHERE,
    KR_BOX,
    KR_CYLINDER,
    KR_CONE, // its apex is at y = 1
    KR_TORUS,
    KR_SOLID_KINDS
} kr_solid_kind;

typedef struct {
    kr_affine frame; // from the unit shape
    kr_solid_kind kind;
    uint32_t material;
    double tube; // a torus's tube radius; its ring's is 1 - tube
} kr_solid;

// A face is the curved surface, or the flat end of an axis: 2 * axis, plus 1 at the positive end.
enum { KR_CURVED_FACE = 6, KR_MOST_CROSSINGS = 4 };

typedef struct {
    double distance;
    int face;
} kr_crossing;

static inline kr_solid kr_solid_transform(const kr_affine *map, kr_solid solid) {
    solid.frame = kr_affine_compose(*map, solid.frame);
    return solid;
}

kr_bounds kr_solid_bounds(const kr_solid *solid);

// These three work in the unit shape's space.
// Where the whole line enters and leaves, in rising order. Returns an even count.
int kr_solid_cross(const kr_solid *solid, kr_ray line, kr_crossing crossings[KR_MOST_CROSSINGS]);
// Outward; not a unit vector.
kr_vec3 kr_solid_normal(const kr_solid *solid, kr_vec3 point, int face);
void kr_solid_texture_coordinates(const kr_solid *solid, kr_vec3 point, int face, float uv[2]);

#endif
