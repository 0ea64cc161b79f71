// A tree of lights, from which a point picks one by how much light each side would give it (Conty
// Estevez and Kulla 2018). Ranges are cut at their median, so the tree needs no links.
#include "trace/path/prepared.h"

static size_t count_leaves_under(size_t node, size_t count) {
    size_t found = 0;
    for (size_t first = node, end = node + 1; first < 2 * count; first *= 2, end *= 2) {
        size_t from = first > count ? first : count;
        size_t to = end < 2 * count ? end : 2 * count;
        found += to > from ? to - from : 0;
    }
    return found;
}

static kr_bounds bound_centres(const kr_light_node *leaves, size_t count) {
    kr_bounds bounds = kr_bounds_empty();
    for (size_t i = 0; i < count; i++) {
        bounds = kr_bounds_add(bounds, kr_vec3_from_floats(leaves[i].centre));
    }
    return bounds;
}

// Hoare's selection: moves the `wanted` leaves that are lowest along the axis to the front. It
// gives up on an input that defeats it, which makes only the tree worse.
static void select_lowest(kr_light_node *leaves, size_t count, size_t wanted, int axis) {
    enum { MOST_ROUNDS = 64 };
    ptrdiff_t low = 0;
    ptrdiff_t high = (ptrdiff_t)count - 1;
    for (int round = 0; low < high && round < MOST_ROUNDS; round++) {
        float pivot = leaves[(low + high) / 2].centre[axis];
        ptrdiff_t left = low;
        ptrdiff_t right = high;
        while (left <= right) {
            while (leaves[left].centre[axis] < pivot) {
                left++;
            }
            while (leaves[right].centre[axis] > pivot) {
                right--;
            }
            if (left <= right) {
                kr_light_node moved = leaves[left];
                leaves[left++] = leaves[right];
                leaves[right--] = moved;
            }
        }
        low = right < (ptrdiff_t)wanted ? left : low;
        high = left > (ptrdiff_t)wanted ? right : high;
    }
}

// The ball is centred on the lights' power, so that a faint one far off does not mislead.
static kr_light_node join(const kr_light_node *a, const kr_light_node *b) {
    kr_light_node both = {.power = a->power + b->power, .steady = a->steady + b->steady};
    float total = both.power + both.steady;
    float share = total > 0 ? (b->power + b->steady) / total : 0.5F;
    kr_vec3 from = kr_vec3_from_floats(a->centre);
    kr_vec3 apart = kr_vec3_subtract(kr_vec3_from_floats(b->centre), from);
    float gap = (float)kr_vec3_length(apart);
    kr_vec3_to_floats(kr_vec3_add_scaled(from, apart, share), both.centre);
    both.radius = fmaxf(a->radius + share * gap, b->radius + (1 - share) * gap);
    // It also holds the lights' mean square distance from the centre.
    both.softening = a->softening + share * (b->softening - a->softening + (1 - share) * gap * gap);
    return both;
}

static void build_node(kr_light_tree *tree, size_t node, kr_light_node *leaves, size_t count) {
    if (count == 1) {
        tree->nodes[node] = *leaves;
        tree->leaves[leaves->light] = (uint32_t)node;
        return;
    }
    kr_vec3 reach = kr_bounds_reach(bound_centres(leaves, count));
    int axis = reach.y > reach.x;
    axis = reach.z > reach.at[axis] ? 2 : axis;
    size_t first_count = count_leaves_under(2 * node, tree->count);
    select_lowest(leaves, count, first_count, axis);
    build_node(tree, 2 * node, leaves, first_count);
    build_node(tree, 2 * node + 1, leaves + first_count, count - first_count);
    tree->nodes[node] = join(&tree->nodes[2 * node], &tree->nodes[2 * node + 1]);
}

kr_light_tree kr_light_tree_build(kr_light_node *leaves, size_t count) {
    if (count == 0) {
        return (kr_light_tree){0};
    }
    // Two siblings fill a line of the cache. Idle lanes read the pair before the root's children.
    kr_light_tree tree = {kr_allocate_aligned(2 * count, sizeof(kr_light_node)),
                          KR_NEW(uint32_t, count), count};
    tree.nodes[0] = (kr_light_node){0};
    build_node(&tree, 1, leaves, count);
    return tree;
}

void kr_light_tree_release(kr_light_tree *tree) {
    free(tree->nodes);
    free(tree->leaves);
    *tree = (kr_light_tree){0};
}
