#include "geom/torus.h"

enum { DEGREE = 4, MOST_STEPS = 60 };

// Just past the torus's bounding sphere.
#define REACH 1.001

typedef struct {
    double coefficients[DEGREE + 1]; // highest power first
    int degree;
} polynomial;

static double evaluate(const polynomial *p, double x, double *slope) {
    double value = p->coefficients[0];
    *slope = 0;
    for (int i = 1; i <= p->degree; i++) {
        *slope = *slope * x + value;
        value = value * x + p->coefficients[i];
    }
    return value;
}

// Newton's method, kept between two points at which the signs differ.
static double refine_root(const polynomial *p, double negative, double positive) {
    double x = (negative + positive) / 2;
    for (int step = 0; step < MOST_STEPS; step++) {
        double slope = 0;
        double value = evaluate(p, x, &slope);
        *(value < 0 ? &negative : &positive) = x;
        double next = x - value / slope;
        if (fabs(next - x) < 1e-12) {
            return next;
        }
        x = (next - negative) * (next - positive) < 0 ? next : (negative + positive) / 2;
    }
    return x;
}

// Finds the sign changes in -limit..limit, given all the turning points. Unlike the closed form,
// this loses no root at grazing angles.
static int find_roots(const polynomial *p, const double *turns, int turn_count, double limit,
                      double *roots) {
    int count = 0;
    double slope = 0;
    double from = -limit;
    bool from_negative = evaluate(p, from, &slope) < 0;
    for (int i = 0; i <= turn_count; i++) {
        double to = i < turn_count ? kr_clamp(turns[i], -limit, limit) : limit;
        bool to_negative = evaluate(p, to, &slope) < 0;
        if (from_negative != to_negative) {
            roots[count++] = from_negative ? refine_root(p, from, to) : refine_root(p, to, from);
        }
        from = to;
        from_negative = to_negative;
    }
    return count;
}

int kr_torus_cross(double tube, kr_ray line, double distances[4]) {
    // From the closest approach and at unit speed, the quartic has no cubic term.
    double speed = kr_vec3_length(line.direction);
    kr_vec3 d = kr_vec3_scale(line.direction, 1 / speed);
    double shift = -kr_vec3_dot(line.origin, d);
    kr_vec3 o = kr_vec3_add_scaled(line.origin, d, shift);
    double room = REACH * REACH - kr_vec3_dot(o, o);
    if (!(room > 0) || fabs(o.y) - fabs(d.y) * sqrt(room) > tube) {
        return 0;
    }
    double limit = sqrt(room);
    double ring = 1 - tube;
    double k = kr_vec3_dot(o, o) + ring * ring - tube * tube;
    double w = 4 * ring * ring;
    double p = 2 * k - w * (d.x * d.x + d.z * d.z);
    double q = -2 * w * (o.x * d.x + o.z * d.z);
    polynomial surface = {{1, 0, p, q, k * k - w * (o.x * o.x + o.z * o.z)}, DEGREE};
    polynomial slope = {{4, 0, 2 * p, q}, DEGREE - 1};

    double bend = sqrt(kr_max(0, -p / 6));
    double turns[DEGREE];
    int turn_count = find_roots(&slope, (double[]){-bend, bend}, 2, limit, turns);
    double roots[DEGREE];
    int root_count = find_roots(&surface, turns, turn_count, limit, roots);
    // A tube wider than the ring overlaps itself. The sheet inside the overlap is no surface.
    if (root_count == 4 && roots[1] * roots[1] + k < 0) {
        roots[1] = roots[3];
        root_count = 2;
    }
    for (int i = 0; i < root_count; i++) {
        distances[i] = (shift + roots[i]) / speed;
    }
    return root_count - root_count % 2;
}
