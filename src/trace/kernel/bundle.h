// Rays travel in bundles of 64, as an array of packets. Each stage runs over the whole bundle, so
// that the CPU overlaps the packets' work, and a BVH is walked once for all.
#ifndef KR_TRACE_KERNEL_BUNDLE_H
#define KR_TRACE_KERNEL_BUNDLE_H

#include "trace/kernel/triples.h"

enum { BUNDLE = 64, PACKETS = BUNDLE / LANES, ALL_LANES = (1 << LANES) - 1 };

// Bit i is lane i % LANES of packet i / LANES. Packets with no ray in a set hold nothing valid.
typedef uint64_t ray_set;

INLINE ray_set set_of(mask lanes, size_t packet) {
    return (ray_set)lane_bits(lanes) << packet * LANES;
}

INLINE mask lanes_of(ray_set set, size_t packet) {
    ints bits = 1 << lane_numbers();
    return (splat_int((int32_t)(set >> packet * LANES)) & bits) == bits;
}

// The first lane's bit for each packet that has a ray in the set.
INLINE ray_set packets_of(ray_set set) {
    ray_set firsts = UINT64_MAX / ALL_LANES;
    ray_set lower = firsts * (ALL_LANES >> 1);
    return (((set & lower) + lower) | set) >> (LANES - 1) & firsts;
}

INLINE int count_of(ray_set set) {
    return __builtin_popcountll(set);
}

#define FOR_EACH_BIT(name, bits, divisor)                                                          \
    for (uint64_t rest_##name = (bits), (name) = 0;                                                \
         rest_##name && ((name) = (unsigned)__builtin_ctzll(rest_##name) / (divisor), true);       \
         rest_##name &= rest_##name - 1)

#define FOR_EACH_RAY(ray, set) FOR_EACH_BIT(ray, set, 1)
#define FOR_EACH_PACKET(packet, set) FOR_EACH_BIT(packet, packets_of(set), LANES)

INLINE floats splat_lane(const floats *values, size_t lane) {
    return splat(((const float *)values)[lane]);
}

INLINE triples splat_lane3(const triples *a, size_t lane) {
    return (triples){splat_lane(&a->x, lane), splat_lane(&a->y, lane), splat_lane(&a->z, lane)};
}

#endif
