// Reads a material's maps, and its noise pattern. gl/shaders/material.glsl does the same.
#ifndef KR_SNAPSHOT_TEXTURE_H
#define KR_SNAPSHOT_TEXTURE_H

#include "image/mipmap.h"
#include "model/material.h"

// The mean red, green, blue and alpha over a footprint in the picture's own coordinates. The
// colours are light if the mipmap is decoded, and else as they are stored.
void kr_texture_sample(const kr_mipmap *mipmap, kr_texture_sampler sampler,
                       const kr_footprint *footprint, float rgba[4]);

// From a surface's texture coordinates to the picture's.
kr_footprint kr_map_transform(const kr_map *map, const kr_footprint *footprint);

// What the noise multiplies a colour by, as a screen shows it. `width` is that of the area to
// average over; it and the point are in the scene's units. The noise's size must be above 0.
kr_vec3 kr_noise_tint(const kr_noise *noise, kr_vec3 point, double width);

#endif
