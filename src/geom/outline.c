#include "geom/outline.h"

// Positive if the way from a through b to c turns left.
static double turn(kr_vec3 a, kr_vec3 b, kr_vec3 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double kr_outline_area(const kr_outline *outline) {
    double twice = 0;
    for (size_t i = 2; i < outline->count; i++) {
        twice += turn(outline->items[0], outline->items[i - 1], outline->items[i]);
    }
    return twice / 2;
}

void kr_outline_reverse(kr_outline *outline) {
    for (size_t i = 0; i < outline->count / 2; i++) {
        kr_vec3 point = outline->items[i];
        outline->items[i] = outline->items[outline->count - 1 - i];
        outline->items[outline->count - 1 - i] = point;
    }
}

// Whether c and d lie on opposite sides of the line through a and b, by more than rounding.
static bool separates(kr_vec3 a, kr_vec3 b, kr_vec3 c, kr_vec3 d) {
    double first = turn(a, b, c);
    double second = turn(a, b, d);
    return first * second < 0 && kr_min(fabs(first), fabs(second)) >
                                     1e-12 * kr_vec3_distance(a, b) * kr_vec3_distance(c, d);
}

bool kr_outline_crosses_itself(const kr_outline *outline) {
    const kr_vec3 *p = outline->items;
    for (size_t i = 0; i < outline->count; i++) {
        for (size_t j = i + 2; j < outline->count; j++) {
            kr_vec3 end = p[(j + 1) % outline->count];
            if (separates(p[i], p[i + 1], p[j], end) && separates(p[j], end, p[i], p[i + 1])) {
                return true;
            }
        }
    }
    return false;
}

static bool coincide(kr_vec3 a, kr_vec3 b) {
    return a.x == b.x && a.y == b.y;
}

// Whether the corner after `before` can be cut off without covering any other.
static bool is_ear(const kr_vec3 *points, const uint32_t *next, uint32_t before) {
    uint32_t after = next[next[before]];
    kr_vec3 a = points[before];
    kr_vec3 b = points[next[before]];
    kr_vec3 c = points[after];
    double slack = -1e-12 * turn(a, b, c); // a corner on the cut blocks it, however it was rounded
    for (uint32_t i = next[after]; i != before; i = next[i]) {
        kr_vec3 p = points[i];
        if (turn(c, a, p) >= slack && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c)) {
            return false;
        }
    }
    return true;
}

size_t kr_outline_triangulate(const kr_outline *outline, uint32_t (*triangles)[3]) {
    const kr_vec3 *points = outline->items;
    uint32_t *next = KR_NEW(uint32_t, outline->count);
    for (size_t i = 0; i + 1 < outline->count; i++) {
        next[i] = (uint32_t)i + 1;
    }
    size_t made = 0;
    uint32_t at = 0;
    for (size_t left = outline->count, passed = 0; left > 2 && passed < left; at = next[at]) {
        uint32_t corner = next[at];
        double bend = turn(points[at], points[corner], points[next[corner]]);
        if (bend < 0 || (bend > 0 && !is_ear(points, next, at))) {
            passed++;
            continue;
        }
        if (bend > 0) {
            triangles[made][0] = at;
            triangles[made][1] = corner;
            triangles[made++][2] = next[corner];
        }
        next[at] = next[corner];
        left--;
        passed = 0;
    }
    free(next);
    return made;
}

bool kr_outline_can_be_filled(const kr_outline *outline) {
    const kr_vec3 *p = outline->items;
    uint32_t(*corners)[3] = kr_allocate(outline->count, sizeof *corners);
    double filled = 0;
    for (size_t i = kr_outline_triangulate(outline, corners); i-- > 0;) {
        filled += turn(p[corners[i][0]], p[corners[i][1]], p[corners[i][2]]) / 2;
    }
    free(corners);
    return fabs(filled - kr_outline_area(outline)) <= 1e-6 * filled;
}

kr_outline kr_outline_ellipse(kr_vec3 centre, double x_radius, double y_radius, int sides) {
    kr_outline outline = {0};
    for (int i = 0; i < sides; i++) {
        double angle = 2 * KR_PI * i / sides;
        KR_PUSH(outline,
                kr_vec3_add(centre, kr_vec3_make(x_radius * cos(angle), y_radius * sin(angle), 0)));
    }
    return outline;
}

// By the parity of the edges that a ray towards +x crosses.
static bool encloses(const kr_outline *outline, kr_vec3 point) {
    bool is_inside = false;
    for (size_t i = 0; i < outline->count; i++) {
        kr_vec3 a = outline->items[i];
        kr_vec3 b = outline->items[(i + 1) % outline->count];
        is_inside ^= (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0) == (b.y > a.y);
    }
    return is_inside;
}

static size_t find_rightmost(const kr_outline *outline) {
    size_t best = 0;
    for (size_t i = 1; i < outline->count; i++) {
        best = outline->items[i].x > outline->items[best].x ? i : best;
    }
    return best;
}

// A hole belongs to the smallest outer contour around it.
static bool is_hole_of(const kr_outline *contours, size_t count, size_t hole, size_t outer) {
    kr_vec3 point = contours[hole].items[find_rightmost(&contours[hole])];
    if (kr_outline_area(&contours[hole]) >= 0 || !encloses(&contours[outer], point)) {
        return false;
    }
    double outer_area = kr_outline_area(&contours[outer]);
    for (size_t i = 0; i < count; i++) {
        double area = kr_outline_area(&contours[i]);
        if (area > -kr_outline_area(&contours[hole]) && area < outer_area &&
            encloses(&contours[i], point)) {
            return false;
        }
    }
    return true;
}

// Whether a straight cut from the point reaches that corner from inside, crossing no edge.
static bool sees_corner(const kr_outline *outline, kr_vec3 point, size_t index) {
    const kr_vec3 *p = outline->items;
    kr_vec3 before = p[(index + outline->count - 1) % outline->count];
    kr_vec3 after = p[(index + 1) % outline->count];
    bool left_of_before = turn(before, p[index], point) > 0;
    bool left_of_after = turn(p[index], after, point) > 0;
    bool is_clear = turn(before, p[index], after) > 0 ? left_of_before && left_of_after
                                                      : left_of_before || left_of_after;
    for (size_t i = 0; i < outline->count && is_clear; i++) {
        kr_vec3 end = p[(i + 1) % outline->count];
        is_clear =
            !(separates(point, p[index], p[i], end) && separates(p[i], end, point, p[index]));
    }
    return is_clear;
}

// Cuts from the hole's rightmost corner to the nearest corner on its right that it sees.
static void join_hole(kr_outline *outline, const kr_outline *hole) {
    size_t start = find_rightmost(hole);
    kr_vec3 point = hole->items[start];
    size_t corner = outline->count;
    double nearest = INFINITY;
    for (size_t i = 0; i < outline->count; i++) {
        double distance = kr_vec3_distance(point, outline->items[i]);
        if (outline->items[i].x > point.x && distance < nearest && sees_corner(outline, point, i)) {
            corner = i;
            nearest = distance;
        }
    }
    kr_outline joined = {0};
    for (size_t i = 0; i < outline->count; i++) {
        KR_PUSH(joined, outline->items[i]);
        for (size_t k = 0; i == corner && k <= hole->count + 1; k++) {
            KR_PUSH(joined,
                    k <= hole->count ? hole->items[(start + k) % hole->count] : outline->items[i]);
        }
    }
    free(outline->items);
    *outline = joined;
}

static int compare_from_right(const void *left, const void *right) {
    const kr_outline *a = left;
    const kr_outline *b = right;
    double difference = b->items[find_rightmost(b)].x - a->items[find_rightmost(a)].x;
    return (difference > 0) - (difference < 0);
}

// Eberly, "Triangulation by Ear Clipping", 2002, sections 3 and 4. From the right, no cut can meet
// a hole that is not yet joined.
kr_outline kr_outline_join_holes(const kr_outline *contours, size_t count, size_t outer) {
    kr_outline *holes = KR_NEW(kr_outline, count);
    size_t hole_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_hole_of(contours, count, i, outer)) {
            holes[hole_count++] = contours[i];
        }
    }
    qsort(holes, hole_count, sizeof *holes, compare_from_right);
    const kr_outline *own = &contours[outer];
    kr_outline joined = {kr_duplicate(own->items, own->count, sizeof(kr_vec3)), own->count,
                         own->count};
    for (size_t i = 0; i < hole_count; i++) {
        join_hole(&joined, &holes[i]);
    }
    free(holes);
    return joined;
}
