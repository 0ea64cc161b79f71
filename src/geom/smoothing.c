// Normals for a surface that came with none.
#include "geom/surface.h"

// Faces that meet at a lesser angle, 50 degrees, are shaded as one curve.
#define CREASE_COSINE 0.64

// The hub of a larger fan keeps its faces' own normals, since the work is quadratic.
enum { MOST_FACES_AT_A_POINT = 256 };

typedef struct {
    kr_vec3 position;
    size_t index; // 3 * triangle + which of its corners
} corner;

static int compare_corners(const void *left, const void *right) {
    const corner *a = left;
    const corner *b = right;
    for (int i = 0; i < 3; i++) {
        if (a->position.at[i] != b->position.at[i]) {
            return a->position.at[i] < b->position.at[i] ? -1 : 1;
        }
    }
    return (a->index > b->index) - (a->index < b->index);
}

// Each face counts by its angle there, so that how it was split into triangles does not matter.
static void smooth_point(kr_surface_vertex *vertices, const corner *corners, size_t count) {
    kr_vec3 faces[MOST_FACES_AT_A_POINT];
    double angles[MOST_FACES_AT_A_POINT];
    for (size_t i = 0; i < count; i++) {
        size_t own = corners[i].index;
        const kr_surface_vertex *triangle = &vertices[own - own % 3];
        kr_vec3 a = kr_vec3_subtract(triangle[(own + 1) % 3].position, corners[i].position);
        kr_vec3 b = kr_vec3_subtract(triangle[(own + 2) % 3].position, corners[i].position);
        faces[i] = kr_vec3_unit(kr_vec3_cross(a, b));
        angles[i] = atan2(kr_vec3_length(kr_vec3_cross(a, b)), kr_vec3_dot(a, b));
    }
    for (size_t i = 0; i < count; i++) {
        kr_vec3 sum = kr_vec3_splat(0);
        for (size_t j = 0; j < count; j++) {
            if (kr_vec3_dot(faces[i], faces[j]) >= CREASE_COSINE) {
                sum = kr_vec3_add_scaled(sum, faces[j], angles[j]);
            }
        }
        kr_vec3_to_floats(kr_vec3_unit(sum), vertices[corners[i].index].normal);
    }
}

void kr_surface_smooth(kr_surface *surface) {
    size_t count = 3 * surface->triangles.count;
    kr_surface_vertex *vertices = KR_NEW(kr_surface_vertex, count);
    corner *corners = KR_NEW(corner, count);
    for (size_t i = 0; i < count; i++) {
        uint32_t *index = &surface->triangles.items[i / 3].corners[i % 3];
        vertices[i] = surface->vertices.items[*index];
        corners[i] = (corner){vertices[i].position, i};
        *index = (uint32_t)i;
    }
    qsort(corners, count, sizeof *corners, compare_corners);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               kr_vec3_distance(corners[end].position, corners[first].position) == 0) {
            end++;
        }
        if (end - first <= MOST_FACES_AT_A_POINT) {
            smooth_point(vertices, corners + first, end - first);
        }
    }
    free(corners);
    free(surface->vertices.items);
    surface->vertices.items = vertices;
    surface->vertices.count = surface->vertices.capacity = count;
}
