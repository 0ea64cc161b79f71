// Packets against a torus. Its quartic is too ill-conditioned for floats, so it only supplies
// turning points, between which a ray crosses at most once. Distances from the ring decide the
// rest.
#ifndef KR_TRACE_KERNEL_TORUS_H
#define KR_TRACE_KERNEL_TORUS_H

#include "trace/kernel/kernel.h"

enum { TORUS_STRETCHES = 4, TURN_STEPS = 7, MOST_ROOT_STEPS = 30 };

// Just past the torus's bounding sphere.
#define TORUS_REACH 1.001F

typedef struct {
    rays line;                   // from the closest approach to the middle, at unit speed
    floats shift, inverse_speed; // the ray's own distance is (shift + t) * inverse_speed
    float ring, tube;
    floats ends[TORUS_STRETCHES + 1];
    mask inside[TORUS_STRETCHES + 1];
} torus_path;

// Negative inside. `step` is Newton's.
INLINE floats measure_torus(const torus_path *path, floats t, floats *step) {
    triples p = point_at(&path->line, t);
    triples d = path->line.direction;
    floats from_axis = square_root(p.x * p.x + p.z * p.z);
    floats out = from_axis - path->ring;
    floats value = out * out + p.y * p.y - path->tube * path->tube;
    *step = 0.5F * value * from_axis / (out * (p.x * d.x + p.z * d.z) + p.y * d.y * from_axis);
    return value;
}

// The root of t^3 + p t + q above `bend`, or else `bend`. The cubic is convex there, so Newton's
// method closes in from above.
INLINE floats step_to_turn(floats t, floats p, floats q, floats bend) {
    floats next = (2 * t * t * t - q) / maximum(3 * t * t + p, splat(1e-20F));
    return minimum(maximum(next, bend), t);
}

// Cuts what lies between 0 and `limit` into stretches. Returns false if no ray comes near.
INLINE bool divide_torus_path(torus_path *path, const rays *local, float tube, floats limit,
                              mask lanes) {
    path->tube = tube;
    path->ring = 1 - tube;
    path->inverse_speed = inverse_length(local->direction);
    triples d = scale(local->direction, path->inverse_speed);
    path->shift = -dot(local->origin, d);
    triples o = add_scaled(local->origin, d, path->shift);
    path->line = (rays){o, d};
    floats reach = square_root(TORUS_REACH * TORUS_REACH - dot(o, o));
    floats first = maximum(-path->shift, -reach);
    floats last = minimum(limit / path->inverse_speed - path->shift, reach);
    lanes &= first < last;
    if (!any(lanes)) {
        return false;
    }
    float w = 2 * path->ring * path->ring;
    floats p = dot(o, o) + (path->ring * path->ring - tube * tube) - w * (d.x * d.x + d.z * d.z);
    floats q = -w * (o.x * d.x + o.z * d.z);
    floats bend = square_root(maximum(p * (-1.0F / 3), splat(0)));
    floats after = maximum(reach, bend);
    floats before = after; // negated
    for (int i = 0; i < TURN_STEPS; i++) {
        after = step_to_turn(after, p, q, bend);
        before = step_to_turn(before, p, -q, bend);
    }
    floats between = minimum(maximum(before - after, -bend), bend);
    floats ends[] = {first, -before, between, after, last};
    for (int i = 0; i <= TORUS_STRETCHES; i++) {
        floats unused;
        path->ends[i] = minimum(maximum(ends[i], first), last);
        path->inside[i] = lanes & (measure_torus(path, path->ends[i], &unused) < 0);
    }
    return true;
}

// Returns the rays that cross at all, or that enter.
INLINE mask find_torus_crossing(const torus_path *path, bool only_entering, floats *distance) {
    mask found = splat_int(0);
    floats outer = splat(0);
    floats inner = splat(0);
    for (int i = TORUS_STRETCHES; i-- > 0;) {
        mask leaving = path->inside[i];
        mask crossing =
            only_entering ? path->inside[i + 1] & ~leaving : path->inside[i + 1] ^ leaving;
        outer = pick(crossing, pick(leaving, path->ends[i + 1], path->ends[i]), outer);
        inner = pick(crossing, pick(leaving, path->ends[i], path->ends[i + 1]), inner);
        found |= crossing;
    }
    floats t = 0.5F * (outer + inner);
    mask moving = found;
    for (int i = 0; i < MOST_ROOT_STEPS && any(moving); i++) {
        floats step;
        floats value = measure_torus(path, t, &step);
        inner = pick(value < 0, t, inner);
        outer = pick(value < 0, outer, t);
        floats next = t - step;
        next = pick((next - inner) * (next - outer) <= 0, next, 0.5F * (inner + outer));
        moving &= (magnitude(value) > path->tube * 0x1p-22F) & (next != t);
        t = pick(moving, next, t);
    }
    *distance = (path->shift + t) * path->inverse_speed;
    return found;
}

#endif
