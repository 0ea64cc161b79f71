// Walks a tree of lights, each lane on its own way. See ../light_tree.c.
#include "trace/path/kernel/kernel.h"

INLINE floats find_importance(const rows *nodes, size_t offset, triples from, triples normal) {
    columns ball = read_columns(nodes, offset + offsetof(kr_light_node, centre));
    triples strength = read_columns(nodes, offset + offsetof(kr_light_node, power)).xyz;
    triples path = subtract(ball.xyz, from);
    floats squared = dot(path, path);
    // The greatest cosine at which any of the ball may be seen. It is never quite ruled out.
    floats cosine = (dot(normal, path) + ball.w) / square_root(squared + 1e-30F);
    cosine = clamp_unit(cosine + (1 - dot(normal, normal))) + 1e-3F;
    return cosine * (strength.z + strength.x / (squared + strength.y + 1e-30F));
}

// The chance of going to the first of two nodes that follow each other.
INLINE floats weigh_pair(const kr_light_tree *tree, ints firsts, triples from, triples normal) {
    rows pair = find_rows(tree->nodes, sizeof(kr_light_node), firsts);
    floats first = find_importance(&pair, 0, from, normal);
    floats second = find_importance(&pair, sizeof(kr_light_node), from, normal);
    floats chance = first / (first + second);
    return pick(chance >= 0, chance, splat(0.5F)); // it is NaN if both are dark
}

// The query's light is a node so far. Returns whether any lane has farther to go.
INLINE bool descend(const kr_light_tree *tree, light_query *query) {
    ints nodes = query->light;
    mask inner = nodes < (int32_t)tree->count;
    floats first = weigh_pair(tree, 2 * nodes & inner, query->from, query->normal);
    floats fraction = query->random.u;
    mask is_second = fraction >= first;
    floats taken = pick(is_second, 1 - first, first);
    query->random.u = pick(inner, stretch(fraction, keep(is_second, first), taken), fraction);
    query->chance *= pick(inner, taken, splat(1));
    query->light = pick_int(inner, 2 * nodes - is_second, nodes); // a mask's lanes are -1
    inner = query->light < (int32_t)tree->count;
    rows next = find_rows(tree->nodes, sizeof(kr_light_node), 2 * query->light & inner);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        __builtin_prefetch(next.of[lane]);
    }
    return any(inner);
}

// The packets take each step in turn, so that none waits for its own loads and roots.
void choose_lights(const kr_light_tree *tree, ray_set set, light_query *queries) {
    FOR_EACH_PACKET(p, set) {
        queries[p].light = splat_int(1);
        queries[p].chance = splat(1);
    }
    for (bool goes_on = tree->count > 1; goes_on;) {
        goes_on = false;
        FOR_EACH_PACKET(p, set) {
            goes_on |= descend(tree, &queries[p]);
        }
    }
    FOR_EACH_PACKET(p, set) {
        for (int lane = 0; lane < LANES; lane++) {
            queries[p].light[lane] = (int32_t)tree->nodes[queries[p].light[lane]].light;
        }
    }
}

floats find_light_chance(const kr_light_tree *tree, const triples *from, const triples *normal,
                         ints leaves) {
    floats chance = splat(1);
    for (ints nodes = leaves; any(nodes > 1); nodes >>= 1) {
        floats first = weigh_pair(tree, nodes & ~1, *from, *normal);
        chance *= pick(nodes > 1, pick((nodes & 1) != 0, 1 - first, first), splat(1));
    }
    return chance;
}
