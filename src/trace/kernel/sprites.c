// Smoke and sparks along rays. Each sprite adds to a sum, in the tree's fixed order.
// gl/shaders/sprites.glsl draws the same.
#include "trace/kernel/walk.h"

// Smoke that halves light this often lets none through that would show.
#define DARK 10.0F

typedef struct {
    const kr_placed_sprite *sprites;
    const floats *distances;
    ray_set active;
    triples colours[PACKETS]; // times strength
    floats strengths[PACKETS];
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
INLINE floats ripple(const float cycles[4], triples offset, floats shift) {
    floats x = dot(splat3(cycles), offset) + cycles[3] + shift;
    x -= (x + 0x1.8p23F) - 0x1.8p23F; // takes off the nearest whole number
    return x * (8 - 16 * magnitude(x));
}

typedef enum { SPARKS, SMOKE, SHADOW } purpose;

INLINE void gather_packet(gathering *g, const rays *packet, size_t index, mask lanes,
                          kr_bvh_link leaf, purpose wanted) {
    for (uint32_t i = leaf.first; i < leaf.first + leaf.count; i++) {
        const kr_placed_sprite *sprite = &g->sprites[i];
        passing p = pass_by(sprite, packet);
        mask inside = lanes & (p.room > 0);
        if (!any(inside)) {
            continue;
        }
        floats weight = keep(inside, weigh(sprite, &p, g->distances[index]));
        floats brightness = weight;
        if (wanted == SMOKE) {
            floats first = ripple(sprite->waves[0], p.offset, splat(0));
            floats second = ripple(sprite->waves[1], p.offset, 0.25F * first);
            floats lump = (first + second) * minimum(2 * (1 - p.room), splat(0.5F));
            weight = keep(inside, weight * (1 + lump));
            brightness = keep(inside, weight * (1 - 0.45F * p.offset.y + 0.15F * lump));
        }
        g->strengths[index] += weight;
        if (wanted != SHADOW) {
            g->colours[index] = add_scaled(g->colours[index], splat3(sprite->colour), brightness);
        }
    }
    if (wanted == SHADOW) {
        g->active &= ~set_of(g->strengths[index] >= DARK, index);
    }
}

#define DEFINE_VISITOR(name, wanted)                                                               \
    static void name(void *g, const rays *packets, ray_set set, kr_bvh_link leaf) {                \
        FOR_EACH_PACKET(p, set) {                                                                  \
            gather_packet(g, &packets[p], p, lanes_of(set, p), leaf, wanted);                      \
        }                                                                                          \
    }

DEFINE_VISITOR(visit_sparks, SPARKS)
DEFINE_VISITOR(visit_smoke, SMOKE)
DEFINE_VISITOR(visit_shadow, SHADOW)

static gathering gather(const kr_trace_cloud *cloud, const rays *packets, ray_set set,
                        const floats *distances, leaf_visitor *visit) {
    gathering g = {cloud->sprites, distances, .active = set};
    if (cloud->count > 0) {
        walk(&cloud->bvh, packets, set, (walk_goal){distances, &g.active, false, &g, NULL}, visit);
    }
    return g;
}

void gather_sprites(const kr_trace_moment *moment, const rays *packets, ray_set set,
                    const floats *distances, veils *found) {
    gathering smoke = gather(&moment->smoke, packets, set, distances, visit_smoke);
    gathering sparks = gather(&moment->sparks, packets, set, distances, visit_sparks);
    FOR_EACH_PACKET(p, set) {
        floats kept = power_of_two(-smoke.strengths[p]);
        floats weight = (1 - kept) / maximum(smoke.strengths[p], splat(1e-20F));
        found[p] = (veils){scale(smoke.colours[p], weight), sparks.colours[p], kept};
    }
}

void dim_by_smoke(const kr_trace_moment *moment, const shadow_batch *path, triples *shares) {
    floats distances[PACKETS];
    ray_set reached = 0;
    FOR_EACH_PACKET(p, path->set) {
        distances[p] = minimum(path->distances[p], splat(FARTHEST));
        reached |= set_of(largest_of(shares[p]) > 0, p);
    }
    gathering smoke =
        gather(&moment->smoke, path->packets, path->set & reached, distances, visit_shadow);
    FOR_EACH_PACKET(p, path->set) {
        shares[p] =
            scale(shares[p], keep(lanes_of(smoke.active, p), power_of_two(-smoke.strengths[p])));
    }
}
