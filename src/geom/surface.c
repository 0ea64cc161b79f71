#include "geom/surface.h"

#include "geom/grid.h"

enum { LATHE_SIDES = 48, DOT_SIDES = 24, ROUNDING_STEPS = 4 }; // the last is for 45 degrees

// Edges that meet at a lesser angle, 35 degrees, are shaded as one curve.
#define CREASE_COSINE 0.82

void kr_surface_release(kr_surface *surface) {
    free(surface->vertices.items);
    free(surface->triangles.items);
    *surface = (kr_surface){0};
}

static void add_vertex(kr_surface *surface, kr_vec3 position, kr_vec3 normal, double u, double v) {
    kr_surface_vertex vertex = {position, .uv = {(float)u, (float)v}};
    kr_vec3_to_floats(kr_vec3_unit(normal), vertex.normal);
    KR_PUSH(surface->vertices, vertex);
}

// Leaves out one with no area, as at a pole.
static void add_triangle(kr_surface *surface, size_t a, size_t b, size_t c) {
    const kr_surface_vertex *v = surface->vertices.items;
    if (kr_vec3_largest(kr_vec3_cross(kr_vec3_subtract(v[b].position, v[a].position),
                                      kr_vec3_subtract(v[c].position, v[a].position))) > 0) {
        KR_PUSH(surface->triangles, (kr_triangle){{(uint32_t)a, (uint32_t)b, (uint32_t)c}, 0});
    }
}

// Joins the last vertices as a grid.
static void join_grid(kr_surface *surface, size_t columns, size_t rows) {
    size_t first = surface->vertices.count - columns * rows;
    for (size_t row = 0; row + 1 < rows; row++) {
        for (size_t column = 0; column + 1 < columns; column++) {
            kr_grid_cell cell = kr_grid_cell_at(first + row * columns + column, columns, 0);
            add_triangle(surface, cell.lower.corners[0], cell.lower.corners[1],
                         cell.lower.corners[2]);
            add_triangle(surface, cell.upper.corners[0], cell.upper.corners[1],
                         cell.upper.corners[2]);
        }
    }
}

static size_t add_flat_vertices(kr_surface *surface, const kr_outline *outline) {
    for (size_t i = 0; i < outline->count; i++) {
        add_vertex(surface, outline->items[i], kr_vec3_make(0, 0, 1), 0, 0);
    }
    return surface->vertices.count - outline->count;
}

void kr_surface_add_fan(kr_surface *surface, const kr_outline *convex) {
    size_t first = add_flat_vertices(surface, convex);
    // Every other corner is cut off, round after round, which makes no long slivers.
    for (size_t step = 1; step < convex->count; step *= 2) {
        for (size_t i = 0; i + step < convex->count; i += 2 * step) {
            size_t last = i + 2 * step < convex->count ? i + 2 * step : 0;
            add_triangle(surface, first + i, first + i + step, first + last);
        }
    }
}

void kr_surface_add_polygon(kr_surface *surface, const kr_outline *outline) {
    size_t first = add_flat_vertices(surface, outline);
    uint32_t(*corners)[3] = kr_allocate(outline->count, sizeof *corners);
    size_t count = kr_outline_triangulate(outline, corners);
    for (size_t i = 0; i < count; i++) {
        add_triangle(surface, first + corners[i][0], first + corners[i][1], first + corners[i][2]);
    }
    free(corners);
}

// The unit vector to the right of the way from a to b.
static kr_vec3 right_of(kr_vec3 a, kr_vec3 b) {
    return kr_vec3_unit(kr_vec3_make(b.y - a.y, a.x - b.x, 0));
}

void kr_surface_add_stroke(kr_surface *surface, const kr_outline *points, bool closed,
                           double width) {
    for (size_t i = 0; i < points->count; i++) {
        kr_vec3 a = points->items[i];
        kr_outline dot = kr_outline_ellipse(a, width / 2, width / 2, DOT_SIDES);
        kr_surface_add_fan(surface, &dot);
        free(dot.items);
        if (closed || i + 1 < points->count) {
            kr_vec3 b = points->items[(i + 1) % points->count];
            kr_vec3 side = kr_vec3_scale(right_of(a, b), width / 2);
            kr_vec3 corners[] = {kr_vec3_add(a, side), kr_vec3_add(b, side),
                                 kr_vec3_subtract(b, side), kr_vec3_subtract(a, side)};
            kr_surface_add_fan(surface, &(kr_outline){corners, 4, 4});
        }
    }
}

void kr_surface_fit_texture(kr_surface *surface) {
    kr_bounds box = kr_bounds_empty();
    for (size_t i = 0; i < surface->vertices.count; i++) {
        box = kr_bounds_add(box, surface->vertices.items[i].position);
    }
    kr_vec3 size = kr_vec3_subtract(box.high, box.low);
    for (size_t i = 0; i < surface->vertices.count && size.x > 0 && size.y > 0; i++) {
        kr_surface_vertex *vertex = &surface->vertices.items[i];
        vertex->uv[0] = (float)((vertex->position.x - box.low.x) / size.x);
        vertex->uv[1] = (float)((box.high.y - vertex->position.y) / size.y);
    }
}

void kr_surface_add_back(kr_surface *surface) {
    size_t half = surface->vertices.count;
    for (size_t i = 0; i < half; i++) {
        KR_PUSH(surface->vertices, surface->vertices.items[i]);
        KR_LAST(surface->vertices).normal[2] = -1;
    }
    for (size_t i = 0, count = surface->triangles.count; i < count; i++) {
        kr_triangle front = surface->triangles.items[i];
        add_triangle(surface, half + front.corners[2], half + front.corners[1],
                     half + front.corners[0]);
    }
}

// The normal of the edge from a to b, where it meets the edge from c to d. The longer counts more.
static kr_vec3 blend_normals(kr_vec3 a, kr_vec3 b, kr_vec3 c, kr_vec3 d) {
    kr_vec3 own = right_of(a, b);
    kr_vec3 other = right_of(c, d);
    return kr_vec3_dot(own, other) < CREASE_COSINE
               ? own
               : kr_vec3_add_scaled(kr_vec3_scale(own, kr_vec3_distance(a, b)), other,
                                    kr_vec3_distance(c, d));
}

static void add_wall(kr_surface *surface, const kr_outline *contour, double depth) {
    const kr_vec3 *p = contour->items;
    size_t n = contour->count;
    for (size_t i = 0; i < n; i++) {
        kr_vec3 a = p[i];
        kr_vec3 b = p[(i + 1) % n];
        kr_vec3 normals[2] = {blend_normals(a, b, p[(i + n - 1) % n], a),
                              blend_normals(a, b, b, p[(i + 2) % n])};
        for (size_t corner = 0; corner < 4; corner++) {
            kr_vec3 position = corner % 2 ? b : a;
            position.z = corner < 2 ? depth / 2 : -depth / 2;
            add_vertex(surface, position, normals[corner % 2], 0, 0);
        }
        join_grid(surface, 2, 2);
    }
}

void kr_surface_extrude(kr_surface *surface, const kr_outline *contours, size_t count,
                        double depth) {
    size_t half = surface->vertices.count;
    kr_surface_add_back(surface);
    for (size_t i = 0; i < 2 * half; i++) {
        surface->vertices.items[i].position.z = i < half ? depth / 2 : -depth / 2;
    }
    for (size_t i = 0; i < count; i++) {
        add_wall(surface, &contours[i], depth);
    }
    kr_surface_fit_texture(surface);
}

static void add_ring(kr_surface *surface, kr_vec3 point, kr_vec3 normal, double v) {
    for (int i = 0; i <= LATHE_SIDES; i++) {
        double angle = 2 * KR_PI * (i % LATHE_SIDES) / LATHE_SIDES;
        double x = -sin(angle); // the texture's middle faces +z, as on solids
        double z = -cos(angle);
        add_vertex(surface, kr_vec3_make(point.x * x, point.y, point.x * z),
                   kr_vec3_make(normal.x * x, normal.y, normal.x * z), (double)i / LATHE_SIDES, v);
    }
}

// Past an end on the axis the profile goes on in its mirror image, so that a dome has no tip.
static kr_vec3 point_beyond(kr_vec3 end, kr_vec3 inner) {
    return end.x == 0 ? kr_vec3_make(-inner.x, inner.y, 0) : end;
}

void kr_surface_add_lathe(kr_surface *surface, const kr_outline *profile) {
    const kr_vec3 *p = profile->items;
    double length = 0;
    for (size_t i = 1; i < profile->count; i++) {
        length += kr_vec3_distance(p[i - 1], p[i]);
    }
    double done = 0;
    for (size_t i = 1; i < profile->count && length > 0; i++) {
        kr_vec3 a = p[i - 1];
        kr_vec3 b = p[i];
        kr_vec3 before = i > 1 ? p[i - 2] : point_beyond(a, b);
        kr_vec3 after = i + 1 < profile->count ? p[i + 1] : point_beyond(b, a);
        double start = done;
        done += kr_vec3_distance(a, b);
        add_ring(surface, b, blend_normals(a, b, b, after), 1 - done / length);
        add_ring(surface, a, blend_normals(a, b, before, a), 1 - start / length);
        join_grid(surface, LATHE_SIDES + 1, 2);
    }
}

enum { FACE_LINES = 2 * ROUNDING_STEPS + 2 };

// The slope of the normal at a face's grid line: from -1 to 0 in one rounding, 0 to 1 in the other.
static double rounding_slope(int line) {
    int step = line - ROUNDING_STEPS - (line > ROUNDING_STEPS);
    return abs(step) == ROUNDING_STEPS ? copysign(1, step) : tan(KR_PI / 4 * step / ROUNDING_STEPS);
}

static void add_rounded_face(kr_surface *surface, kr_vec3 reach, double radius, kr_vec3 out) {
    kr_vec3 down = out.y == 0 ? kr_vec3_make(0, -1, 0) : kr_vec3_make(0, 0, out.y);
    kr_vec3 right = kr_vec3_cross(out, down);
    for (int row = 0; row < FACE_LINES; row++) {
        for (int column = 0; column < FACE_LINES; column++) {
            kr_vec3 normal = kr_vec3_add_scaled(out, right, rounding_slope(column));
            normal = kr_vec3_unit(kr_vec3_add_scaled(normal, down, rounding_slope(row)));
            kr_vec3 corner = kr_vec3_add_scaled(out, right, column > ROUNDING_STEPS ? 1 : -1);
            corner = kr_vec3_add_scaled(corner, down, row > ROUNDING_STEPS ? 1 : -1);
            kr_vec3 point;
            kr_vec3 share;
            for (int i = 0; i < 3; i++) {
                point.at[i] = corner.at[i] * (reach.at[i] - radius) + normal.at[i] * radius;
                share.at[i] = point.at[i] / reach.at[i];
            }
            add_vertex(surface, point, normal, (1 + kr_vec3_dot(share, right)) / 2,
                       (1 + kr_vec3_dot(share, down)) / 2);
        }
    }
    join_grid(surface, FACE_LINES, FACE_LINES);
}

void kr_surface_add_rounded_box(kr_surface *surface, kr_vec3 reach, double radius) {
    for (int face = 0; face < 6; face++) {
        kr_vec3 out = kr_vec3_splat(0);
        out.at[face / 2] = face % 2 ? 1 : -1;
        add_rounded_face(surface, reach, radius, out);
    }
}

// The rise per cell at one of `count` heights in a line, which lie `stride` apart.
static double rise_at(const double *height, size_t index, size_t count, size_t stride) {
    size_t back = index > 0;
    size_t ahead = index + 1 < count;
    return (height[ahead * stride] - *(height - back * stride)) / (double)(back + ahead);
}

void kr_surface_add_heights(kr_surface *surface, kr_height_grid grid, double width, double depth) {
    double across = (double)grid.columns - 1;
    double along = (double)grid.rows - 1;
    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t column = 0; column < grid.columns; column++) {
            const double *height = &grid.heights[row * grid.columns + column];
            double u = (double)column / across;
            double v = (double)row / along;
            kr_vec3 normal = kr_vec3_make(
                -rise_at(height, column, grid.columns, 1) * across * depth, width * depth,
                -rise_at(height, row, grid.rows, grid.columns) * along * width);
            add_vertex(surface, kr_vec3_make((u - 0.5) * width, *height, (v - 0.5) * depth), normal,
                       u, v);
        }
    }
    join_grid(surface, grid.columns, grid.rows);
}

void kr_surface_tile(kr_surface *surface, double period) {
    for (size_t i = 0; i < surface->vertices.count; i++) {
        kr_surface_vertex *vertex = &surface->vertices.items[i];
        vertex->uv[0] = (float)(vertex->position.x / period);
        vertex->uv[1] = (float)(vertex->position.z / period);
    }
}
