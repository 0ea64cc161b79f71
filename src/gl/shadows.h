// Shadow maps. Each light has two layers: one fitted to the draw list's focus, and one for all
// the rest, which for a light with a position is the six faces of a cube, three by two.
// Williams, "Casting Curved Shadows on Curved Surfaces" (1978).
#ifndef KR_GL_SHADOWS_H
#define KR_GL_SHADOWS_H

#include "gl/painter.h"

// As shaders/lights.glsl reads it.
typedef struct {
    kr_projection focus;  // all zeros if there is none
    kr_projection wide;   // for a cube, the face that looks along +z from the origin
    float texel_sizes[4]; // of those two, in the scene, where w is 1
} kr_shadow_lookup;

typedef struct {
    GLuint framebuffer;
    GLuint depths;
    GLuint tints; // what glass lets through, and the nearest glass's depth; 0 if there is none
    int size;
} kr_shadow_maps;

// They are at most `most_size` texels wide.
kr_shadow_maps kr_shadow_maps_create(const kr_gl *gl, size_t light_count, bool tinted,
                                     int most_size);

// `light` is in the draw list's space.
kr_shadow_lookup kr_shadow_maps_draw(const kr_shadow_maps *maps, kr_painter *painter, size_t index,
                                     const kr_light *light);

#endif
