// What the kernel's files share. They are built once for each instruction set.
#ifndef KR_TRACE_KERNEL_KERNEL_H
#define KR_TRACE_KERNEL_KERNEL_H

#include "trace/kernel/triples.h"
#include "trace/prepared.h"

enum { NO_ITEM = INT32_MAX };

// Beyond all geometry, which lies within -1..1 in the working space.
#define FARTHEST 4.0F

// Added to a face where a CSG tree shows the leaf's inside.
enum { FLIPPED_FACE = 8 };

// One thread's state while it draws a tile.
typedef struct {
    words seeds;    // for the samples being shaded
    ints rays_left; // likewise
    floats alpha;   // likewise, once they are shaded; 0 unless the settings ask for it
    const kr_trace_frame *frame;
    kr_csg_scratch csg;
    bool ran_out_of_rays;
} tracing;

typedef struct {
    floats distance;
    ints item;      // of the top level, or NO_ITEM
    ints primitive; // a body's triangle (in tree order) or solid, or a CSG tree's leaf
    ints face;      // of a solid
    floats u, v;    // the weights of a triangle's second and third corners
} hits;

typedef struct {
    triples point;
    triples normal;    // for shading; never turned towards the ray
    triples clearance; // the step along the true normal that rounding cannot undo
    floats u, v;       // texture coordinates, if the material has a texture
    ints material;
} surfaces;

#define find_nearest KERNEL(find_nearest)
#define find_transmission KERNEL(find_transmission)
#define describe_surfaces KERNEL(describe_surfaces)
#define light_surfaces KERNEL(light_surfaces)
#define find_veil KERNEL(find_veil)
#define find_smoke_transmission KERNEL(find_smoke_transmission)
#define shade_samples KERNEL(shade_samples)

// search.c
void find_nearest(tracing *state, const rays *packet, mask active, hits *found);
// The share of light that gets through, up to `distance`.
triples find_transmission(tracing *state, const rays *packet, mask active, floats distance);

// surface.c
void describe_surfaces(const kr_trace_frame *frame, const rays *packet, const hits *found,
                       mask active, surfaces *described);

// Where a ray starts that leaves the surface along `direction`.
INLINE triples leave_surface(const surfaces *at, triples direction) {
    floats side = flip_by(splat(1), dot(at->clearance, direction));
    return add_scaled(at->point, at->clearance, side);
}

// lighting.c: the local colour, before the texture. `view` is the arriving rays' direction.
triples light_surfaces(tracing *state, const surfaces *at, const triples *view, mask active,
                       const kr_trace_material *material);

// What sprites do to the colour behind them: they keep a share of it, and add their own.
typedef struct {
    triples added;
    floats kept;
    floats cover; // for alpha
} veil;

// sprites.c. The directions are unit vectors.
veil find_veil(const kr_trace_frame *frame, const rays *packet, mask active, floats distance);
floats find_smoke_transmission(const kr_trace_frame *frame, const rays *packet, mask active,
                               floats distance);

// shade.c: the colours at points of the picture, in pixels from its top left corner.
triples shade_samples(tracing *state, floats x, floats y, mask active);

#endif
