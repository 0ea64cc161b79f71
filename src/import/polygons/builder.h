// Makes a prototype's triangles from the faces of an OBJ, PLY or STL file.
#ifndef KR_IMPORT_POLYGONS_BUILDER_H
#define KR_IMPORT_POLYGONS_BUILDER_H

#include "import/import.h"

// What shot files call the material of faces that have none.
#define KR_DEFAULT_MATERIAL "DefaultMaterial"
// The grey of a PLY or STL file that has no colours.
#define KR_PLAIN_GREY 0.85

// Cutting up a concave face costs its corners squared. A model may spend so much, and more for each
// byte of its files.
enum { KR_FREE_CONCAVE_WORK = 25000000, KR_CONCAVE_WORK_PER_BYTE = 200 };

typedef struct {
    float rgba[4]; // as a screen shows it, 0..1
} kr_face_colour;

typedef struct {
    kr_surface_vertex vertex; // a normal of zero is worked out later
    uint32_t point;           // its position's index in the file; 0 if the format has none
    bool has_colour;
    kr_face_colour colour;
} kr_face_corner;

// Start from a zeroed one with its import.
typedef struct {
    kr_import *import;
    KR_ARRAY(kr_face_corner) face;    // the corners of the face that is being read
    kr_surface surface;               // until the end, each triangle has vertices of its own
    KR_ARRAY(kr_face_colour) colours; // by vertex, up to the last that has one
    KR_ARRAY(uint32_t) points;        // by vertex
    bool lacks_normals;
    size_t concave_work;
} kr_polygon_builder;

// Whether a position is finite, and within KR_MAX_MAGNITUDE.
bool kr_is_sound_position(kr_vec3 position);
#define KR_UNSOUND_POSITION "a vertex is not finite, or is past the limit of 1e30"

// These two leave a value that is not finite at zero. These formats' v runs up the picture.
void kr_face_corner_set_normal(kr_face_corner *corner, kr_vec3 normal);
void kr_face_corner_set_uv(kr_face_corner *corner, double u, double v);
// `white` is the value of a full channel.
void kr_face_corner_set_colour(kr_face_corner *corner, const double rgba[4], double white);

// Cuts `face` into triangles, and empties it.
void kr_polygon_builder_end_face(kr_polygon_builder *builder, uint32_t material);
// Unless the import has failed, gives the prototype the triangles. Releases the builder.
void kr_polygon_builder_finish(kr_polygon_builder *builder);

// Adds the matte material of a format that has none, and returns its index.
uint32_t kr_polygon_builder_add_material(kr_polygon_builder *builder, kr_vec3 colour,
                                         int32_t texture);

#endif
