// Closed outlines in the xy plane. Their points have a z of 0.
#ifndef KR_GEOM_OUTLINE_H
#define KR_GEOM_OUTLINE_H

#include "base/array.h"
#include "math/vector.h"

#include <stdint.h>

typedef KR_ARRAY(kr_vec3) kr_outline;

// Positive if the points run counter-clockwise.
double kr_outline_area(const kr_outline *outline);
void kr_outline_reverse(kr_outline *outline);
// Whether two edges pass through each other. They may touch.
bool kr_outline_crosses_itself(const kr_outline *outline);

// Splits a counter-clockwise outline, concave or not, into at most count - 2 triangles, and
// returns how many. Takes quadratic time or more.
size_t kr_outline_triangulate(const kr_outline *outline, uint32_t (*triangles)[3]);
// Whether those triangles have the outline's area. They do not where it crosses itself at a corner.
bool kr_outline_can_be_filled(const kr_outline *outline);

// One counter-clockwise contour, with a cut to each clockwise one that is a hole in it, so that it
// can be triangulated. The caller frees it.
kr_outline kr_outline_join_holes(const kr_outline *contours, size_t count, size_t outer);

// Counter-clockwise from +x. The caller frees it.
kr_outline kr_outline_ellipse(kr_vec3 centre, double x_radius, double y_radius, int sides);

#endif
