// Triangle meshes, in floats.
#ifndef KR_GEOM_MESH_H
#define KR_GEOM_MESH_H

#include "geom/bounds.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    float position[3];
    float normal[3]; // a unit vector, or zero for the face's own
    float uv[2];
} kr_vertex;

typedef struct {
    uint32_t corners[3]; // counter-clockwise from the front
    uint32_t material;
} kr_triangle;

typedef struct {
    kr_vertex *vertices;
    size_t vertex_count;
    kr_triangle *triangles;
    size_t triangle_count;
    kr_bounds bounds;
    // Each of these has an item a vertex, or is NULL.
    float (*second_uvs)[2];
    float (*colours)[4];  // linear red, green and blue, and alpha; they multiply the material's
    float (*tangents)[4]; // as in glTF: towards +u, then +1 or -1 for the bitangent's side
} kr_mesh;

void kr_mesh_release(kr_mesh *mesh);

// Whether its normals curve a surface over its facets: some triangle's are not all the same.
bool kr_mesh_is_smooth(const kr_mesh *mesh);

// Sets the vertices' positions, and the bounds, in a working space around `positions`.
// Returns the map from that space to theirs.
kr_affine kr_mesh_set_positions(kr_mesh *mesh, const kr_vec3 *positions);

// A copy of `mesh` under a singular map, with face normals. `*frame` is that map on entry, and
// on return the regular map under which to draw the copy.
kr_mesh kr_mesh_flatten(const kr_mesh *mesh, kr_affine *frame);

#endif
