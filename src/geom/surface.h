// Builds the shapes that are no solids out of triangles, in doubles.
#ifndef KR_GEOM_SURFACE_H
#define KR_GEOM_SURFACE_H

#include "geom/mesh.h"
#include "geom/outline.h"

typedef struct {
    kr_vec3 position;
    float normal[3];
    float uv[2];
} kr_surface_vertex;

// A zeroed one is empty. The functions add to it, and leave materials at 0.
typedef struct {
    KR_ARRAY(kr_surface_vertex) vertices;
    KR_ARRAY(kr_triangle) triangles;
} kr_surface;

void kr_surface_release(kr_surface *surface);

// In the xy plane, facing +z. The outline is convex, or else not too long, and counter-clockwise.
void kr_surface_add_fan(kr_surface *surface, const kr_outline *convex);
void kr_surface_add_polygon(kr_surface *surface, const kr_outline *outline);
// A line through the points, with round ends and corners.
void kr_surface_add_stroke(kr_surface *surface, const kr_outline *points, bool closed,
                           double width);
// Fits a texture once over all that lies in the xy plane.
void kr_surface_fit_texture(kr_surface *surface);
// Doubles what lies in the xy plane with a copy that faces -z. Its vertices are the second half.
void kr_surface_add_back(kr_surface *surface);

// Draws what lies in the xy plane out from -depth / 2 to depth / 2 in z, with walls along its
// contours: the outer ones counter-clockwise, and the holes clockwise.
void kr_surface_extrude(kr_surface *surface, const kr_outline *contours, size_t count,
                        double depth);
// A profile of radius and height, turned about y. Going along it, the outside is to the right.
void kr_surface_add_lathe(kr_surface *surface, const kr_outline *profile);
// `reach` is half the size, and `radius` at most the least of it.
void kr_surface_add_rounded_box(kr_surface *surface, kr_vec3 reach, double radius);

// Heights in rows from -z to +z, each from -x to +x. Both counts are at least 2.
typedef struct {
    double *heights;
    size_t columns, rows;
} kr_height_grid;

// About the origin. A texture fits it once.
void kr_surface_add_heights(kr_surface *surface, kr_height_grid grid, double width, double depth);
// Repeats it instead, every `period` along x and z.
void kr_surface_tile(kr_surface *surface, double period);

// Sets normals that hide gentle bends and keep creases. Positions must be finite.
void kr_surface_smooth(kr_surface *surface);

#endif
