#include "geom/bvh.h"

#include "base/memory.h"

#include <string.h>

// Below SAH_LEVELS, ranges are halved instead, which bounds the depth for any input.
enum { BINS = 16, SAH_LEVELS = KR_BVH_MOST_LEVELS - 12 };

#define MARGIN 0x1p-21

typedef float corner __attribute__((vector_size(16)));
typedef int32_t corner_mask __attribute__((vector_size(16)));

typedef struct {
    corner low, high;
} box;

// Boxes are sorted in place with their indices, so that building reads memory in order.
typedef struct {
    box *boxes;
    kr_bvh bvh;
    size_t node_capacity, leaf_size;
} builder;

typedef struct {
    size_t first, count;
    box bounds, centres; // centres are doubled
} range;

static const box empty_box = {{INFINITY, INFINITY, INFINITY, INFINITY},
                              {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};

kr_bvh_box kr_bvh_box_around(kr_bounds bounds) {
    kr_bvh_box padded = {0};
    for (int i = 0; i < 3; i++) {
        double margin = MARGIN * kr_max(fabs(bounds.low.at[i]), fabs(bounds.high.at[i]));
        padded.low[i] = (float)(bounds.low.at[i] - margin);
        padded.high[i] = (float)(bounds.high.at[i] + margin);
    }
    return padded;
}

static corner choose(corner_mask first, corner a, corner b) {
    return (corner)((first & (corner_mask)a) | (~first & (corner_mask)b));
}

static box join(box a, box b) {
    return (box){choose(b.low < a.low, b.low, a.low), choose(b.high > a.high, b.high, a.high)};
}

static float half_area(box b) {
    corner size = b.high - b.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

static range measure(const builder *b, size_t first, size_t count) {
    range r = {first, count, empty_box, empty_box};
    for (size_t i = first; i < first + count; i++) {
        corner centre = b->boxes[i].low + b->boxes[i].high;
        r.bounds = join(r.bounds, b->boxes[i]);
        r.centres = join(r.centres, (box){centre, centre});
    }
    return r;
}

typedef struct {
    corner origin, scale;
} binning;

static corner_mask find_bins(binning bins, box b) {
    static const corner zero = {0};
    static const corner last = {BINS - 1, BINS - 1, BINS - 1, BINS - 1};
    corner position = (b.low + b.high - bins.origin) * bins.scale;
    position = choose(position > zero, position, zero); // NaN goes to the first bin
    return __builtin_convertvector(choose(position < last, position, last), corner_mask);
}

typedef struct {
    int axis; // -1 if no plane separates the range
    int first_right_bin;
    float cost;
} split_plane;

typedef struct {
    box bounds[BINS];
    size_t counts[BINS];
} axis_bins;

// The surface area heuristic: a side costs its area times its number of boxes.
static void improve_split(const axis_bins *bins, int axis, size_t total, split_plane *best) {
    float right_areas[BINS];
    box side = empty_box;
    for (int i = BINS - 1; i > 0; i--) {
        side = join(side, bins->bounds[i]);
        right_areas[i] = half_area(side);
    }
    side = empty_box;
    size_t left = 0;
    for (int i = 1; i < BINS; i++) {
        if (bins->counts[i - 1] == 0) {
            continue;
        }
        side = join(side, bins->bounds[i - 1]);
        left += bins->counts[i - 1];
        float cost = half_area(side) * (float)left + right_areas[i] * (float)(total - left);
        if (left < total && cost < best->cost) {
            *best = (split_plane){axis, i, cost};
        }
    }
}

static split_plane find_split(const builder *b, range r, binning bins) {
    axis_bins axes[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < BINS; i++) {
            axes[axis].bounds[i] = empty_box;
            axes[axis].counts[i] = 0;
        }
    }
    for (size_t i = r.first; i < r.first + r.count; i++) {
        corner_mask bin = find_bins(bins, b->boxes[i]);
        for (int axis = 0; axis < 3; axis++) {
            axes[axis].bounds[bin[axis]] = join(axes[axis].bounds[bin[axis]], b->boxes[i]);
            axes[axis].counts[bin[axis]]++;
        }
    }
    split_plane best = {-1, 0, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        improve_split(&axes[axis], axis, r.count, &best);
    }
    return best;
}

// Reorders the range into two sides, and returns the size of the first.
static size_t partition(builder *b, range r, int level) {
    binning bins = {r.centres.low, (float)BINS / (r.centres.high - r.centres.low)};
    split_plane plane = level < SAH_LEVELS ? find_split(b, r, bins) : (split_plane){.axis = -1};
    if (plane.axis < 0) {
        return r.count / 2;
    }
    size_t left_end = r.first;
    for (size_t i = r.first; i < r.first + r.count; i++) {
        box moved = b->boxes[i];
        if (find_bins(bins, moved)[plane.axis] < plane.first_right_bin) {
            uint32_t index = b->bvh.order[i];
            b->boxes[i] = b->boxes[left_end];
            b->bvh.order[i] = b->bvh.order[left_end];
            b->boxes[left_end] = moved;
            b->bvh.order[left_end++] = index;
        }
    }
    return left_end - r.first;
}

// Splits the widest part again and again, until the node is full or all parts are leaves.
static int divide(builder *b, range whole, int level, range parts[KR_BVH_WIDTH]) {
    parts[0] = whole;
    int count = whole.count > 0;
    for (; count < KR_BVH_WIDTH; count++) {
        int chosen = -1;
        float most = 0;
        for (int i = 0; i < count; i++) {
            float size = level < SAH_LEVELS ? half_area(parts[i].bounds) : (float)parts[i].count;
            if (parts[i].count > b->leaf_size && (chosen < 0 || size > most)) {
                chosen = i;
                most = size;
            }
        }
        if (chosen < 0) {
            break;
        }
        range r = parts[chosen];
        size_t left = partition(b, r, level);
        parts[chosen] = measure(b, r.first, left);
        parts[count] = measure(b, r.first + left, r.count - left);
    }
    return count;
}

static uint32_t add_node(builder *b) {
    if (b->bvh.node_count == b->node_capacity) {
        b->node_capacity *= 2;
        kr_bvh_node *nodes = kr_allocate_aligned(b->node_capacity, sizeof *nodes);
        memcpy(nodes, b->bvh.nodes, b->bvh.node_count * sizeof *nodes);
        free(b->bvh.nodes);
        b->bvh.nodes = nodes;
    }
    return (uint32_t)b->bvh.node_count++;
}

static uint32_t build_node(builder *b, range whole, int level) {
    uint32_t index = add_node(b);
    range parts[KR_BVH_WIDTH];
    int count = divide(b, whole, level, parts);
    kr_bvh_node node = {0};
    for (int i = 0; i < KR_BVH_WIDTH; i++) {
        box bounds = i < count ? parts[i].bounds : empty_box;
        for (int axis = 0; axis < 3; axis++) {
            node.planes[0][axis][i] = bounds.low[axis];
            node.planes[1][axis][i] = bounds.high[axis];
        }
        if (i < count && parts[i].count > b->leaf_size) {
            node.children[i].first = build_node(b, parts[i], level + 1);
        } else if (i < count) {
            node.children[i] = (kr_bvh_link){(uint32_t)parts[i].first, (uint32_t)parts[i].count};
        }
    }
    b->bvh.nodes[index] = node;
    return index;
}

kr_bvh kr_bvh_build(const kr_bvh_box *boxes, size_t count, size_t leaf_size) {
    builder b = {.boxes = kr_allocate_aligned(count, sizeof(box)),
                 .node_capacity = count / (2 * leaf_size) + 1,
                 .leaf_size = leaf_size};
    b.bvh.nodes = kr_allocate_aligned(b.node_capacity, sizeof(kr_bvh_node));
    b.bvh.order = KR_NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(&b.boxes[i], &boxes[i], sizeof(box));
        b.bvh.order[i] = (uint32_t)i;
    }
    build_node(&b, measure(&b, 0, count), 0);
    free(b.boxes);
    return b.bvh;
}

void kr_bvh_release(kr_bvh *bvh) {
    free(bvh->nodes);
    free(bvh->order);
    *bvh = (kr_bvh){0};
}

static bool line_touches(const kr_bvh_node *node, int child, kr_vec3 origin, kr_vec3 inverse) {
    double in = -INFINITY;
    double out = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        int backward = inverse.at[axis] < 0;
        double near = node->planes[backward][axis][child];
        double far = node->planes[!backward][axis][child];
        in = kr_max(in, (near - origin.at[axis]) * inverse.at[axis]);
        out = kr_min(out, (far - origin.at[axis]) * inverse.at[axis]);
    }
    return in <= out;
}

void kr_bvh_visit_line(const kr_bvh *bvh, kr_ray line, void (*visit)(uint32_t box, void *context),
                       void *context) {
    kr_vec3 d = line.direction;
    kr_vec3 inverse = kr_vec3_make(1 / d.x, 1 / d.y, 1 / d.z);
    uint32_t stack[KR_BVH_STACK_SIZE];
    stack[0] = 0;
    for (size_t height = 1; height > 0;) {
        const kr_bvh_node *node = &bvh->nodes[stack[--height]];
        for (int i = 0; i < KR_BVH_WIDTH && !kr_bvh_link_is_unused(node->children[i]); i++) {
            kr_bvh_link link = node->children[i];
            if (!line_touches(node, i, line.origin, inverse)) {
                continue;
            }
            if (link.count == 0) {
                stack[height++] = link.first;
            }
            for (uint32_t k = 0; k < link.count; k++) {
                visit(bvh->order[link.first + k], context);
            }
        }
    }
}
