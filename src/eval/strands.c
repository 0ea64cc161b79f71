#include "eval/strands.h"

#include "base/limits.h"
#include "geom/grid.h"

enum { SIDES = 12, PARTS_A_LINK = 4, MOST_TO_REFINE = 2500 };

#define CLOTH_THICKNESS 0.15 // of a triangle's side

// Vertices in rows, which triangles join.
typedef struct {
    size_t rows, columns;
    kr_vec3 *positions;
    kr_mesh mesh;
    bool is_inside_out;
} grid;

static grid make_grid(size_t rows, size_t columns) {
    return (grid){rows,
                  columns,
                  KR_NEW(kr_vec3, rows * columns),
                  {.vertices = KR_NEW(kr_vertex, rows * columns), .vertex_count = rows * columns},
                  false};
}

static void set_vertex(grid *g, size_t row, size_t column, kr_vec3 position, kr_vec3 normal) {
    kr_vertex *vertex = &g->mesh.vertices[row * g->columns + column];
    g->positions[row * g->columns + column] = position;
    kr_vec3_to_floats(normal, vertex->normal);
    vertex->uv[0] = (float)row / (float)(g->rows - 1);
    vertex->uv[1] = (float)column / (float)(g->columns - 1);
}

static void swap_corners(kr_triangle *triangle, int a, int b) {
    uint32_t corner = triangle->corners[a];
    triangle->corners[a] = triangle->corners[b];
    triangle->corners[b] = corner;
}

// Takes over the grid. Its front is where the way along the rows crosses that along a row.
static void add_grid(kr_snapshot *snapshot, grid *g, kr_shades shades) {
    kr_mesh *mesh = &g->mesh;
    uint32_t width = (uint32_t)g->columns;
    mesh->triangles = KR_NEW(kr_triangle, 2 * (g->rows - 1) * (width - 1));
    bool is_finite = true;
    for (uint32_t row = 0; row + 1 < g->rows; row++) {
        uint32_t material = kr_shade_at(shades, (row + 0.5) / (double)(g->rows - 1));
        for (uint32_t i = row * width; i + 1 < (row + 1) * width; i++) {
            kr_grid_cell cell = kr_grid_cell_at(i, width, material);
            if (g->is_inside_out) {
                swap_corners(&cell.lower, 0, 2);
                swap_corners(&cell.upper, 0, 1);
            }
            mesh->triangles[mesh->triangle_count++] = cell.lower;
            mesh->triangles[mesh->triangle_count++] = cell.upper;
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        is_finite &= kr_vec3_length(g->positions[i]) < KR_MAX_MAGNITUDE;
    }
    if (is_finite) {
        kr_body body = {KR_BODY_OWN_MESH, (uint32_t)snapshot->own_meshes.count,
                        kr_mesh_set_positions(mesh, g->positions)};
        snapshot->bounds =
            kr_bounds_join(snapshot->bounds, kr_bounds_transform(&body.frame, mesh->bounds));
        KR_PUSH(snapshot->own_meshes, *mesh);
        KR_PUSH(snapshot->bodies, body);
    } else {
        kr_mesh_release(mesh);
    }
    free(g->positions);
}

// For a smooth line through `count` masses. The caller frees its times.
static kr_curve make_curve(size_t count) {
    double *times = KR_NEW(double, count);
    kr_curve_space_evenly(times, count, 1, KR_WRAP_CLAMP);
    return (kr_curve){times, count, 1, KR_SPLINE_CATMULL_ROM, KR_WRAP_CLAMP};
}

// The masses lie `stride` apart, and `share` is from 0 to 1.
static kr_vec3 trace_line(const kr_curve *curve, const kr_particle *masses, size_t stride,
                          double share) {
    kr_span span = kr_curve_span(curve, share);
    kr_vec3 point = kr_vec3_splat(0);
    for (int k = 0; k < KR_SPAN_KEYS; k++) {
        point = kr_vec3_add_scaled(point, masses[span.keys[k] * stride].position, span.weights[k]);
    }
    return point;
}

// A sheet with more points, so that its folds are round. Sets `fine`; the caller frees them.
static kr_particle *refine(const kr_lattice *lattice, const kr_particle *masses, kr_lattice *fine) {
    size_t parts = lattice->rows * lattice->columns < MOST_TO_REFINE ? PARTS_A_LINK : 1;
    *fine = (kr_lattice){.rows = (lattice->rows - 1) * parts + 1,
                         .columns = (lattice->columns - 1) * parts + 1};
    kr_curve along = make_curve(lattice->rows);
    kr_curve across = make_curve(lattice->columns);
    kr_particle *points = KR_NEW(kr_particle, fine->rows * fine->columns);
    kr_particle *line = KR_NEW(kr_particle, lattice->columns);
    for (size_t row = 0; row < fine->rows; row++) {
        for (size_t i = 0; i < lattice->columns; i++) {
            line[i].position = trace_line(&along, &masses[i], lattice->columns,
                                          (double)row / (double)(fine->rows - 1));
        }
        for (size_t i = 0; i < fine->columns; i++) {
            points[row * fine->columns + i].position =
                trace_line(&across, line, 1, (double)i / (double)(fine->columns - 1));
        }
    }
    free(line);
    free((double *)along.times);
    free((double *)across.times);
    return points;
}

// Only a triangle's front is lit, so cloth has two faces, a little apart. `side` is 1 or -1.
static grid weave(const kr_lattice *lattice, const kr_particle *masses, double side) {
    grid g = make_grid(lattice->rows, lattice->columns);
    double gap =
        CLOTH_THICKNESS * kr_min(kr_vec3_distance(masses[0].position, masses[1].position),
                                 kr_vec3_distance(masses[0].position, masses[g.columns].position));
    for (size_t i = 0; i < g.mesh.vertex_count; i++) {
        kr_vec3 normal = kr_vec3_scale(kr_lattice_normal(lattice, masses, i), side);
        set_vertex(&g, i / g.columns, i % g.columns,
                   kr_vec3_add_scaled(masses[i].position, normal, gap / 2), normal);
    }
    g.is_inside_out = side < 0;
    return g;
}

// One more ring at either end, of no width, closes the tube.
static grid spin_tube(const kr_prepared_system *prepared, const kr_particle *masses) {
    size_t links = prepared->system->lattice.rows - 1;
    kr_curve curve = make_curve(links + 1);
    double gap = 1 / (double)(links * PARTS_A_LINK);
    grid g = make_grid(links * PARTS_A_LINK + 3, SIDES + 1);
    kr_vec3 out = kr_vec3_splat(0);
    for (size_t row = 0; row < g.rows; row++) {
        double share = kr_clamp(((double)row - 1) * gap, 0, 1);
        kr_vec3 ahead =
            kr_vec3_unit(kr_vec3_subtract(trace_line(&curve, masses, 1, share + gap / 2),
                                          trace_line(&curve, masses, 1, share - gap / 2)));
        out = kr_vec3_unit(
            kr_vec3_add_scaled(out, ahead, -kr_vec3_dot(out, ahead))); // so it never twists
        out = kr_vec3_largest(out) > 0 ? out : kr_vec3_upright(ahead);
        double cap = (row == g.rows - 1) - (row == 0);
        for (size_t column = 0; column <= SIDES; column++) {
            double angle = 2 * KR_PI * (double)(column % SIDES) / SIDES;
            kr_vec3 normal = cap != 0 ? kr_vec3_scale(ahead, cap)
                                      : kr_vec3_add_scaled(kr_vec3_scale(out, cos(angle)),
                                                           kr_vec3_cross(out, ahead), sin(angle));
            double radius = kr_ramp_read(prepared->ramp.radii, share) * (cap != 0 ? 0.6 : 1);
            set_vertex(&g, row, column,
                       kr_vec3_add_scaled(trace_line(&curve, masses, 1, share), normal, radius),
                       normal);
        }
    }
    free((double *)curve.times);
    return g;
}

void kr_evaluate_lattice(kr_snapshot *snapshot, const kr_prepared_system *prepared,
                         const kr_particle *masses, kr_shades shades) {
    const kr_lattice *lattice = &prepared->system->lattice;
    if (lattice->columns == 1) {
        grid tube = spin_tube(prepared, masses);
        add_grid(snapshot, &tube, shades);
        return;
    }
    kr_lattice fine;
    kr_particle *points = refine(lattice, masses, &fine);
    for (int side = -1; side <= 1; side += 2) {
        grid face = weave(&fine, points, side);
        add_grid(snapshot, &face, shades);
    }
    free(points);
}
