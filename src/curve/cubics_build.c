// From keys to cubic pieces. Eases, holds and jumps cut the keys into runs, and the curve's type
// joins the keys of each run.
#include "curve/cubics.h"

// Each sweep at least halves the error of a C2 curve's slopes.
enum { C2_SWEEPS = 56 };

typedef struct {
    const kr_point *points;
    long count;
    double period; // 0 if the run has ends
} run;

static long count_segments(const run *r) {
    return r->period > 0 ? r->count : r->count - 1;
}

// Beyond its ends, a run goes round again, or is reflected through its end point.
static kr_point point_at(const run *r, long index) {
    long last = r->count - 1;
    if (r->period > 0) {
        long within = (index % r->count + r->count) % r->count;
        long laps = (index - within) / r->count;
        return (kr_point){r->points[within].time + (double)laps * r->period,
                          r->points[within].value};
    }
    if (index < 0 || index > last) {
        long end = index < 0 ? 0 : last;
        return kr_point_blend(point_at(r, 2 * end - index), r->points[end], 2);
    }
    return r->points[index];
}

static void add_move(kr_cubics *out, kr_point from, kr_point to, kr_ease ease) {
    if (ease.kind == KR_EASE_STEP) {
        kr_point waited = {to.time, from.value};
        add_move(out, from, waited, KR_EASE_LINEAR);
        add_move(out, waited, to, KR_EASE_LINEAR);
        return;
    }
    kr_cubic piece = {{from, from, to, to}};
    for (int i = 0; i < 2; i++) {
        piece.controls[i + 1] = (kr_point){kr_point_blend(from, to, ease.handles[i][0]).time,
                                           kr_point_blend(from, to, ease.handles[i][1]).value};
    }
    KR_PUSH(out->pieces, piece);
}

static void join_straight(kr_cubics *out, const run *r, long first, kr_spline type) {
    const kr_ease step = {.kind = KR_EASE_STEP};
    for (long i = first; i < count_segments(r); i++) {
        kr_point from = point_at(r, i);
        kr_point to = point_at(r, i + 1);
        if (type == KR_SPLINE_NEAREST) {
            kr_point halfway = {(from.time + to.time) / 2, to.value};
            add_move(out, from, halfway, step);
            from = halfway;
        }
        add_move(out, from, to, type == KR_SPLINE_STEP ? step : KR_EASE_LINEAR);
    }
}

static void join_bezier(kr_cubics *out, const run *r) {
    long i = 0;
    for (; i + 3 <= count_segments(r); i += 3) {
        KR_PUSH(out->pieces, (kr_cubic){{point_at(r, i), point_at(r, i + 1), point_at(r, i + 2),
                                         point_at(r, i + 3)}});
    }
    join_straight(out, r, i, KR_SPLINE_LINEAR);
}

static kr_point bspline_knot(const run *r, long i) {
    return kr_point_blend(point_at(r, i),
                          kr_point_blend(point_at(r, i - 1), point_at(r, i + 1), 0.5), 1.0 / 3);
}

static void join_bspline(kr_cubics *out, const run *r) {
    for (long i = 0; i < count_segments(r); i++) {
        kr_point from = point_at(r, i);
        kr_point to = point_at(r, i + 1);
        KR_PUSH(out->pieces,
                (kr_cubic){{bspline_knot(r, i), kr_point_blend(from, to, 1.0 / 3),
                            kr_point_blend(from, to, 2.0 / 3), bspline_knot(r, i + 1)}});
    }
}

static double length_after(const run *r, long i) {
    return point_at(r, i + 1).time - point_at(r, i).time;
}

static kr_vec3 chord_after(const run *r, long i) {
    return kr_vec3_scale(kr_vec3_subtract(point_at(r, i + 1).value, point_at(r, i).value),
                         1 / length_after(r, i));
}

// The mean of two values on either side of point i. The one on the shorter segment counts for more.
static kr_vec3 weigh_sides(const run *r, long i, kr_vec3 before, kr_vec3 after) {
    double share = length_after(r, i - 1) / (length_after(r, i - 1) + length_after(r, i));
    return kr_vec3_add_scaled(kr_vec3_scale(before, 1 - share), after, share);
}

static kr_vec3 local_slope(const run *r, long i, const kr_curve_style *style) {
    kr_vec3 before = chord_after(r, i - 1);
    kr_vec3 after = chord_after(r, i);
    kr_vec3 slope = weigh_sides(r, i, before, after); // of the parabola through three points
    for (int axis = 0; style->type == KR_SPLINE_MONOTONE && axis < 3; axis++) {
        slope.at[axis] = kr_monotone_slope(length_after(r, i - 1), before.at[axis],
                                           length_after(r, i), after.at[axis]);
    }
    return kr_vec3_scale(slope, style->type == KR_SPLINE_CATMULL_ROM ? 1 - style->tension : 1);
}

// Matches the second derivatives at every point, by Gauss-Seidel. At an end it becomes zero.
static void make_c2(const run *r, kr_vec3 *slopes) {
    kr_vec3 *parabolas = KR_NEW(kr_vec3, (size_t)r->count);
    for (long i = 0; i < r->count; i++) {
        parabolas[i] = slopes[i];
    }
    for (int sweep = 0; sweep < C2_SWEEPS; sweep++) {
        for (long i = 0; i < r->count; i++) {
            long wrapped = r->period > 0 ? r->count - 1 : 1;
            long before = i > 0 ? i - 1 : wrapped;
            long after = i + 1 < r->count ? i + 1 : r->count - 1 - wrapped;
            slopes[i] = kr_vec3_add_scaled(kr_vec3_scale(parabolas[i], 1.5),
                                           weigh_sides(r, i, slopes[before], slopes[after]), -0.5);
        }
    }
    free(parabolas);
}

static void join_by_slopes(kr_cubics *out, const run *r, const kr_curve_style *style) {
    kr_vec3 *slopes = KR_NEW(kr_vec3, (size_t)r->count);
    for (long i = 0; i < r->count; i++) {
        slopes[i] = local_slope(r, i, style);
    }
    if (style->type == KR_SPLINE_C2) {
        make_c2(r, slopes);
    }
    for (long i = 0; i < count_segments(r); i++) {
        kr_point from = point_at(r, i);
        kr_point to = point_at(r, i + 1);
        double third = length_after(r, i) / 3;
        kr_point leaving = {from.time + third, kr_vec3_add_scaled(from.value, slopes[i], third)};
        kr_point arriving = {
            to.time - third,
            kr_vec3_add_scaled(to.value, slopes[i + 1 < r->count ? i + 1 : 0], -third)};
        KR_PUSH(out->pieces, (kr_cubic){{from, leaving, arriving, to}});
    }
    free(slopes);
}

// Point `index` of the run with a midpoint put into every segment.
static kr_point split_point_at(const run *r, long index) {
    long odd = index % 2 != 0;
    return kr_point_blend(point_at(r, (index - odd) / 2), point_at(r, (index + odd) / 2), 0.5);
}

// One round of splitting and averaging, as in J. Lane and R. Riesenfeld, "A Theoretical Development
// for the Computer Generation and Display of Piecewise Polynomial Surfaces", 1980. The caller frees
// the points.
static kr_point *subdivide(const run *r, const kr_curve_style *style, long count) {
    kr_point *points = KR_NEW(kr_point, (size_t)count);
    for (long i = 0; i < count; i++) {
        bool is_end = r->period <= 0 && (i == 0 || i == count - 1);
        if (is_end || (style->keeps_points && i % 2 == 0)) {
            points[i] = split_point_at(r, i);
            continue;
        }
        for (long k = 0; k < (long)style->mask_length; k++) {
            kr_point p = split_point_at(r, i + k - ((long)style->mask_length - 1) / 2);
            points[i].time += style->mask[k] * p.time;
            points[i].value = kr_vec3_add_scaled(points[i].value, p.value, style->mask[k]);
        }
    }
    return points;
}

static void join_by_subdivision(kr_cubics *out, run r, const kr_curve_style *style) {
    kr_point *points = NULL;
    for (int round = 0; round < KR_SUBDIVISIONS; round++) {
        long count = r.count + count_segments(&r);
        kr_point *finer = subdivide(&r, style, count);
        free(points);
        points = finer;
        r = (run){points, count, r.period};
    }
    // A mask with negative weights can make the curve double back. Time is then held level.
    double end = point_at(&r, count_segments(&r)).time;
    for (long i = 1; i < r.count; i++) {
        points[i].time = kr_clamp(points[i].time, points[i - 1].time, end);
    }
    join_straight(out, &r, 0, KR_SPLINE_LINEAR);
    free(points);
}

static void join_run(kr_cubics *out, run r, const kr_curve_style *style) {
    if (count_segments(&r) == 0) {
        return;
    }
    switch (style->type) {
    case KR_SPLINE_BEZIER:
        join_bezier(out, &r);
        break;
    case KR_SPLINE_BSPLINE:
        join_bspline(out, &r);
        break;
    case KR_SPLINE_SUBDIVISION:
        join_by_subdivision(out, r, style);
        break;
    case KR_SPLINE_CATMULL_ROM:
    case KR_SPLINE_MONOTONE:
    case KR_SPLINE_C2:
        join_by_slopes(out, &r, style);
        break;
    default:
        join_straight(out, &r, 0, style->type);
    }
}

// Two keys at one time are a jump, except that a Bézier handle may stand straight up.
static bool cuts_run(const run *all, long to, kr_ease ease, const kr_curve_style *style) {
    return ease.kind != KR_EASE_NONE ||
           (style->type != KR_SPLINE_BEZIER && length_after(all, to - 1) < 1e-9);
}

static void join_runs(kr_cubics *out, const run *all, const kr_ease *eases, long first,
                      const kr_curve_style *style) {
    KR_ARRAY(kr_point) points = {0};
    KR_PUSH(points, point_at(all, first));
    for (long to = first + 1; to <= first + count_segments(all); to++) {
        kr_ease ease = eases[to < all->count ? to : to - all->count];
        if (cuts_run(all, to, ease, style)) {
            join_run(out, (run){points.items, (long)points.count, 0}, style);
            add_move(out, point_at(all, to - 1), point_at(all, to),
                     ease.kind == KR_EASE_NONE ? KR_EASE_LINEAR : ease);
            points.count = 0;
        }
        KR_PUSH(points, point_at(all, to));
    }
    join_run(out, (run){points.items, (long)points.count, 0}, style);
    free(points.items);
}

kr_cubics kr_cubics_build(const kr_key *keys, size_t count, const kr_curve_style *style) {
    kr_point *points = KR_NEW(kr_point, count);
    kr_ease *eases = KR_NEW(kr_ease, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = keys[i].at;
        eases[i] = keys[i].ease;
    }
    run all = {points, (long)count, style->period};
    kr_point last = keys[count - 1].at;
    if (all.period > 0 && count > 1 && fabs(last.time - keys[0].at.time - all.period) < 1e-9) {
        if (kr_vec3_distance(last.value, keys[0].at.value) > 1e-9) {
            all.period = 0; // the run has ends, and starts afresh each lap
        } else {
            eases[0] = eases[--all.count]; // the last key is only the first one, come round
        }
    }
    long first_cut = 0;
    while (all.period > 0 && first_cut < all.count &&
           !cuts_run(&all, first_cut, eases[first_cut], style)) {
        first_cut++;
    }
    kr_cubics cubics = {.period = style->period};
    if (first_cut == all.count) {
        join_run(&cubics, all, style);
    } else {
        join_runs(&cubics, &all, eases, first_cut, style);
    }
    if (cubics.pieces.count == 0) {
        add_move(&cubics, last, last, KR_EASE_LINEAR);
    }
    free(points);
    free(eases);
    return cubics;
}
