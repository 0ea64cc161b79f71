// Shapes that move as one, ready for the queries of things that bump into them. All in doubles.
#ifndef KR_GEOM_COLLIDER_H
#define KR_GEOM_COLLIDER_H

#include "base/array.h"
#include "geom/csg.h"

typedef struct {
    kr_solid solid;
    kr_affine inverse;
} kr_collider_solid;

typedef struct {
    kr_vec3 corners[3];
} kr_facet;

// Fill the three lists, which it then owns, and call kr_collider_prepare.
typedef struct {
    KR_ARRAY(kr_collider_solid) solids;
    KR_ARRAY(kr_facet) facets;
    KR_ARRAY(kr_csg) trees;
    kr_bvh bvh; // over the lists, one after another
    kr_bounds bounds;
} kr_collider;

// Passes over one that is flat.
void kr_collider_add_solid(kr_collider *collider, kr_solid solid);
void kr_collider_prepare(kr_collider *collider);
void kr_collider_release(kr_collider *collider);

typedef struct {
    double share;   // of the way
    kr_vec3 normal; // a unit vector, against the way
    kr_vec3 centre; // of the ball then; if it had sunk in a little, where it should have stopped
} kr_hit;

// `ball` maps the unit ball to its shape here, and is NULL for a point.
// Where a ball that goes the length of `way` first touches, if that is before hit->share. It
// passes freely out of a solid. A CSG tree is touched by its centre, and needs the scratch.
bool kr_collider_sweep(const kr_collider *collider, kr_ray way, const kr_mat3 *ball,
                       kr_csg_scratch *scratch, kr_hit *hit);

// Whether a facet passes through the cube from -1 to 1, under the regular map `box`.
bool kr_collider_crosses_box(const kr_collider *collider, const kr_affine *box);

#endif
