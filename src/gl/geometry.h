// Triangles in OpenGL's buffers: the unit solids, and the scene's meshes.
#ifndef KR_GL_GEOMETRY_H
#define KR_GL_GEOMETRY_H

#include "gl/gl.h"
#include "snapshot/snapshot.h"

typedef struct {
    uint32_t material;
    size_t first, count; // triangles
} kr_gl_range;

// The buffers that only some meshes have.
enum { KR_GL_SECOND_UVS, KR_GL_COLOURS, KR_GL_TANGENTS, KR_GL_REST_VERTICES, KR_GL_EXTRAS };

typedef struct {
    size_t rank; // orders the meshes, whichever was made first
    GLuint vertices, indices;
    GLuint extras[KR_GL_EXTRAS];  // 0 where it has none
    bool is_smooth;               // its normals curve a surface over its facets
    KR_ARRAY(kr_gl_range) ranges; // by material
} kr_gl_mesh;

// A solid's numbers of segments are a ladder that ends at the complexity asked for.
enum { KR_DETAIL_LEVELS = 14 };

// An asset's triangles, with vertices and tangents of their own.
typedef struct {
    kr_gl_mesh mesh; // borrows all but these two buffers
    GLuint vertices, tangents;
} kr_gl_deformed_mesh;

typedef struct {
    const kr_gl *gl;
    int complexity;
    kr_gl_mesh solids[KR_SOLID_KINDS][KR_DETAIL_LEVELS]; // each made at its first use
    KR_ARRAY(kr_gl_mesh) meshes; // the assets', and after them the snapshot's own
    size_t asset_count;
    KR_ARRAY(kr_gl_deformed_mesh) deformed; // as the snapshot's
} kr_gl_geometry;

kr_gl_geometry kr_gl_geometry_create(const kr_gl *gl, const kr_assets *assets, int complexity);
void kr_gl_geometry_release(kr_gl_geometry *geometry);

void kr_gl_geometry_update(kr_gl_geometry *geometry, const kr_snapshot *snapshot);
const kr_gl_mesh *kr_gl_geometry_of_body(const kr_gl_geometry *geometry, const kr_body *body);
// The coarsest version whose outline is true to a fraction of a pixel, or else the finest.
const kr_gl_mesh *kr_gl_geometry_of_solid(kr_gl_geometry *geometry, kr_solid_kind kind,
                                          double radius_in_pixels);

#endif
