#include "snapshot/texture.h"

#include <string.h>

// Beyond this many repeats a float cannot tell texels apart, and an int must hold the texel.
#define MOST_REPEATS 16384.0F
#define MOST_CELLS 1e9
// Stretches the sum of the octaves, which seldom strays far from 0, over the range of the tint.
#define NOISE_CONTRAST 1.2

typedef float channels __attribute__((vector_size(16)));

static int wrap_texel(int texel, int size, unsigned wrap) {
    if (texel >= 0 && texel < size) {
        return texel;
    }
    if (wrap == KR_TEXTURE_CLAMP) {
        return texel < 0 ? 0 : size - 1;
    }
    int period = wrap == KR_TEXTURE_MIRROR ? 2 * size : size;
    int place = (texel % period + period) % period;
    return place < size ? place : period - 1 - place;
}

typedef struct {
    int before, after;
    float fraction;
} texel_pair;

static inline texel_pair find_texels(float coordinate, int size, unsigned wrap, bool nearest) {
    float bounded = fabsf(coordinate) < MOST_REPEATS ? coordinate : 0;
    float position = bounded * (float)size - (nearest ? 0 : 0.5F);
    int before = (int)position;
    before -= (float)before > position;
    return (texel_pair){wrap_texel(before, size, wrap), wrap_texel(before + 1, size, wrap),
                        nearest ? 0 : position - (float)before};
}

static inline channels load_texel(const kr_picture *level, const float *values, int x, int y) {
    size_t index = (size_t)y * (size_t)level->width + (size_t)x;
    const uint8_t *rgb = level->pixels + 3 * index;
    float alpha = level->alpha ? (float)level->alpha[index] / 255 : 1;
    return (channels){values[rgb[0]], values[rgb[1]], values[rgb[2]], alpha};
}

static inline channels blend(channels a, channels b, float fraction) {
    return a + (b - a) * fraction;
}

// The mean of `taps` bilinear samples, spread along the span.
static channels sample_level(const kr_mipmap *mipmap, int index, kr_texture_sampler sampler,
                             const float middle[2], const float span[2], int taps) {
    const kr_picture *level = &mipmap->levels[index];
    const float *values = mipmap->values;
    bool nearest = sampler.is_nearest && index == 0;
    channels sum = {0};
    for (int i = 0; i < taps; i++) {
        float along = ((float)i + 0.5F) / (float)taps - 0.5F;
        texel_pair x =
            find_texels(middle[0] + along * span[0], level->width, sampler.wrap[0], nearest);
        texel_pair y =
            find_texels(middle[1] + along * span[1], level->height, sampler.wrap[1], nearest);
        channels top = blend(load_texel(level, values, x.before, y.before),
                             load_texel(level, values, x.after, y.before), x.fraction);
        channels bottom = blend(load_texel(level, values, x.before, y.after),
                                load_texel(level, values, x.after, y.after), x.fraction);
        sum += blend(top, bottom, y.fraction);
    }
    return sum / (float)taps;
}

void kr_texture_sample(const kr_mipmap *mipmap, kr_texture_sampler sampler,
                       const kr_footprint *footprint, float rgba[4]) {
    kr_mipmap_filter filter = kr_mipmap_choose_filter(mipmap, footprint);
    channels mean =
        sample_level(mipmap, filter.level, sampler, footprint->middle, filter.span, filter.taps);
    if (filter.coarse > 0) {
        channels coarse = sample_level(mipmap, filter.level + 1, sampler, footprint->middle,
                                       filter.span, (filter.taps + 1) / 2);
        mean = blend(mean, coarse, filter.coarse);
    }
    memcpy(rgba, &mean, sizeof mean);
}

kr_footprint kr_map_transform(const kr_map *map, const kr_footprint *footprint) {
    kr_footprint mapped;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = map->transform[axis];
        mapped.middle[axis] =
            row[0] * footprint->middle[0] + row[1] * footprint->middle[1] + row[2];
        for (int i = 0; i < 2; i++) {
            mapped.spans[i][axis] =
                row[0] * footprint->spans[i][0] + row[1] * footprint->spans[i][1];
        }
    }
    return mapped;
}

// A lattice point's slope, which is random in each axis, times the offset from that point.
static double corner_value(const uint32_t cell[3], const double offset[3]) {
    uint32_t bits = cell[0] * 0x9E3779B9U + cell[1] * 0x85EBCA6BU + cell[2] * 0xC2B2AE35U;
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    double value = 0;
    for (int axis = 0; axis < 3; axis++) {
        value += ((bits >> (8 + 8 * axis) & 0xFF) * (1 / 127.5) - 1) * offset[axis];
    }
    return value;
}

// Perlin, "Improving Noise" (2002).
static double gradient_noise(kr_vec3 point) {
    uint32_t first[3];
    double fractions[3];
    double weights[3][2];
    for (int axis = 0; axis < 3; axis++) {
        double position = kr_clamp(point.at[axis], -MOST_CELLS, MOST_CELLS);
        int32_t cell = (int32_t)position;
        cell -= cell > position;
        double t = position - cell;
        first[axis] = (uint32_t)cell;
        fractions[axis] = t;
        weights[axis][1] = t * t * t * (t * (t * 6 - 15) + 10);
        weights[axis][0] = 1 - weights[axis][1];
    }
    double sum = 0;
    for (uint32_t corner = 0; corner < 8; corner++) {
        uint32_t x = corner & 1;
        uint32_t y = corner >> 1 & 1;
        uint32_t z = corner >> 2;
        uint32_t cell[] = {first[0] + x, first[1] + y, first[2] + z};
        double offset[] = {fractions[0] - x, fractions[1] - y, fractions[2] - z};
        sum += weights[0][x] * weights[1][y] * weights[2][z] * corner_value(cell, offset);
    }
    return sum;
}

kr_vec3 kr_noise_tint(const kr_noise *noise, kr_vec3 point, double width) {
    double sum = 0;
    double frequency = 1 / noise->size;
    double amplitude = 1;
    for (int octave = 0; octave < noise->octaves; octave++) {
        double visible = kr_min(1, 2 - 2 * width * frequency); // finer detail would only flicker
        if (visible <= 0) {
            break;
        }
        // Noise is 0 at lattice points, so the octaves' lattices must not line up.
        kr_vec3 shift = kr_vec3_splat(0.37 * (octave + 1));
        sum += visible * amplitude * gradient_noise(kr_vec3_add_scaled(shift, point, frequency));
        frequency *= 2;
        amplitude /= 2;
    }
    double share = kr_clamp(0.5 + NOISE_CONTRAST * sum, 0, 1);
    return kr_vec3_add_scaled(kr_vec3_splat(1 - share), noise->tint, share);
}
