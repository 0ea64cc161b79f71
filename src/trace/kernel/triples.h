// Points, directions and colours, one in each lane.
#ifndef KR_TRACE_KERNEL_TRIPLES_H
#define KR_TRACE_KERNEL_TRIPLES_H

#include "geom/bounds.h"
#include "trace/kernel/functions.h"

typedef struct {
    floats x, y, z;
} triples;

typedef struct {
    triples origin, direction;
} rays;

INLINE triples splat3(const float *values) {
    return (triples){splat(values[0]), splat(values[1]), splat(values[2])};
}

INLINE triples grey(floats value) {
    return (triples){value, value, value};
}

INLINE triples add(triples a, triples b) {
    return (triples){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE triples subtract(triples a, triples b) {
    return (triples){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE triples multiply(triples a, triples b) {
    return (triples){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE triples scale(triples a, floats factor) {
    return multiply(a, grey(factor));
}

INLINE triples add_scaled(triples a, triples b, floats factor) {
    return add(a, scale(b, factor));
}

INLINE floats dot(triples a, triples b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE triples cross(triples a, triples b) {
    return (triples){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE floats inverse_length(triples a) {
    return 1 / square_root(dot(a, a));
}

INLINE triples unit(triples a) {
    return scale(a, inverse_length(a));
}

INLINE triples magnitudes(triples a) {
    return (triples){magnitude(a.x), magnitude(a.y), magnitude(a.z)};
}

INLINE floats largest_of(triples a) {
    return maximum(a.x, maximum(a.y, a.z));
}

INLINE floats smallest_of(triples a) {
    return minimum(a.x, minimum(a.y, a.z));
}

INLINE triples pick3(mask first, triples a, triples b) {
    return (triples){pick(first, a.x, b.x), pick(first, a.y, b.y), pick(first, a.z, b.z)};
}

INLINE triples keep3(mask kept, triples a) {
    return (triples){keep(kept, a.x), keep(kept, a.y), keep(kept, a.z)};
}

INLINE triples clamp_colour(triples a) {
    return (triples){clamp_unit(a.x), clamp_unit(a.y), clamp_unit(a.z)};
}

INLINE triples spoil3(mask spoiled, triples a) {
    return (triples){spoil(spoiled, a.x), spoil(spoiled, a.y), spoil(spoiled, a.z)};
}

INLINE triples minimum3(triples a, triples b) {
    return (triples){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}

INLINE triples maximum3(triples a, triples b) {
    return (triples){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

INLINE triples negate(triples a) {
    return (triples){-a.x, -a.y, -a.z};
}

INLINE triples roughly_add_product(triples sum, triples a, triples b) {
    return (triples){roughly_multiply_add(a.x, b.x, sum.x), roughly_multiply_add(a.y, b.y, sum.y),
                     roughly_multiply_add(a.z, b.z, sum.z)};
}

// At right angles to `a`, and about as long.
INLINE triples perpendicular(triples a) {
    mask wide = magnitude(a.x) > magnitude(a.z);
    return (triples){keep(wide, -a.y), pick(wide, a.x, -a.z), keep(~wide, a.y)};
}

// Three floats from each lane's row, from `start` on. A fourth must be there to read.
INLINE triples gather3(const float *const rows[LANES], size_t start) {
    floats columns[4];
    load_columns(rows, start, columns);
    return (triples){columns[0], columns[1], columns[2]};
}

INLINE kr_vec3 get_lane(const triples *a, unsigned lane) {
    return kr_vec3_make(a->x[lane], a->y[lane], a->z[lane]);
}

INLINE void set_lane(triples *a, unsigned lane, kr_vec3 value) {
    a->x[lane] = (float)value.x;
    a->y[lane] = (float)value.y;
    a->z[lane] = (float)value.z;
}

INLINE kr_ray get_ray(const rays *packet, unsigned lane) {
    return (kr_ray){get_lane(&packet->origin, lane), get_lane(&packet->direction, lane)};
}

INLINE triples point_at(const rays *packet, floats distance) {
    return add_scaled(packet->origin, packet->direction, distance);
}

INLINE triples map_direction(const float map[3][4], triples a) {
    return (triples){dot(splat3(map[0]), a), dot(splat3(map[1]), a), dot(splat3(map[2]), a)};
}

INLINE triples map_point(const float map[3][4], triples a) {
    triples turned = map_direction(map, a);
    return (triples){turned.x + map[0][3], turned.y + map[1][3], turned.z + map[2][3]};
}

INLINE rays map_rays(const float map[3][4], const rays *packet) {
    return (rays){map_point(map, packet->origin), map_direction(map, packet->direction)};
}

// Takes a normal back out of the space that `inverse` maps into.
INLINE triples unmap_normal(const float inverse[3][4], triples n) {
    triples sum = add_scaled(scale(splat3(inverse[0]), n.x), splat3(inverse[1]), n.y);
    return add_scaled(sum, splat3(inverse[2]), n.z);
}

#endif
