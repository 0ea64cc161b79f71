// Packets against single shapes. geom/solid.c is the plain version of the solids.
#ifndef KR_TRACE_KERNEL_SHAPES_H
#define KR_TRACE_KERNEL_SHAPES_H

#include "trace/kernel/kernel.h"

// Stands in for zero in divisors, so that a ray along an axis needs no case of its own.
#define TINY 1e-30F

// The stretch of each line that is inside a convex shape; none if `in` is past `out`.
typedef struct {
    floats in, out;
    ints in_face, out_face;
} chords;

INLINE chords curved_chords(floats in, floats out) {
    return (chords){in, out, splat_int(KR_CURVED_FACE), splat_int(KR_CURVED_FACE)};
}

INLINE chords clip_to_slab(chords inside, floats origin, floats step, int axis) {
    floats inverse_direction = 1 / maximum(magnitude(step), splat(TINY));
    floats ahead = flip_by(origin, step);
    floats in = (-1 - ahead) * inverse_direction;
    floats out = (1 - ahead) * inverse_direction;
    ints backward = (ints)step >> 31; // -1 or 0
    return (chords){maximum(in, inside.in), minimum(out, inside.out),
                    pick_int(in > inside.in, 2 * axis - backward, inside.in_face),
                    pick_int(out < inside.out, 2 * axis + 1 + backward, inside.out_face)};
}

INLINE chords cross_ball(const rays *line) {
    floats inverse_square = 1 / maximum(dot(line->direction, line->direction), splat(TINY));
    floats middle = -dot(line->origin, line->direction) * inverse_square;
    triples closest = point_at(line, middle);
    floats room = 1 - dot(closest, closest);
    floats half = pick(room >= 0, square_root(room * inverse_square), splat(-INFINITY));
    return curved_chords(middle - half, middle + half);
}

INLINE chords cross_cone(const rays *line) {
    triples d = line->direction;
    floats shift = -dot(line->origin, d) / dot(d, d);
    triples o = point_at(line, shift);
    floats radius = (1 - o.y) * 0.5F;
    floats widening = d.y * -0.5F;
    floats a = d.x * d.x + d.z * d.z - widening * widening;
    floats b = o.x * d.x + o.z * d.z - radius * widening;
    floats c = o.x * o.x + o.z * o.z - radius * radius;
    floats discriminant = b * b - a * c;
    floats q = -(b + flip_by(square_root(maximum(discriminant, splat(TINY))), b));
    floats first = shift + q / pick(a == 0, splat(-TINY), a);
    floats second = shift + c / q;
    floats low = minimum(first, second);
    floats high = maximum(first, second);
    mask steep = a <= 0; // such a line stays inside at one end
    mask downward = widening > 0;
    floats in = pick(steep, pick(downward, high, splat(-INFINITY)), low);
    floats out = pick(steep, pick(downward, splat(INFINITY), low), high);
    return curved_chords(pick(steep | (discriminant >= 0), in, splat(INFINITY)), out);
}

// `line` is in the unit shape's space.
INLINE chords cross_convex(unsigned kind, const rays *line) {
    triples o = line->origin;
    triples d = line->direction;
    if (kind == KR_SPHERE) {
        return cross_ball(line);
    }
    if (kind == KR_CYLINDER) {
        rays from_above = {{o.x, splat(0), o.z}, {d.x, splat(0), d.z}};
        return clip_to_slab(cross_ball(&from_above), o.y, d.y, 1);
    }
    if (kind == KR_CONE) {
        return clip_to_slab(cross_cone(line), o.y, d.y, 1);
    }
    chords inside = clip_to_slab(curved_chords(splat(-INFINITY), splat(INFINITY)), o.x, d.x, 0);
    return clip_to_slab(clip_to_slab(inside, o.y, d.y, 1), o.z, d.z, 2);
}

// A ray, with two directions across it. Seen along the ray, triangles are flat figures.
typedef struct {
    triples origin, right, up;
} ray_frames;

INLINE void make_ray_frames(ray_frames *view, const rays *packet) {
    triples ahead = scale(packet->direction, 1 / largest_of(magnitudes(packet->direction)));
    view->origin = packet->origin;
    view->right = perpendicular(ahead);
    view->up = cross(ahead, view->right);
}

// The side of each edge that a ray passes; edge k lies opposite corner k. Two triangles compute
// exactly opposite values for an edge that they share, so no ray slips between them.
// Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection" (2013).
typedef struct {
    floats sides[3];
    mask inside;
} triangle_test;

// The lanes may hold different rays, or different triangles.
INLINE triangle_test test_triangles(const triples corners[3], const ray_frames *view) {
    floats x[3];
    floats y[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        triples offset = subtract(corners[k], view->origin);
        x[k] = dot(offset, view->right);
        y[k] = dot(offset, view->up);
    }
    triples sides = {x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0],
                     x[0] * y[1] - y[0] * x[1]};
    return (triangle_test){{sides.x, sides.y, sides.z},
                           (smallest_of(sides) >= 0) ^ (largest_of(sides) <= 0)};
}

// Rays exactly on an edge meet both its triangles. This keeps them in just one, so that a pane
// of glass tints them once.
INLINE mask claim_shared_edges(const triples corners[3], const triangle_test *test) {
    mask positive = test->sides[0] + test->sides[1] + test->sides[2] > 0;
    mask claimed = splat_int(-1);
    for (int k = 0; k < 3; k++) {
        triples e = subtract(corners[(k + 2) % 3], corners[(k + 1) % 3]);
        mask rising = pick(e.x != 0, e.x, pick(e.y != 0, e.y, e.z)) > 0;
        claimed &= (test->sides[k] != 0) | (rising ^ positive);
    }
    return claimed;
}

#endif
