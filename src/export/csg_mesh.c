// Each leaf is tessellated, and its faces are cut where other leaves pass through them. A piece is
// kept if the tree is solid on just one side of it. This is the boundary evaluation of Requicha and
// Voelcker, "Boolean Operations in Solid Modeling", 1985, with convex cells to make the cuts.
#include "export/csg_mesh.h"

#include "export/meshing.h"

// As shares of a leaf's size. The tessellation is in floats.
#define ON_PLANE 5e-7
#define BESIDE_FACE 2e-5

// Against KR_MAX_CSG_MESHING_WORK. The first also bounds the memory.
enum { WORK_A_TRIANGLE = 1500, WORK_A_CUT = 80 };

typedef struct {
    kr_vec3 normal; // a unit vector, outwards
    double offset;
} plane;

typedef struct {
    KR_ARRAY(plane) planes;
    kr_bounds bounds;
} cell;

// A leaf's triangles, and the convex cells that they enclose: one, or a ring of them for a torus.
typedef struct {
    kr_surface surface;
    cell *cells;
    size_t cell_count;
    double size;
} polyhedron;

typedef KR_ARRAY(kr_surface_vertex) polygon; // convex
typedef KR_ARRAY(polygon) polygon_list;

typedef struct {
    kr_csg_mesher *mesher;
    const kr_csg_leaf *leaves;
    polyhedron *shapes; // by leaf
    size_t leaf_count;
    size_t own;                    // the leaf whose faces are being cut
    KR_ARRAY(uint32_t) neighbours; // the leaves whose boxes touch its box
    kr_surface *result;
} tree_meshing;

static double height_above(const plane *p, kr_vec3 point) {
    return kr_vec3_dot(p->normal, point) - p->offset;
}

static plane plane_through(kr_vec3 point, kr_vec3 normal) {
    kr_vec3 unit = kr_vec3_unit(normal);
    return (plane){unit, kr_vec3_dot(unit, point)};
}

static kr_bounds grow(kr_bounds bounds, double margin) {
    return kr_bounds_around(kr_bounds_centre(bounds),
                            kr_vec3_add(kr_bounds_reach(bounds), kr_vec3_splat(margin)));
}

// The two planes through a torus's axis between which a cell lies.
static void close_ring_cell(cell *c, const kr_solid *torus, size_t index) {
    kr_mat3 normals = kr_mat3_for_normals(torus->frame.linear);
    for (size_t end = 0; end < 2; end++) {
        double angle = 2 * KR_PI * (double)(index + end) / KR_EXPORT_TORUS_SEGMENTS - KR_PI;
        kr_vec3 onwards = kr_vec3_make(cos(angle), 0, -sin(angle));
        KR_PUSH(c->planes,
                plane_through(torus->frame.translation,
                              kr_mat3_apply(&normals, kr_vec3_scale(onwards, end ? 1 : -1))));
    }
}

static void add_face_plane(cell *c, const kr_surface *surface, const kr_triangle *triangle,
                           double size) {
    kr_vec3 points[3];
    for (int k = 0; k < 3; k++) {
        points[k] = surface->vertices.items[triangle->corners[k]].position;
        c->bounds = kr_bounds_add(c->bounds, points[k]);
    }
    bool repeats_last = c->planes.count > 0; // as the second half of a square does
    for (int k = 0; k < 3 && repeats_last; k++) {
        repeats_last = fabs(height_above(&KR_LAST(c->planes), points[k])) <= ON_PLANE * size;
    }
    if (!repeats_last) {
        KR_PUSH(c->planes,
                plane_through(points[0], kr_vec3_cross(kr_vec3_subtract(points[1], points[0]),
                                                       kr_vec3_subtract(points[2], points[0]))));
    }
}

static polyhedron make_polyhedron(const kr_solid *solid) {
    polyhedron shape = {.surface = kr_export_solid_surface(solid),
                        .cell_count = solid->kind == KR_TORUS ? KR_EXPORT_TORUS_SEGMENTS : 1,
                        .size = kr_bounds_radius(kr_solid_bounds(solid))};
    shape.cells = KR_NEW(cell, shape.cell_count);
    for (size_t i = 0; i < shape.cell_count; i++) {
        shape.cells[i].bounds = kr_bounds_empty();
    }
    // Triangles come in pairs, round the y axis.
    for (size_t i = 0; i < shape.surface.triangles.count; i++) {
        add_face_plane(&shape.cells[i / 2 % shape.cell_count], &shape.surface,
                       &shape.surface.triangles.items[i], shape.size);
    }
    for (size_t i = 0; i < shape.cell_count; i++) {
        shape.cells[i].bounds = grow(shape.cells[i].bounds, BESIDE_FACE * shape.size);
        if (solid->kind == KR_TORUS) {
            close_ring_cell(&shape.cells[i], solid, i);
        }
    }
    return shape;
}

static void release_polyhedron(polyhedron *shape) {
    for (size_t i = 0; i < shape->cell_count; i++) {
        free(shape->cells[i].planes.items);
    }
    free(shape->cells);
    kr_surface_release(&shape->surface);
}

static kr_surface_vertex blend(const kr_surface_vertex *a, const kr_surface_vertex *b,
                               double share) {
    kr_surface_vertex mix = {
        .position = kr_vec3_add_scaled(kr_vec3_scale(a->position, 1 - share), b->position, share)};
    for (int i = 0; i < 3; i++) {
        mix.normal[i] = (float)(a->normal[i] + (b->normal[i] - a->normal[i]) * share);
    }
    for (int i = 0; i < 2; i++) {
        mix.uv[i] = (float)(a->uv[i] + (b->uv[i] - a->uv[i]) * share);
    }
    return mix;
}

// Leaves in `piece` what lies below the plane, and returns what lies above. Either may be empty.
static polygon split(polygon *piece, const plane *p, double tolerance) {
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (size_t i = 0; i < piece->count; i++) {
        lowest = kr_min(lowest, height_above(p, piece->items[i].position));
        highest = kr_max(highest, height_above(p, piece->items[i].position));
    }
    polygon above = {0};
    polygon below = {0};
    if (highest <= tolerance) {
        return above;
    }
    for (size_t i = 0; i < piece->count; i++) {
        const kr_surface_vertex *a = &piece->items[i];
        const kr_surface_vertex *b = &piece->items[(i + 1) % piece->count];
        double from = height_above(p, a->position);
        double to = height_above(p, b->position);
        if (from >= -tolerance) {
            KR_PUSH(above, *a);
        }
        if (from <= tolerance && lowest < -tolerance) {
            KR_PUSH(below, *a);
        }
        if (kr_min(from, to) < -tolerance && kr_max(from, to) > tolerance) {
            KR_PUSH(above, blend(a, b, from / (from - to)));
            KR_PUSH(below, KR_LAST(above));
        }
    }
    free(piece->items);
    *piece = below;
    return above;
}

static polygon copy_polygon(const polygon *piece) {
    return (polygon){kr_duplicate(piece->items, piece->count, sizeof *piece->items), piece->count,
                     piece->count};
}

// Whether the plane bounds the part of a piece that lies inside a cell, along an edge.
static bool bounds_part(const plane *p, const polygon *inner, double tolerance) {
    size_t touching = 0;
    for (size_t i = 0; i < inner->count; i++) {
        touching += height_above(p, inner->items[i].position) >= -2 * tolerance;
    }
    return touching >= 2;
}

// Takes over the piece, and adds its parts inside and outside the cell to `parts`.
static void cut_by_cell(tree_meshing *m, polygon piece, const cell *c, double tolerance,
                        polygon_list *parts) {
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < piece.count; i++) {
        bounds = kr_bounds_add(bounds, piece.items[i].position);
    }
    polygon inner = kr_bounds_overlap(bounds, c->bounds) ? copy_polygon(&piece) : (polygon){0};
    m->mesher->work += WORK_A_CUT;
    for (size_t i = 0; i < c->planes.count && inner.count > 0; i++) {
        m->mesher->work += 2 * (double)inner.count;
        free(split(&inner, &c->planes.items[i], tolerance).items);
    }
    // The other planes would only make needless slivers outside.
    for (size_t i = 0; i < c->planes.count && inner.count > 0 && piece.count > 0; i++) {
        if (bounds_part(&c->planes.items[i], &inner, tolerance)) {
            polygon outer = split(&piece, &c->planes.items[i], tolerance);
            if (outer.count > 0) {
                KR_PUSH(*parts, outer);
            }
        }
    }
    free(inner.items);
    if (piece.count > 0) {
        KR_PUSH(*parts, piece);
    }
}

static bool contains(tree_meshing *m, size_t leaf, kr_vec3 point) {
    const polyhedron *shape = &m->shapes[leaf];
    for (size_t i = 0; i < shape->cell_count; i++) {
        const cell *c = &shape->cells[i];
        size_t passed = 0;
        bool is_near = kr_bounds_overlap(c->bounds, (kr_bounds){point, point});
        while (is_near && passed < c->planes.count &&
               height_above(&c->planes.items[passed], point) <= 0) {
            passed++;
        }
        m->mesher->work += (double)passed + 1;
        if (passed == c->planes.count) {
            return true;
        }
    }
    return false;
}

// Counts a point into a leaf, or with a `step` of -1 out again. Returns the root's change.
static int count_leaf(const tree_meshing *m, size_t leaf, int step) {
    bool is_subtracted = false;
    for (int32_t index = m->leaves[leaf].parent; index != KR_NO_CSG && step != 0;) {
        const kr_csg_node *node = &m->mesher->nodes[index];
        int32_t *inside = m->mesher->scratch.children_inside[index];
        bool before = inside[0] >= node->needed && inside[1] == 0;
        inside[is_subtracted] += step;
        step = (inside[0] >= node->needed && inside[1] == 0) - before;
        is_subtracted = node->subtracted;
        index = node->parent;
    }
    return step;
}

// `holds` has a flag for each neighbour.
static bool is_in_tree(const tree_meshing *m, const bool *holds, bool is_in_own) {
    int inside = 0;
    for (int step = 1; step >= -1; step -= 2) { // the second pass clears the counts
        int change = is_in_own ? count_leaf(m, m->own, step) : 0;
        for (size_t i = 0; i < m->neighbours.count; i++) {
            change += holds[i] ? count_leaf(m, m->neighbours.items[i], step) : 0;
        }
        inside = step > 0 ? change : inside;
    }
    return inside > 0;
}

// 1 if the piece is part of the tree's skin, -1 if it is so when turned over, and else 0.
static int classify(tree_meshing *m, const polygon *piece, kr_vec3 normal) {
    kr_vec3 middle = kr_vec3_splat(0);
    for (size_t i = 0; i < piece->count; i++) {
        middle = kr_vec3_add_scaled(middle, piece->items[i].position, 1 / (double)piece->count);
    }
    size_t count = m->neighbours.count;
    bool *holds = KR_NEW(bool, 2 * count); // behind the face, and then before it
    bool is_repeat = false;                // of an earlier leaf's face in the same plane
    for (size_t i = 0; i < count; i++) {
        size_t leaf = m->neighbours.items[i];
        double step = BESIDE_FACE * kr_min(m->shapes[m->own].size, m->shapes[leaf].size);
        holds[i] = contains(m, leaf, kr_vec3_add_scaled(middle, normal, -step));
        holds[count + i] = contains(m, leaf, kr_vec3_add_scaled(middle, normal, step));
        is_repeat |= leaf < m->own && holds[i] != holds[count + i];
    }
    int side = is_repeat ? 0 : is_in_tree(m, holds, true) - is_in_tree(m, holds + count, false);
    free(holds);
    return side;
}

static void keep_piece(tree_meshing *m, const polygon *piece, int side) {
    uint32_t first = (uint32_t)m->result->vertices.count;
    for (size_t i = 0; i < piece->count; i++) {
        kr_surface_vertex vertex = piece->items[side > 0 ? i : piece->count - 1 - i];
        kr_vec3_to_floats(kr_vec3_scale(kr_vec3_unit(kr_vec3_from_floats(vertex.normal)), side),
                          vertex.normal);
        KR_PUSH(m->result->vertices, vertex);
    }
    for (uint32_t i = 2; i < piece->count; i++) {
        KR_PUSH(m->result->triangles,
                (kr_triangle){{first, first + i - 1, first + i}, m->leaves[m->own].solid.material});
    }
}

static polygon_list cut_by_leaf(tree_meshing *m, polygon_list pieces, const polyhedron *shape) {
    for (size_t c = 0; c < shape->cell_count; c++) {
        polygon_list parts = {0};
        for (size_t i = 0; i < pieces.count; i++) {
            cut_by_cell(m, pieces.items[i], &shape->cells[c], ON_PLANE * shape->size, &parts);
        }
        free(pieces.items);
        pieces = parts;
    }
    return pieces;
}

static void mesh_face(tree_meshing *m, const kr_triangle *triangle) {
    polygon face = {0};
    for (int k = 0; k < 3; k++) {
        KR_PUSH(face, m->shapes[m->own].surface.vertices.items[triangle->corners[k]]);
    }
    kr_vec3 normal = kr_vec3_unit(
        kr_vec3_cross(kr_vec3_subtract(face.items[1].position, face.items[0].position),
                      kr_vec3_subtract(face.items[2].position, face.items[0].position)));
    polygon_list pieces = {0};
    KR_PUSH(pieces, face);
    for (size_t i = 0; i < m->neighbours.count && m->mesher->work <= KR_MAX_CSG_MESHING_WORK; i++) {
        pieces = cut_by_leaf(m, pieces, &m->shapes[m->neighbours.items[i]]);
    }
    for (size_t i = 0; i < pieces.count; i++) {
        int side =
            m->mesher->work <= KR_MAX_CSG_MESHING_WORK ? classify(m, &pieces.items[i], normal) : 0;
        if (side != 0) {
            keep_piece(m, &pieces.items[i], side);
        }
        free(pieces.items[i].items);
    }
    free(pieces.items);
}

static void mesh_leaf(tree_meshing *m, const kr_bounds *boxes) {
    m->neighbours.count = 0;
    for (uint32_t i = 0; i < m->leaf_count; i++) {
        if (i != m->own && kr_bounds_overlap(boxes[i], boxes[m->own])) {
            KR_PUSH(m->neighbours, i);
        }
    }
    m->mesher->work += (double)m->leaf_count;
    const kr_surface *surface = &m->shapes[m->own].surface;
    for (size_t i = 0; i < surface->triangles.count; i++) {
        mesh_face(m, &surface->triangles.items[i]);
    }
}

bool kr_csg_mesh(kr_csg_mesher *mesher, const kr_csg_leaf *leaves, size_t leaf_count,
                 kr_surface *surface) {
    tree_meshing m = {.mesher = mesher,
                      .leaves = leaves,
                      .shapes = KR_NEW(polyhedron, leaf_count),
                      .leaf_count = leaf_count,
                      .result = surface};
    kr_bounds *boxes = KR_NEW(kr_bounds, leaf_count);
    for (size_t i = 0; i < leaf_count && mesher->work <= KR_MAX_CSG_MESHING_WORK; i++) {
        m.shapes[i] = make_polyhedron(&leaves[i].solid);
        boxes[i] = grow(kr_solid_bounds(&leaves[i].solid), BESIDE_FACE * m.shapes[i].size);
        mesher->work += WORK_A_TRIANGLE * (double)m.shapes[i].surface.triangles.count;
    }
    for (; m.own < leaf_count && mesher->work <= KR_MAX_CSG_MESHING_WORK; m.own++) {
        mesh_leaf(&m, boxes);
    }
    for (size_t i = 0; i < leaf_count; i++) {
        release_polyhedron(&m.shapes[i]);
    }
    free(boxes);
    free(m.shapes);
    free(m.neighbours.items);
    return mesher->work <= KR_MAX_CSG_MESHING_WORK;
}
