// Walks a BVH with a bundle. The bounds of all its rays, a beam, first rule out most of a node's
// children. The rest are tested a packet at a time while packets are well filled, and else a ray at
// a time against all the children. Box tests are widened by more than their rounding, so which of
// these is used never changes what a ray meets.
// Reshetov, Soupikov and Hurley, "Multi-Level Ray Tracing Algorithm" (2005).
#ifndef KR_TRACE_KERNEL_WALK_H
#define KR_TRACE_KERNEL_WALK_H

#include "trace/kernel/kernel.h"

#define SLACK 0x1p-20F
#define LEAST_STEP 1e-20F
#define LARGEST_RAY 1e17F

enum { NODE_VECTORS = KR_BVH_WIDTH / LANES };

// The beam has passed a box's plane at (plane - origin) * inverse_direction. That bounds where it
// is inside from below if `cap` is infinity, and from above if it is minus infinity.
typedef struct {
    floats origin, inverse_direction, cap;
} beam_side;

typedef struct {
    beam_side sides[2][3]; // as a node's planes
    floats limit;          // the greatest distance that any ray cares for
    floats slack;          // for the rounding of origins
} beam;

// A ray is at x after x * inverse_direction + offset.
typedef struct {
    triples inverse_direction, offset;
} slab_rays;

typedef struct {
    triples centre, reach;
} boxes;

typedef struct {
    kr_bvh_link link;
    ray_set set;
    const float *untested; // the box's first plane in its node, or NULL
    float distance;        // before which no ray enters
} pending_child;

// The search that the walk serves: the distances and the active set may shrink at each leaf.
typedef struct {
    const floats *distances;
    const ray_set *active;
    bool nearest_first; // otherwise the order is fixed, whatever the rays
    void *context;
    const kr_trace_triangles *triangles; // of a mesh, to be fetched ahead
} walk_goal;

typedef void leaf_visitor(void *context, const rays *packets, ray_set set, kr_bvh_link leaf);

INLINE floats safe_inverse(floats step) {
    return flip_by(1 / maximum(magnitude(step), splat(LEAST_STEP)), step);
}

INLINE void bound_axis(beam *b, int axis, floats low, floats high, floats slowest, floats fastest) {
    floats rising = safe_inverse(largest_lane(fastest));
    floats falling = safe_inverse(smallest_lane(slowest));
    b->sides[0][axis] =
        (beam_side){largest_lane(high) + b->slack, rising, flip_by(splat(INFINITY), rising)};
    b->sides[1][axis] =
        (beam_side){smallest_lane(low) - b->slack, falling, flip_by(splat(-INFINITY), falling)};
}

typedef struct {
    rays low, high;
    floats limit;
} ranges;

INLINE void add_to_ranges(ranges *r, triples origin, triples direction, floats distance) {
    r->low = (rays){minimum3(origin, r->low.origin), minimum3(direction, r->low.direction)};
    r->high = (rays){maximum3(origin, r->high.origin), maximum3(direction, r->high.direction)};
    r->limit = maximum(distance, r->limit);
}

INLINE ranges find_ranges(const rays *packets, ray_set set, const floats *distances) {
    triples most = grey(splat(INFINITY));
    ranges r = {{most, most}, {negate(most), negate(most)}, splat(0)};
    if (set == UINT64_MAX) {
#pragma GCC unroll 8
        for (size_t p = 0; p < PACKETS; p++) {
            add_to_ranges(&r, packets[p].origin, packets[p].direction, distances[p]);
        }
        return r;
    }
    FOR_EACH_PACKET(p, set) {
        mask idle = lanes_of(~set, p);
        add_to_ranges(&r, spoil3(idle, packets[p].origin), spoil3(idle, packets[p].direction),
                      spoil(idle, distances[p]));
    }
    return r;
}

INLINE floats size_of(const rays *packet) {
    return largest_of(maximum3(magnitudes(packet->origin), magnitudes(packet->direction)));
}

// Takes rays that overflow has spoiled out of the set.
INLINE beam bound_rays(const rays *packets, ray_set *set, const floats *distances) {
    ranges r = find_ranges(packets, *set, distances);
    floats farthest = maximum(largest_of(r.high.origin), -smallest_of(r.low.origin));
    floats fastest = maximum(largest_of(r.high.direction), -smallest_of(r.low.direction));
    if (any(maximum(farthest, fastest) > LARGEST_RAY)) {
        FOR_EACH_PACKET(p, *set) {
            *set &= ~set_of(~(size_of(&packets[p]) <= LARGEST_RAY), p);
        }
        r = find_ranges(packets, *set, distances);
        farthest = maximum(largest_of(r.high.origin), -smallest_of(r.low.origin));
    }
    rays low = r.low;
    rays high = r.high;
    beam b;
    b.limit = largest_lane(r.limit);
    b.slack = SLACK * largest_lane(farthest);
    bound_axis(&b, 0, low.origin.x, high.origin.x, low.direction.x, high.direction.x);
    bound_axis(&b, 1, low.origin.y, high.origin.y, low.direction.y, high.direction.y);
    bound_axis(&b, 2, low.origin.z, high.origin.z, low.direction.z, high.direction.z);
    return b;
}

// Returns a bit for each child that the beam may enter.
INLINE unsigned test_beam(const kr_bvh_node *node, const beam *b, floats *entries) {
    unsigned entered = 0;
    for (size_t part = 0; part < NODE_VECTORS; part++) {
        floats in = splat(0);
        floats out = b->limit;
#pragma GCC unroll 6
        for (int plane = 0; plane < 6; plane++) {
            const beam_side *side = &b->sides[plane / 3][plane % 3];
            floats at = load_floats(&node->planes[plane / 3][plane % 3][part * LANES]);
            floats passed = (at - side->origin) * side->inverse_direction;
            in = maximum(in, minimum(passed, side->cap));
            out = minimum(out, maximum(passed, side->cap));
        }
        entries[part] = in * (1 - SLACK);
        entered |= lane_bits(entries[part] <= out) << part * LANES;
    }
    return entered;
}

INLINE boxes widen_boxes(triples low, triples high, floats slack) {
    triples size = maximum3(magnitudes(low), magnitudes(high));
    return (boxes){
        scale(add(low, high), splat(0.5F)),
        add_scaled(add_scaled(grey(slack), size, splat(SLACK)), subtract(high, low), splat(0.5F))};
}

// An unused child's centre is NaN, which no ray enters.
INLINE mask enter_boxes(const boxes *b, triples inverse_direction, triples offset, floats limit,
                        floats *entry) {
    triples middle = roughly_add_product(offset, b->centre, inverse_direction);
    triples steepness = magnitudes(inverse_direction);
    *entry =
        maximum(splat(0), largest_of(roughly_add_product(middle, negate(b->reach), steepness)));
    return *entry <= minimum(limit, smallest_of(roughly_add_product(middle, b->reach, steepness)));
}

INLINE ray_set test_packets(const float *planes, const slab_rays *slabs, ray_set set,
                            const floats *distances, floats slack) {
    enum { W = KR_BVH_WIDTH, LOW_Z = 2 * W, HIGH_X = 3 * W, HIGH_Y = 4 * W, HIGH_Z = 5 * W };
    boxes box = widen_boxes(
        (triples){splat(planes[0]), splat(planes[W]), splat(planes[LOW_Z])},
        (triples){splat(planes[HIGH_X]), splat(planes[HIGH_Y]), splat(planes[HIGH_Z])}, slack);
    floats entry;
    if (set == UINT64_MAX &&
        !any(
            ~(enter_boxes(&box, slabs[0].inverse_direction, slabs[0].offset, distances[0], &entry) &
              enter_boxes(&box, slabs[PACKETS - 1].inverse_direction, slabs[PACKETS - 1].offset,
                          distances[PACKETS - 1], &entry)))) {
        return set; // what lies between opposite corners is likely to enter too
    }
    ray_set entered = 0;
    FOR_EACH_PACKET(p, set) {
        entered |= set_of(
            enter_boxes(&box, slabs[p].inverse_direction, slabs[p].offset, distances[p], &entry),
            p);
    }
    return set & entered;
}

INLINE triples load_corners(const float planes[3][KR_BVH_WIDTH], size_t part) {
    return (triples){load_floats(&planes[0][part * LANES]), load_floats(&planes[1][part * LANES]),
                     load_floats(&planes[2][part * LANES])};
}

// The rays that enter each child, as the two halves of a set.
typedef struct {
    words low[NODE_VECTORS], high[NODE_VECTORS];
} child_sets;

INLINE void add_ray_to_sets(size_t ray, mask children, words *low, words *high) {
#define FOUR_BITS(i) 1U << (i), 2U << (i), 4U << (i), 8U << (i)
    static const uint32_t bits[BUNDLE + 32] = {[32] = FOUR_BITS(0), FOUR_BITS(4),  FOUR_BITS(8),
                                               FOUR_BITS(12),       FOUR_BITS(16), FOUR_BITS(20),
                                               FOUR_BITS(24),       FOUR_BITS(28)};
#undef FOUR_BITS
    *low |= (words)children & bits[32 + ray];
    *high |= (words)children & bits[ray];
}

INLINE ray_set set_of_child(const child_sets *sets, size_t child) {
    return (ray_set)((const uint32_t *)sets->high)[child] << 32 |
           ((const uint32_t *)sets->low)[child];
}

INLINE unsigned test_rays(const kr_bvh_node *node, const slab_rays *slabs, ray_set set,
                          const floats *distances, floats slack, floats *entries,
                          child_sets *sets) {
    unsigned entered = 0;
    for (size_t part = 0; part < NODE_VECTORS; part++) {
        boxes children = widen_boxes(load_corners(node->planes[0], part),
                                     load_corners(node->planes[1], part), slack);
        words low = {0};
        words high = {0};
        floats first = splat(INFINITY);
        FOR_EACH_RAY(ray, set) {
            const slab_rays *own = &slabs[ray / LANES];
            floats entry;
            mask inside = enter_boxes(&children, splat_lane3(&own->inverse_direction, ray % LANES),
                                      splat_lane3(&own->offset, ray % LANES),
                                      splat_lane(distances, ray), &entry);
            add_ray_to_sets(ray, inside, &low, &high);
            first = minimum(spoil(~inside, entry), first);
        }
        sets->low[part] = low;
        sets->high[part] = high;
        entries[part] = first;
        entered |= lane_bits((low | high) != 0) << part * LANES;
    }
    return entered;
}

INLINE void fetch_ahead(const void *start, size_t size) {
#pragma GCC unroll 5
    for (size_t offset = 0; offset < size; offset += 64) {
        __builtin_prefetch((const char *)start + offset);
    }
}

// A large mesh does not fit the cache.
INLINE void fetch_child(const kr_bvh *bvh, kr_bvh_link link, walk_goal goal) {
    if (goal.triangles) {
        fetch_ahead(link.count ? (const void *)&goal.triangles[link.first / KR_BVH_WIDTH]
                               : &bvh->nodes[link.first],
                    sizeof(kr_bvh_node) + 1);
    }
}

INLINE pending_child *push_child(pending_child *top, const pending_child *bottom,
                                 pending_child child, bool nearest_first) {
    pending_child *slot = top;
    for (; nearest_first && slot > bottom && slot[-1].distance < child.distance; slot--) {
        *slot = slot[-1];
    }
    *slot = child;
    return top + 1;
}

INLINE pending_child *open_node(pending_child *top, const kr_bvh *bvh, const kr_bvh_node *node,
                                const beam *b, const slab_rays *slabs, ray_set set,
                                walk_goal goal) {
    const pending_child *bottom = top;
    floats entries[NODE_VECTORS];
    int ray_count = count_of(set);
    int child_cost = count_of(packets_of(set)) + 3; // in tests of one ray
    if (ray_count > 2 * child_cost) {
        unsigned entered = test_beam(node, b, entries);
        if (count_of(entered) * child_cost <= ray_count * NODE_VECTORS) {
            FOR_EACH_BIT(i, entered, 1) {
                pending_child child = {node->children[i], set, &node->planes[0][0][i],
                                       ((const float *)entries)[i]};
                fetch_child(bvh, child.link, goal);
                top = push_child(top, bottom, child, goal.nearest_first);
            }
            return top;
        }
    }
    child_sets sets;
    FOR_EACH_BIT(i, test_rays(node, slabs, set, goal.distances, b->slack, entries, &sets), 1) {
        pending_child child = {node->children[i], set_of_child(&sets, i), NULL,
                               ((const float *)entries)[i]};
        fetch_child(bvh, child.link, goal);
        top = push_child(top, bottom, child, goal.nearest_first);
    }
    return top;
}

INLINE ray_set rays_reaching(const floats *distances, ray_set set, float distance) {
    ray_set reaching = 0;
    FOR_EACH_PACKET(p, set) {
        reaching |= set_of(distances[p] >= distance, p);
    }
    return set & reaching;
}

INLINE void walk(const kr_bvh *bvh, const rays *packets, ray_set set, walk_goal goal,
                 leaf_visitor *visit) {
    beam b = bound_rays(packets, &set, goal.distances);
    floats entries[NODE_VECTORS];
    if (!set || !test_beam(bvh->nodes, &b, entries)) {
        return;
    }
    slab_rays slabs[PACKETS];
    FOR_EACH_PACKET(p, set) {
        triples d = packets[p].direction;
        slabs[p].inverse_direction =
            (triples){safe_inverse(d.x), safe_inverse(d.y), safe_inverse(d.z)};
        slabs[p].offset = negate(multiply(packets[p].origin, slabs[p].inverse_direction));
    }
    pending_child stack[KR_BVH_STACK_SIZE];
    stack[0] = (pending_child){.set = set};
    for (pending_child *top = stack + 1; top > stack;) {
        pending_child next = *--top;
        set = next.set & *goal.active;
        if (next.untested) {
            set = test_packets(next.untested, slabs, set, goal.distances, b.slack);
        } else if (goal.nearest_first) {
            set = rays_reaching(goal.distances, set, next.distance);
        }
        if (set && next.link.count == 0) {
            top = open_node(top, bvh, &bvh->nodes[next.link.first], &b, slabs, set, goal);
        } else if (set) {
            visit(goal.context, packets, set, next.link);
        }
    }
}

#endif
