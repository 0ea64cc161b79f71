#include "geom/tessellate.h"

#include "base/array.h"
#include "geom/grid.h"

typedef struct {
    KR_ARRAY(kr_vertex) vertices;
    KR_ARRAY(kr_triangle) triangles;
} builder;

// A point of the outline that is turned about the y axis, from the top down the outside.
typedef struct {
    double radius, y;
    double normal_out, normal_up;
} outline_point;

static outline_point trace_outline(kr_solid_kind kind, int face, double v) {
    if (face != KR_CURVED_FACE) {
        return face % 2 ? (outline_point){v, 1, 0, 1} : (outline_point){1 - v, -1, 0, -1};
    }
    switch (kind) {
    case KR_SPHERE: {
        double radius = v < 1 ? sin(KR_PI * v) : 0;
        return (outline_point){radius, cos(KR_PI * v), radius, cos(KR_PI * v)};
    }
    case KR_CONE: // normals that shrink towards the apex blend without creases
        return (outline_point){v, 1 - 2 * v, v, v / 2};
    case KR_TORUS:
        return (outline_point){1, 0, -cos(2 * KR_PI * fmod(v, 1)), sin(2 * KR_PI * fmod(v, 1))};
    default:
        return (outline_point){1, 1 - 2 * v, 1, 0};
    }
}

static void add_vertex(builder *b, kr_vec3 position, kr_vec3 normal, int face, double u, double v) {
    kr_vertex vertex = {.uv = {(float)u, (float)v}};
    kr_vec3_to_floats(position, vertex.position);
    kr_vec3_to_floats(normal, vertex.normal);
    if (face != KR_CURVED_FACE) {
        kr_solid_texture_coordinates(&(kr_solid){.kind = KR_BOX}, position, face, vertex.uv);
    }
    KR_PUSH(b->vertices, vertex);
}

static void add_turned_face(builder *b, kr_solid_kind kind, int face, uint32_t segments,
                            uint32_t bands) {
    uint32_t first = (uint32_t)b->vertices.count;
    for (uint32_t band = 0; band <= bands; band++) {
        double v = (double)band / bands;
        outline_point p = trace_outline(kind, face, v);
        for (uint32_t i = 0; i <= segments; i++) {
            double angle = 2 * KR_PI * (i % segments) / segments - KR_PI;
            double x = sin(angle);
            double z = cos(angle);
            add_vertex(b, kr_vec3_make(p.radius * x, p.y, p.radius * z),
                       kr_vec3_make(p.normal_out * x, p.normal_up, p.normal_out * z), face,
                       (double)i / segments, v);
        }
    }
    for (uint32_t band = 0; band < bands; band++) {
        bool starts_on_axis = trace_outline(kind, face, (double)band / bands).radius == 0;
        bool ends_on_axis = trace_outline(kind, face, (double)(band + 1) / bands).radius == 0;
        for (uint32_t i = 0; i < segments; i++) {
            kr_grid_cell cell = kr_grid_cell_at(first + band * (segments + 1) + i, segments + 1, 0);
            if (!ends_on_axis) {
                KR_PUSH(b->triangles, cell.lower);
            }
            if (!starts_on_axis) {
                KR_PUSH(b->triangles, cell.upper);
            }
        }
    }
}

static void add_box_face(builder *b, int face) {
    static const double around[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    int axis = face / 2;
    kr_vec3 normal = kr_solid_normal(&(kr_solid){.kind = KR_BOX}, kr_vec3_make(0, 0, 0), face);
    uint32_t first = (uint32_t)b->vertices.count;
    for (int k = 0; k < 4; k++) {
        kr_vec3 position = normal;
        position.at[(axis + 1) % 3] = around[k][0] * normal.at[axis];
        position.at[(axis + 2) % 3] = around[k][1];
        add_vertex(b, position, normal, face, 0, 0);
    }
    KR_PUSH(b->triangles, (kr_triangle){.corners = {first, first + 1, first + 2}});
    KR_PUSH(b->triangles, (kr_triangle){.corners = {first, first + 2, first + 3}});
}

kr_mesh kr_tessellate(kr_solid_kind kind, int segments) {
    enum { BOTTOM = 2, TOP = 3 };
    uint32_t round = (uint32_t)segments;
    // A cone's side is straight, but its texture needs bands to run straight too.
    uint32_t bands[KR_SOLID_KINDS] = {[KR_SPHERE] = (round + 1) / 2,
                                      [KR_CYLINDER] = 1,
                                      [KR_CONE] = (round + 7) / 8,
                                      [KR_TORUS] = round};
    builder b = {0};
    if (kind == KR_BOX) {
        for (int face = 0; face < KR_CURVED_FACE; face++) {
            add_box_face(&b, face);
        }
    } else {
        add_turned_face(&b, kind, KR_CURVED_FACE, round, bands[kind]);
    }
    if (kind == KR_CYLINDER || kind == KR_CONE) {
        add_turned_face(&b, kind, BOTTOM, round, 1);
    }
    if (kind == KR_CYLINDER) {
        add_turned_face(&b, kind, TOP, round, 1);
    }
    return (kr_mesh){b.vertices.items, b.vertices.count, b.triangles.items, b.triangles.count,
                     .bounds = kr_bounds_around(kr_vec3_make(0, 0, 0), kr_vec3_make(1, 1, 1))};
}
