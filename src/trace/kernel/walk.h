// Walks a BVH with a packet. Rays that are alike form a beam, whose bounds are tested against all
// of a node's children at once, so that a packet costs no more than a single ray until the leaves.
#ifndef KR_TRACE_KERNEL_WALK_H
#define KR_TRACE_KERNEL_WALK_H

#include "trace/kernel/kernel.h"

// Widens box tests by more than their rounding, so that they never hide a hit from any ray.
#define WIDER (1 + 0x1p-20F)

// One axis of a beam. Its rays all run the same way along it.
typedef struct {
    floats leading, trailing; // the origins that are farthest ahead and behind
    floats fastest, slowest;  // distance for each unit along the axis, with its sign
    int backward;
} beam_axis;

typedef struct {
    beam_axis axes[3];
    floats limit; // the greatest distance that any ray still cares for
} beam;

typedef struct {
    kr_bvh_link link;
    float distance;
} pending_child;

// The search that the walk serves: `distance` and `active` may shrink at each leaf.
typedef struct {
    const floats *distance;
    const mask *active;
    bool nearest_first; // otherwise the order is fixed, whatever the rays
    void *context;
} walk_goal;

typedef void leaf_visitor(void *context, const rays *packet, mask lanes, kr_bvh_link leaf);

INLINE beam_axis bound_axis(floats origin, floats step, mask lanes, int leader, bool alone) {
    floats way = spread_lane(step, leader);
    floats ahead = flip_by(origin, way);
    floats speed = maximum(magnitude(step), splat(1e-20F));
    floats leading = spread_lane(ahead, leader);
    floats trailing = leading;
    floats fastest = spread_lane(speed, leader);
    floats slowest = fastest;
    if (!alone) {
        ahead = pick(lanes, ahead, leading);
        speed = pick(lanes, speed, fastest);
        leading = largest_lane(ahead);
        trailing = -largest_lane(-ahead);
        fastest = largest_lane(speed);
        slowest = -largest_lane(-speed);
    }
    return (beam_axis){flip_by(leading, way), flip_by(trailing, way), flip_by(1 / fastest, way),
                       flip_by(WIDER / slowest, way), (int)(lane_bits((mask)way >> 31) & 1)};
}

// Returns a bit for each child that the beam may enter.
INLINE unsigned test_children(const kr_bvh_node *node, const beam *b, float *distances) {
    unsigned entered = 0;
    for (int first = 0; first < KR_BVH_WIDTH; first += LANES) {
        floats in = splat(0);
        floats out = b->limit;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const beam_axis *a = &b->axes[axis];
            floats near = load_floats(&node->planes[a->backward][axis][first]);
            floats far = load_floats(&node->planes[!a->backward][axis][first]);
            in = maximum(in, (near - a->leading) * a->fastest);
            out = minimum(out, (far - a->trailing) * a->slowest);
        }
        memcpy(distances + first, &in, sizeof in);
        entered |= lane_bits(in <= out) << first;
    }
    return entered;
}

INLINE pending_child *push_children(pending_child *top, const kr_bvh_node *node, unsigned entered,
                                    const float *distances, bool nearest_first) {
    const pending_child *bottom = top;
    for (; entered; entered &= entered - 1) {
        int i = __builtin_ctz(entered);
        pending_child *slot = top++;
        for (; nearest_first && slot > bottom && slot[-1].distance < distances[i]; slot--) {
            *slot = slot[-1];
        }
        *slot = (pending_child){node->children[i], distances[i]};
    }
    return top;
}

INLINE void walk_beam(const kr_bvh *bvh, const rays *packet, mask lanes, int leader, walk_goal goal,
                      leaf_visitor *visit) {
    bool alone = lane_bits(lanes) == 1U << leader;
    beam b = {{bound_axis(packet->origin.x, packet->direction.x, lanes, leader, alone),
               bound_axis(packet->origin.y, packet->direction.y, lanes, leader, alone),
               bound_axis(packet->origin.z, packet->direction.z, lanes, leader, alone)},
              largest_lane(keep(lanes, *goal.distance)) * WIDER};
    pending_child stack[KR_BVH_STACK_SIZE];
    pending_child *top = stack;
    for (kr_bvh_link link = {0, 0};;) {
        if (link.count == 0) {
            const kr_bvh_node *node = &bvh->nodes[link.first];
            float distances[KR_BVH_WIDTH];
            unsigned entered = test_children(node, &b, distances);
            if (entered && !(entered & (entered - 1))) {
                link = node->children[__builtin_ctz(entered)];
                continue;
            }
            top = push_children(top, node, entered, distances, goal.nearest_first);
        } else {
            visit(goal.context, packet, lanes, link);
            lanes &= *goal.active;
            if (!any(lanes)) {
                return;
            }
            if (goal.nearest_first) {
                b.limit = largest_lane(keep(lanes, *goal.distance)) * WIDER;
            }
        }
        do {
            if (top-- == stack) {
                return;
            }
        } while (goal.nearest_first && top->distance > b.limit[0]);
        link = top->link;
    }
}

INLINE mask rays_like(const kr_trace_tree *tree, const rays *packet, int leader) {
    triples d = packet->direction;
    triples lead = spread_lane3(d, leader);
    mask alike =
        (((ints)d.x ^ (ints)lead.x) | ((ints)d.y ^ (ints)lead.y) | ((ints)d.z ^ (ints)lead.z)) >= 0;
    if (tree->origin_tolerance < INFINITY) {
        triples apart = subtract(packet->origin, spread_lane3(packet->origin, leader));
        alike &= largest_of(magnitudes(apart)) <= tree->origin_tolerance;
        alike &= largest_of(magnitudes(subtract(d, lead))) <=
                 tree->direction_tolerance * largest_of(magnitudes(lead));
    }
    return alike | (lane_numbers() == leader);
}

// The rays must be finite, and so must goal.distance: then no ray enters an unused child.
INLINE void walk(const kr_trace_tree *tree, const rays *packet, mask lanes, walk_goal goal,
                 leaf_visitor *visit) {
    while (any(lanes)) {
        int leader = first_lane(lanes);
        mask together = lanes & rays_like(tree, packet, leader);
        walk_beam(&tree->bvh, packet, together, leader, goal, visit);
        lanes &= ~together;
    }
}

// Leaves out rays that overflow has spoiled.
INLINE mask finite_rays(const rays *packet) {
    triples size = add(magnitudes(packet->origin), magnitudes(packet->direction));
    return size.x + size.y + size.z < 1e30F;
}

#endif
