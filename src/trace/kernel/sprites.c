// Smoke and sparks along rays. Each sprite adds to a sum, in the tree's fixed order.
// raster/shaders/sprites.glsl draws the same.
#include "trace/kernel/walk.h"

// Smoke that halves light this often lets none through that would show.
#define DARK 10.0F

typedef struct {
    const kr_placed_sprite *sprites;
    floats distance;
    mask active;
    triples colour; // times strength
    floats strength;
} gathering;

// Where a ray comes closest to a sprite's axis.
typedef struct {
    triples offset;         // from the ray to the axis, in radii
    floats room;            // 1 on the axis, and 0 at the radius
    floats distance, along; // the ray; and from head to tail, 0..1
} passing;

INLINE passing pass_by(const kr_placed_sprite *sprite, const rays *packet) {
    triples offset = subtract(splat3(sprite->head), packet->origin);
    passing p = {.distance = dot(offset, packet->direction)};
    offset = add_scaled(offset, packet->direction, -p.distance);
    if (sprite->fade > 0) {
        floats ahead = dot(splat3(sprite->trail), packet->direction);
        triples across = add_scaled(splat3(sprite->trail), packet->direction, -ahead);
        p.along = clamp_unit(-dot(offset, across) / dot(across, across));
        offset = add_scaled(offset, across, p.along);
        p.distance += ahead * p.along;
    }
    p.offset = scale(offset, splat(1 / sprite->radius));
    p.room = 1 - dot(p.offset, p.offset);
    return p;
}

// The share of a sprite that lies before a point this many radii past its middle.
INLINE floats share_before(floats radii) {
    floats x = clamp_unit(0.5F + 0.5F * radii);
    return x * x * (3 - 2 * x);
}

INLINE floats weigh(const kr_placed_sprite *sprite, const passing *p, floats limit) {
    float shrink = 1 / sprite->radius;
    floats share =
        share_before((limit - p->distance) * shrink) - share_before(-p->distance * shrink);
    return p->room * p->room * share * (sprite->strength * (1 - sprite->fade * p->along));
}

// Like a sine, with a period of 1.
INLINE floats ripple(const float wave[4], triples offset, floats shift) {
    floats x = dot(splat3(wave), offset) + wave[3] + shift;
    x -= (x + 0x1.8p23F) - 0x1.8p23F; // takes off the nearest whole number
    return x * (8 - 16 * magnitude(x));
}

typedef enum { SPARKS, SMOKE, SHADOW } purpose;

INLINE void gather_leaf(gathering *g, const rays *packet, mask lanes, kr_bvh_link leaf,
                        purpose wanted) {
    for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
        const kr_placed_sprite *sprite = &g->sprites[i];
        passing p = pass_by(sprite, packet);
        mask inside = lanes & (p.room > 0);
        if (!any(inside)) {
            continue;
        }
        floats weight = keep(inside, weigh(sprite, &p, g->distance));
        floats brightness = weight;
        if (wanted == SMOKE) {
            floats first = ripple(sprite->waves[0], p.offset, splat(0));
            floats second = ripple(sprite->waves[1], p.offset, 0.25F * first);
            floats lump = (first + second) * minimum(2 * (1 - p.room), splat(0.5F));
            weight = keep(inside, weight * (1 + lump));
            brightness = keep(inside, weight * (1 - 0.45F * p.offset.y + 0.15F * lump));
        }
        g->strength += weight;
        if (wanted != SHADOW) {
            g->colour = add_scaled(g->colour, splat3(sprite->colour), brightness);
        }
    }
    if (wanted == SHADOW) {
        g->active &= g->strength < DARK;
    }
}

static void visit_sparks(void *g, const rays *packet, mask lanes, kr_bvh_link leaf) {
    gather_leaf(g, packet, lanes, leaf, SPARKS);
}

static void visit_smoke(void *g, const rays *packet, mask lanes, kr_bvh_link leaf) {
    gather_leaf(g, packet, lanes, leaf, SMOKE);
}

static void visit_shadow(void *g, const rays *packet, mask lanes, kr_bvh_link leaf) {
    gather_leaf(g, packet, lanes, leaf, SHADOW);
}

INLINE gathering gather(const kr_trace_cloud *cloud, const rays *packet, mask active,
                        floats distance, leaf_visitor *visit) {
    gathering g = {cloud->sprites, minimum(distance, splat(FARTHEST)),
                   .active = active & finite_rays(packet)};
    if (cloud->tree.count > 0) {
        walk(&cloud->tree, packet, g.active, (walk_goal){&g.distance, &g.active, false, &g}, visit);
    }
    return g;
}

veil find_veil(const kr_trace_frame *frame, const rays *packet, mask active, floats distance) {
    gathering smoke = gather(&frame->smoke, packet, active, distance, visit_smoke);
    gathering sparks = gather(&frame->sparks, packet, active, distance, visit_sparks);
    floats kept = power_of_two(-smoke.strength);
    floats weight = (1 - kept) / maximum(smoke.strength, splat(1e-20F));
    return (veil){add_scaled(sparks.colour, smoke.colour, weight), kept,
                  1 - kept * (1 - clamp_unit(largest_of(sparks.colour)))};
}

floats find_smoke_transmission(const kr_trace_frame *frame, const rays *packet, mask active,
                               floats distance) {
    gathering smoke = gather(&frame->smoke, packet, active, distance, visit_shadow);
    return keep(smoke.active, power_of_two(-smoke.strength));
}
