#include "geom/solid.h"

#include "geom/torus.h"

// Stands in for zero in divisors, so that a line along an axis needs no case of its own.
#define TINY 1e-150

kr_bounds kr_solid_bounds(const kr_solid *solid) {
    kr_vec3 reach;
    for (int i = 0; i < 3; i++) {
        kr_vec3 row = kr_mat3_row(&solid->frame.linear, i);
        double round = sqrt(row.x * row.x + row.z * row.z);
        if (solid->kind == KR_SPHERE) {
            reach.at[i] = kr_vec3_length(row);
        } else if (solid->kind == KR_BOX) {
            reach.at[i] = fabs(row.x) + fabs(row.y) + fabs(row.z);
        } else if (solid->kind == KR_TORUS) {
            reach.at[i] = (1 - solid->tube) * round + solid->tube * kr_vec3_length(row);
        } else {
            reach.at[i] = round + fabs(row.y);
        }
    }
    return kr_bounds_around(solid->frame.translation, reach);
}

// The stretch of a line that is inside a convex shape; none if `in` is past `out`.
typedef struct {
    kr_crossing in, out;
} chord;

static chord curved_chord(double in, double out) {
    return (chord){{in, KR_CURVED_FACE}, {out, KR_CURVED_FACE}};
}

static chord clip_to_slab(chord inside, kr_ray line, int axis) {
    double step = line.direction.at[axis];
    int forward = step >= 0;
    double sign = forward ? 1 : -1;
    double speed = kr_max(fabs(step), TINY);
    kr_crossing in = {(-1 - sign * line.origin.at[axis]) / speed, 2 * axis + !forward};
    kr_crossing out = {(1 - sign * line.origin.at[axis]) / speed, 2 * axis + forward};
    return (chord){in.distance > inside.in.distance ? in : inside.in,
                   out.distance < inside.out.distance ? out : inside.out};
}

// Measured from the point of closest approach, which stays exact for distant origins.
static chord cross_ball(kr_ray line) {
    double speed_squared = kr_max(kr_vec3_dot(line.direction, line.direction), TINY);
    double middle = -kr_vec3_dot(line.origin, line.direction) / speed_squared;
    kr_vec3 closest = kr_ray_at(line, middle);
    double room = 1 - kr_vec3_dot(closest, closest);
    double half = room >= 0 ? sqrt(room / speed_squared) : -(double)INFINITY;
    return curved_chord(middle - half, middle + half);
}

// The endless cone that opens downwards from y = 1, where the line meets it within the slab.
static chord cross_cone(kr_ray line) {
    kr_vec3 d = line.direction;
    double shift = -kr_vec3_dot(line.origin, d) / kr_vec3_dot(d, d);
    kr_vec3 o = kr_ray_at(line, shift);
    double radius = (1 - o.y) / 2;
    double widening = -d.y / 2;
    double a = d.x * d.x + d.z * d.z - widening * widening;
    double b = o.x * d.x + o.z * d.z - radius * widening;
    double c = o.x * o.x + o.z * o.z - radius * radius;
    double discriminant = b * b - a * c;
    if (a > 0 && discriminant < 0) {
        return curved_chord(INFINITY, -INFINITY);
    }
    double q = -(b + copysign(sqrt(kr_max(discriminant, TINY)), b));
    double first = shift + q / (a == 0 ? -TINY : a);
    double second = shift + c / q;
    double low = kr_min(first, second);
    double high = kr_max(first, second);
    if (a > 0) {
        return curved_chord(low, high);
    }
    return widening > 0 ? curved_chord(high, INFINITY) : curved_chord(-INFINITY, low);
}

static chord cross_convex(kr_solid_kind kind, kr_ray line) {
    if (kind == KR_SPHERE) {
        return cross_ball(line);
    }
    if (kind == KR_CONE) {
        return clip_to_slab(cross_cone(line), line, 1);
    }
    if (kind == KR_CYLINDER) {
        kr_ray from_above = line;
        from_above.origin.y = from_above.direction.y = 0;
        return clip_to_slab(cross_ball(from_above), line, 1);
    }
    chord inside = curved_chord(-INFINITY, INFINITY);
    for (int axis = 0; axis < 3; axis++) {
        inside = clip_to_slab(inside, line, axis);
    }
    return inside;
}

int kr_solid_cross(const kr_solid *solid, kr_ray line, kr_crossing crossings[KR_MOST_CROSSINGS]) {
    if (solid->kind == KR_TORUS) {
        double distances[KR_MOST_CROSSINGS];
        int count = kr_torus_cross(solid->tube, line, distances);
        for (int i = 0; i < count; i++) {
            crossings[i] = (kr_crossing){distances[i], KR_CURVED_FACE};
        }
        return count;
    }
    chord inside = cross_convex(solid->kind, line);
    crossings[0] = inside.in;
    crossings[1] = inside.out;
    return inside.in.distance <= inside.out.distance ? 2 : 0;
}

kr_vec3 kr_solid_normal(const kr_solid *solid, kr_vec3 point, int face) {
    if (face != KR_CURVED_FACE) {
        kr_vec3 normal = kr_vec3_make(0, 0, 0);
        normal.at[face / 2] = face % 2 ? 1 : -1;
        return normal;
    }
    kr_vec3 outward = kr_vec3_unit(kr_vec3_make(point.x, 0, point.z));
    switch (solid->kind) {
    case KR_CYLINDER:
        return outward;
    case KR_CONE:
        return kr_vec3_make(outward.x, 0.5, outward.z);
    case KR_TORUS:
        return kr_vec3_add_scaled(point, outward, solid->tube - 1);
    default:
        return point;
    }
}

// Seen from outside, a picture is upright and unmirrored; on top, its upper edge is towards -z.
static void map_flat_face(kr_vec3 p, int face, float uv[2]) {
    double right[] = {p.z, -p.z, p.x, p.x, -p.x, p.x};
    double down[] = {-p.y, -p.y, -p.z, p.z, -p.y, -p.y};
    uv[0] = (float)((right[face] + 1) / 2);
    uv[1] = (float)((down[face] + 1) / 2);
}

void kr_solid_texture_coordinates(const kr_solid *solid, kr_vec3 point, int face, float uv[2]) {
    if (face != KR_CURVED_FACE) {
        map_flat_face(point, face, uv);
        return;
    }
    double from_axis = sqrt(point.x * point.x + point.z * point.z);
    double v = (1 - point.y) / 2;
    if (solid->kind == KR_SPHERE) {
        v = atan2(from_axis, point.y) / KR_PI;
    } else if (solid->kind == KR_TORUS) {
        v = 0.5 - atan2(point.y, from_axis - (1 - solid->tube)) / (2 * KR_PI);
    }
    uv[0] = (float)(0.5 + atan2(point.x, point.z) / (2 * KR_PI)); // the picture's middle faces +z
    uv[1] = (float)v;
}
