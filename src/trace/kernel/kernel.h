// What every integrator shares: finding what rays meet, and describing it. The kernel's files are
// built once for each instruction set. Arrays that are passed about hold a bundle's PACKETS.
#ifndef KR_TRACE_KERNEL_KERNEL_H
#define KR_TRACE_KERNEL_KERNEL_H

#include "trace/attributes.h"
#include "trace/kernel/bundle.h"

enum { NO_ITEM = INT32_MAX };

// Beyond all geometry, which lies within -1..1 in the working space.
#define FARTHEST 4.0F

// Added to a face where a CSG tree shows the leaf's inside.
enum { FLIPPED_FACE = 8 };

// What one thread needs to trace rays.
typedef struct {
    const kr_trace_moment *moment;
    kr_csg_scratch csg;
    bool sees_backs; // even those that a cover hides
} trace_state;

typedef struct {
    ints item;      // of the top level, or NO_ITEM
    ints primitive; // a body's triangle (in tree order) or solid, or a CSG tree's leaf
    ints face;      // of a solid
    floats u, v;    // the weights of a triangle's second and third corners
} hits;

// Surface interactions: where a packet's rays meet surfaces.
typedef struct {
    triples point;
    triples normal;    // for shading; never turned towards the ray
    triples clearance; // the step along the true normal that rounding cannot undo
    ints material;
} interactions;

typedef struct {
    interactions at[PACKETS];
    ray_set set;
    bool may_be_smooth; // false if every shading normal is along the true one
} interaction_batch;

// Rays from surfaces towards a light's middle.
typedef struct {
    rays packets[PACKETS];
    floats distances[PACKETS];
    ray_set set;
} shadow_batch;

// What smoke and sparks do to the light along rays.
typedef struct {
    triples smoke, sparks; // the colours that they add, unclamped
    floats kept;           // the share of what is behind that gets through
} veils;

#define find_nearest KERNEL(find_nearest)
#define find_transmission KERNEL(find_transmission)
#define find_openness KERNEL(find_openness)
#define describe_surfaces KERNEL(describe_surfaces)
#define step_through_facets KERNEL(step_through_facets)
#define gather_sprites KERNEL(gather_sprites)
#define dim_by_smoke KERNEL(dim_by_smoke)

// search.c. Returns the rays that meet something; the others' distance is FARTHEST.
ray_set find_nearest(trace_state *state, const rays *packets, ray_set set, floats *distances,
                     hits *found);
// The share of light that gets through, up to the distances, which are at most FARTHEST.
void find_transmission(trace_state *state, const rays *packets, ray_set set,
                       const floats *distances, triples *shares);
// Likewise, but what a surface hides fades to nothing at the moment's distance of occlusion.
void find_openness(trace_state *state, const rays *packets, ray_set set, triples *shares);

// surface.c: fills in the batch's interactions, for the rays in its set.
void describe_surfaces(const kr_trace_moment *moment, const rays *packets, const floats *distances,
                       const hits *found, interaction_batch *shaded);
// Near the edge of its shadow, a smooth mesh has facets whose shading normals face the light though
// they themselves do not. Their shadow rays are `buried` in the mesh, which would leave a black
// notch. This moves those on to where they come out. `from` gets each ray's starting surface.
void step_through_facets(trace_state *state, const hits *starts, const interaction_batch *met,
                         ray_set buried, shadow_batch *path, interactions *from);

// sprites.c. Directions are unit vectors.
void gather_sprites(const kr_trace_moment *moment, const rays *packets, ray_set set,
                    const floats *distances, veils *found);
void dim_by_smoke(const kr_trace_moment *moment, const shadow_batch *path, triples *shares);

// Where a ray starts that leaves the surface along `direction`.
INLINE triples leave_surface(const interactions *at, triples direction) {
    floats side = flip_by(splat(1), dot(at->clearance, direction));
    return add_scaled(at->point, at->clearance, side);
}

// A lamp set into a ceiling is not hidden by it.
INLINE floats shadow_limit(floats distance) {
    return minimum(distance * (1 - 0x1p-13F), splat(FARTHEST));
}

// A unit vector. The clearance may be so short that its square underflows.
INLINE triples true_normal_of(const interactions *at) {
    return unit(scale(at->clearance, 1 / largest_of(magnitudes(at->clearance))));
}

// The area of surface that a ray stands for: its middle, and its two sides.
typedef struct {
    triples point, spans[2];
} spots;

// A round beam covers an ellipse, drawn out the way that it travels. `width` is the beam's.
INLINE spots find_spots(triples view, floats width, const interactions *at) {
    const float longest_smear = 64; // in widths, where the beam grazes the surface
    triples normal = true_normal_of(at);
    triples side = cross(normal, view);
    side = unit(pick3(dot(side, side) > 1e-6F, side, perpendicular(normal)));
    floats length = width / maximum(magnitude(dot(normal, view)), splat(1 / longest_smear));
    return (spots){at->point, {scale(cross(side, normal), length), scale(side, width)}};
}

INLINE kr_trace_hit get_hit(const hits *found, const spots *s, unsigned lane) {
    return (kr_trace_hit){(uint32_t)found->item[lane],
                          (uint32_t)found->primitive[lane],
                          found->face[lane] % FLIPPED_FACE,
                          found->u[lane],
                          found->v[lane],
                          get_lane(&s->point, lane),
                          {get_lane(&s->spans[0], lane), get_lane(&s->spans[1], lane)}};
}

#endif
