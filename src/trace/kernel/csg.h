// Packets against a small CSG tree. A leaf's crossing is the tree's if the table of which leaves
// hold a point changes there. Floats cannot order crossings that nearly coincide, so rays that have
// such are left to geom.
#ifndef KR_TRACE_KERNEL_CSG_H
#define KR_TRACE_KERNEL_CSG_H

#include "trace/kernel/shapes.h"

// Crossings are too close within these shares of the tree's size, and of their coordinates.
#define CLOSE_IN_TREE 0x1p-11F
#define CLOSE_IN_SPACE 0x1p-16F

typedef struct {
    chords leaves[KR_TRACE_SMALL_CSG]; // both ends are infinite where a leaf is missed
    floats tolerance;
} csg_chords;

INLINE void cross_csg_leaves(const kr_trace_small_csg *csg, const rays *packet, csg_chords *all) {
    floats farthest = splat(0);
    for (size_t i = 0; i < csg->leaf_count; i++) {
        rays local = map_rays(csg->leaves[i].inverse, packet);
        chords own = cross_convex(csg->leaves[i].kind, &local);
        mask met = own.in <= own.out;
        farthest = maximum(keep(met, own.out), farthest);
        all->leaves[i] = (chords){pick(met, own.in, splat(INFINITY)),
                                  pick(met, own.out, splat(INFINITY)), own.in_face, own.out_face};
    }
    all->tolerance = CLOSE_IN_TREE * csg->size +
                     CLOSE_IN_SPACE * (largest_of(magnitudes(packet->origin)) + farthest);
}

// Returns the rays with two leaves' crossings too close together.
INLINE mask find_close_crossings(const csg_chords *all, size_t count) {
    floats gap = splat(INFINITY);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < i; k++) {
            const chords *a = &all->leaves[i];
            const chords *b = &all->leaves[k];
            gap = minimum(minimum(magnitude(a->in - b->in), magnitude(a->in - b->out)), gap);
            gap = minimum(minimum(magnitude(a->out - b->in), magnitude(a->out - b->out)), gap);
        }
    }
    return gap < all->tolerance;
}

INLINE mask look_up_inside(const kr_trace_small_csg *csg, ints holding) {
    words row = (words)splat_int((int32_t)csg->inside[0]);
    for (int i = 1; i << 5 < 1 << csg->leaf_count; i++) {
        row = (words)pick_int(holding >> 5 == i, splat_int((int32_t)csg->inside[i]), (ints)row);
    }
    return (row >> (words)(holding & 31) & 1) != 0;
}

// Returns the rays for which a crossing of `leaf` is the tree's. `alike` is set where the leaf's
// inside is the tree's inside.
INLINE mask crosses_whole(const kr_trace_small_csg *csg, const csg_chords *all, size_t leaf,
                          floats distance, mask *alike) {
    ints holding = splat_int(0);
    for (size_t k = 0; k < csg->leaf_count; k++) {
        holding |=
            (all->leaves[k].in < distance) & (distance < all->leaves[k].out) & splat_int(1 << k);
    }
    *alike = look_up_inside(csg, holding | splat_int(1 << leaf));
    return *alike ^ look_up_inside(csg, holding & ~splat_int(1 << leaf));
}

#endif
