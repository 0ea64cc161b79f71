// Splits the boxes into a binary tree by the surface area heuristic, and then gathers its branches
// into the wide nodes of least area in all.
// Wald, "On Fast Construction of SAH-based Bounding Volume Hierarchies" (2007).
// Ylitie, Karras and Laine, "Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
// BVHs" (2017).
#include "geom/bvh.h"

#include "base/array.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Below SAH_LEVELS, ranges are halved instead, which bounds the depth for any input.
enum { BINS = 16, SAH_LEVELS = KR_BVH_MOST_LEVELS - 32 };

#define MARGIN 0x1p-21

typedef float corner __attribute__((vector_size(16)));
typedef int32_t corner_mask __attribute__((vector_size(16)));

typedef struct {
    corner low, high;
} box;

// A branch's first side follows it in the array.
typedef struct {
    box bounds;
    kr_bvh_link link; // a leaf, or with a count of 0, the branch's second side
    // Given i + 1 of a node's slots, how many go to the first side; 0 if it is best left whole.
    // With all the slots, it is a node of its own.
    uint8_t first_slots[KR_BVH_WIDTH];
} branch;

// Boxes are sorted in place with their indices, so that building reads memory in order.
typedef struct {
    box *boxes;
    kr_bvh bvh;
    KR_ARRAY(branch) branches;
    size_t leaf_size;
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

// Both give `b` where either is NaN.
static corner lesser(corner a, corner b) {
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return (corner)(((a < b) & (corner_mask)a) | (~(a < b) & (corner_mask)b));
#endif
}

static corner greater(corner a, corner b) {
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return -lesser(-a, -b);
#endif
}

static box join(box a, box b) {
    return (box){lesser(b.low, a.low), greater(b.high, a.high)};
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
    corner origin, scale, last;
    int count;
} binning;

static corner_mask find_bins(const binning *bins, box b) {
    corner position = (b.low + b.high - bins->origin) * bins->scale;
    return __builtin_convertvector(lesser(greater(position, (corner){0}), bins->last), corner_mask);
}

typedef struct {
    int axis; // -1 if no plane separates the range
    int first_right_bin;
    float cost;
} split_plane;

typedef struct {
    box bounds[BINS];
    uint32_t counts[BINS];
} axis_bins;

// A side costs its area times the leaves that it needs, so leaves tend to be full.
static void improve_split(const builder *b, const axis_bins *bins, int count, int axis,
                          size_t total, split_plane *best) {
    float right_areas[BINS];
    box side = empty_box;
    for (int i = count - 1; i > 0; i--) {
        side = join(side, bins->bounds[i]);
        right_areas[i] = half_area(side);
    }
    side = empty_box;
    uint32_t size = (uint32_t)b->leaf_size;
    uint32_t left = 0;
    for (int i = 1; i < count; i++) {
        side = join(side, bins->bounds[i - 1]);
        left += bins->counts[i - 1];
        uint32_t right = (uint32_t)total - left;
        uint32_t leaves[] = {(left + size - 1) / size, (right + size - 1) / size};
        float cost = half_area(side) * (float)leaves[0] + right_areas[i] * (float)leaves[1];
        if (cost < best->cost && left > 0 && right > 0) {
            *best = (split_plane){axis, i, cost};
        }
    }
}

static split_plane find_split(const builder *b, const range *r, const binning *bins) {
    axis_bins axes[3];
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < bins->count; i++) {
            axes[axis].bounds[i] = empty_box;
            axes[axis].counts[i] = 0;
        }
    }
    for (size_t i = r->first; i < r->first + r->count; i++) {
        box own = b->boxes[i];
        corner_mask bin = find_bins(bins, own);
        for (int axis = 0; axis < 3; axis++) {
            axes[axis].bounds[bin[axis]] = join(axes[axis].bounds[bin[axis]], own);
            axes[axis].counts[bin[axis]]++;
        }
    }
    split_plane best = {-1, 0, INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        improve_split(b, &axes[axis], bins->count, axis, r->count, &best);
    }
    return best;
}

// Reorders the range into two sides, and returns the size of the first.
static size_t partition(builder *b, const range *r, int level) {
    if (r->count == 2 || level >= SAH_LEVELS) {
        return r->count / 2;
    }
    int count = r->count < BINS ? (int)r->count : BINS;
    binning bins = {r->centres.low, (float)count / (r->centres.high - r->centres.low),
                    (float)(count - 1) - (corner){0}, count};
    split_plane plane = find_split(b, r, &bins);
    if (plane.axis < 0) {
        return r->count / 2;
    }
    size_t left_end = r->first;
    for (size_t i = r->first; i < r->first + r->count; i++) { // always swapping saves a branch
        box moved = b->boxes[i];
        uint32_t index = b->bvh.order[i];
        b->boxes[i] = b->boxes[left_end];
        b->bvh.order[i] = b->bvh.order[left_end];
        b->boxes[left_end] = moved;
        b->bvh.order[left_end] = index;
        left_end += find_bins(&bins, moved)[plane.axis] < plane.first_right_bin;
    }
    return left_end - r->first;
}

// The least area of all the nodes under a branch, if it is given i + 1 slots in a node.
typedef struct {
    float area[KR_BVH_WIDTH];
} costs;

static costs plan_slots(branch *own, const costs *first, const costs *second) {
    costs least;
    for (int i = 1; i < KR_BVH_WIDTH; i++) {
        int best = 0;
        least.area[i] = first->area[0] + second->area[i - 1];
        for (int k = 1; k < i; k++) {
            float area = first->area[k] + second->area[i - 1 - k];
            best = area < least.area[i] ? k : best;
            least.area[i] = area < least.area[i] ? area : least.area[i];
        }
        own->first_slots[i] = (uint8_t)(best + 1);
    }
    least.area[0] = half_area(own->bounds) + least.area[KR_BVH_WIDTH - 1];
    for (int i = 1; i < KR_BVH_WIDTH - 1; i++) {
        if (least.area[0] < least.area[i]) {
            least.area[i] = least.area[0];
            own->first_slots[i] = 0;
        }
    }
    return least;
}

static costs add_branch(builder *b, size_t first, size_t count, int level) {
    range r = measure(b, first, count);
    size_t index = b->branches.count;
    KR_PUSH(b->branches, (branch){r.bounds, .link = {(uint32_t)first, (uint32_t)count}});
    if (count <= b->leaf_size) {
        return (costs){{0}};
    }
    size_t left = partition(b, &r, level);
    costs first_side = add_branch(b, first, left, level + 1);
    b->branches.items[index].link = (kr_bvh_link){(uint32_t)b->branches.count, 0};
    costs second_side = add_branch(b, first + left, count - left, level + 1);
    return plan_slots(&b->branches.items[index], &first_side, &second_side);
}

// Lists the branches that fill the slots, and returns the list's end.
static const branch **choose_children(const builder *b, const branch *own, int slots,
                                      const branch **list) {
    int first_slots = own->first_slots[slots - 1];
    if (first_slots == 0) {
        *list = own;
        return list + 1;
    }
    list = choose_children(b, own + 1, first_slots, list);
    return choose_children(b, &b->branches.items[own->link.first], slots - first_slots, list);
}

// It only counts while there are no nodes to fill.
static uint32_t add_node(builder *b, const branch *own) {
    uint32_t index = (uint32_t)b->bvh.node_count++;
    const branch *children[KR_BVH_WIDTH];
    ptrdiff_t count = own ? choose_children(b, own, KR_BVH_WIDTH, children) - children : 0;
    kr_bvh_link links[KR_BVH_WIDTH] = {{0}};
    for (int i = 0; i < count; i++) {
        links[i] = children[i]->link.count > 0 ? children[i]->link
                                               : (kr_bvh_link){add_node(b, children[i]), 0};
    }
    for (int i = 0; b->bvh.nodes && i < KR_BVH_WIDTH; i++) {
        kr_bvh_node *node = &b->bvh.nodes[index];
        box bounds = i < count ? children[i]->bounds : empty_box;
        for (int axis = 0; axis < 3; axis++) {
            node->planes[0][axis][i] = bounds.low[axis];
            node->planes[1][axis][i] = bounds.high[axis];
        }
        node->children[i] = links[i];
    }
    return index;
}

kr_bvh kr_bvh_build(const kr_bvh_box *boxes, size_t count, size_t leaf_size) {
    builder b = {.boxes = kr_allocate_aligned(count, sizeof(box)), .leaf_size = leaf_size};
    b.bvh.order = KR_NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(&b.boxes[i], &boxes[i], sizeof(box));
        b.bvh.order[i] = (uint32_t)i;
    }
    if (count > 0) {
        add_branch(&b, 0, count, 0);
    }
    free(b.boxes);
    add_node(&b, b.branches.items);
    b.bvh.nodes = kr_allocate_aligned(b.bvh.node_count, sizeof(kr_bvh_node));
    b.bvh.node_count = 0;
    add_node(&b, b.branches.items);
    free(b.branches.items);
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
