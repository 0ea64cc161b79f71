// Starts a tile's paths at the camera, and averages them into pixels.
#include "trace/path/kernel/kernel.h"

#include "trace/kernel/camera.h"

// A block is noisy if its pixels' standard error, as a share of white on a screen, is above this.
#define NOISE_LIMIT 0.014F

enum { BLOCK_PIXELS = KR_PATH_BLOCK * KR_PATH_BLOCK };

// Sums over a pixel's paths. The fourth numbers are as in the records and the sightings.
typedef struct {
    four_floats light, guide_albedo, guide_normal, albedo, normal;
    float squares; // of their light, as means of its channels
    float guide_weight;
    float depth, id;
    int x, y, count;
    uint32_t first_index, seed;
    uint32_t time_shift; // a fraction of the exposure, in 32 bits
} pixel;

typedef struct {
    path_state paths;
    int32_t first_flags;
    size_t count;         // of paths in the batch
    pixel *owners[BATCH]; // of each path
    // Each path's pixel and point in the sequence.
    floats x[BATCH / LANES], y[BATCH / LANES];
    words indices[BATCH / LANES], seeds[BATCH / LANES];
} tile_state;

static void start_paths(tile_state *tile) {
    path_state *state = &tile->paths;
    const kr_trace_moment *geometry = state->moment->geometry;
    for (size_t p = 0; p * LANES < tile->count; p++) {
        sobol_points points = {reverse_bits(tile->indices[p]), tile->seeds[p]};
        fractions within = draw(&points, -1, FOR_BOUNCE);
        triples on_lens;
        if (geometry->has_lens) {
            fractions random = draw(&points, -1, FOR_LIGHT);
            triples disc = scale(circle_point(random.v), square_root(random.u));
            on_lens = add_scaled(scale(splat3(geometry->lens_right), disc.x),
                                 splat3(geometry->lens_down), disc.y);
        }
        rays packet = aim_rays(geometry, tile->x[p] + within.u, tile->y[p] + within.v,
                               geometry->has_lens ? &on_lens : NULL);
        rows to = find_rows(&state->records[p * LANES], sizeof(path_record), lane_numbers());
        triples none = grey(splat(0));
        triples rest = {(floats)points.reversed_index, (floats)points.seed,
                        (floats)splat_int(tile->first_flags)};
        write_columns(&to, offsetof(path_record, origin), packet.origin, splat(UNMATCHED_PDF));
        write_columns(&to, offsetof(path_record, direction), packet.direction, splat(0));
        write_columns(&to, offsetof(path_record, throughput), grey(splat(1)), splat(0));
        write_columns(&to, offsetof(path_record, light), none, splat(1));
        write_columns(&to, offsetof(path_record, normal), none, splat(0));
        write_columns(&to, offsetof(path_record, reversed_index), rest, (floats)splat_int(-1));
    }
}

INLINE four_floats four_at(const float *values) {
    four_floats four;
    memcpy(&four, values, sizeof four);
    return four;
}

INLINE float mean_square(four_floats light) {
    return (light[0] * light[0] + light[1] * light[1] + light[2] * light[2]) * (1.0F / 3);
}

// Depths and ids make no sense as means, so a pixel has those of its first path that met a surface.
INLINE void add_passes(pixel *own, const sighting *seen) {
    own->albedo += four_at(seen->albedo);
    own->normal += four_at(seen->normal);
    if (own->id == 0) {
        own->depth = seen->depth;
        own->id = seen->id;
    }
}

static void run_batch(tile_state *tile) {
    path_state *state = &tile->paths;
    bool has_guides = tile->first_flags & NEEDS_GUIDE;
    bool has_passes = tile->first_flags & NEEDS_PASSES;
    memset(state->guides, 0, has_guides ? tile->count * sizeof(sighting) : 0);
    memset(state->passes, 0, has_passes ? tile->count * sizeof(sighting) : 0);
    start_paths(tile);
    trace_batch(state, tile->count);
    for (size_t i = 0; i < tile->count; i++) {
        pixel *own = tile->owners[i];
        const path_record *path = &state->records[i];
        float clear = path->item == NO_ITEM ? path->clear : 0;
        own->light += (four_floats){path->light[0], path->light[1], path->light[2], clear};
        own->squares += mean_square(four_at(path->light));
        if (has_guides) {
            const sighting *guide = &state->guides[i];
            own->guide_albedo += four_at(guide->albedo) * guide->weight;
            own->guide_normal += four_at(guide->normal) * guide->weight;
            own->guide_weight += guide->weight;
        }
        if (has_passes) {
            add_passes(own, &state->passes[i]);
        }
    }
    tile->count = 0;
}

// A pixel's samples are spread evenly over the exposure, and its neighbours' fall between them. So
// a pixel needs no more samples than its noise calls for, however many moments there are.
static uint32_t moment_of(const pixel *own, int sample, size_t moments) {
    uint32_t time = reverse_bits((words){(uint32_t)sample})[0] + own->time_shift;
    return (uint32_t)((uint64_t)time * moments >> 32);
}

static void add_path(tile_state *tile, pixel *own, int sample) {
    size_t n = tile->count++;
    tile->owners[n] = own;
    ((float *)tile->x)[n] = (float)own->x;
    ((float *)tile->y)[n] = (float)own->y;
    ((uint32_t *)tile->indices)[n] = own->first_index + (uint32_t)sample;
    ((uint32_t *)tile->seeds)[n] = own->seed;
    if (tile->count == BATCH) {
        run_batch(tile);
    }
}

// A sample that is yet to be taken, in the list of its moment.
typedef struct planned_path {
    struct planned_path *next;
    pixel *owner;
    int sample;
} planned_path;

// Brings the pixels from `first` samples to `end`. A batch holds the paths of one moment.
static void add_samples(tile_state *tile, pixel *const *pixels, size_t count, int first, int end) {
    path_state *state = &tile->paths;
    size_t moments = state->exposure->count;
    planned_path **lists = KR_NEW(planned_path *, moments);
    planned_path *plans = kr_allocate_aligned(count * (size_t)(end - first), sizeof *plans);
    planned_path *plan = plans;
    for (size_t i = count; i-- > 0;) {
        pixels[i]->count = end;
        for (int sample = end; sample-- > first; plan++) {
            planned_path **list = &lists[moments > 1 ? moment_of(pixels[i], sample, moments) : 0];
            *plan = (planned_path){*list, pixels[i], sample};
            *list = plan;
        }
    }
    for (size_t m = 0; m < moments; m++) {
        state->moment = &state->exposure->moments[m];
        state->trace.moment = state->moment->geometry;
        for (plan = lists[m]; plan; plan = plan->next) {
            add_path(tile, plan->owner, plan->sample);
        }
        run_batch(tile);
    }
    free(plans);
    free(lists);
}

// Of its mean. Each channel counts, since noise may be all in the hue. One path tells nothing, so
// it is taken to be all noise.
static float variance_of(const pixel *own) {
    float count = (float)own->count;
    float of_mean = mean_square(own->light / count);
    if (own->count == 1) {
        return of_mean;
    }
    float spread = own->squares / count - of_mean;
    return spread > 1e-5F * of_mean ? spread / (count - 1) : 0; // less is only rounding
}

// A screen shows about the square root of light, and nothing of what is above white.
static bool is_noisy(pixel *const *pixels, size_t count, float white) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        float mean = sqrtf(mean_square(pixels[i]->light)) / (white * (float)pixels[i]->count);
        sum += variance_of(pixels[i]) / (white * white) / (4 * (mean + 0.01F) * (1 + mean * mean));
    }
    return sum > NOISE_LIMIT * NOISE_LIMIT * (float)count;
}

static bool share_block(const pixel *a, const pixel *b) {
    return a->x / KR_PATH_BLOCK == b->x / KR_PATH_BLOCK &&
           a->y / KR_PATH_BLOCK == b->y / KR_PATH_BLOCK;
}

// Keeps the pixels of the noisy blocks, and returns their count.
static size_t keep_noisy(pixel **pixels, size_t count, float white) {
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && share_block(pixels[first], pixels[end])) {
            end++;
        }
        if (is_noisy(pixels + first, end - first, white)) {
            memmove(pixels + kept, pixels + first, (end - first) * sizeof(pixel *));
            kept += end - first;
        }
    }
    return kept;
}

// Puts a zero before each of the lowest eight bits.
static uint32_t spread_bits(uint32_t x) {
    x = (x | x << 4) & 0x0F0F;
    x = (x | x << 2) & 0x3333;
    return (x | x << 1) & 0x5555;
}

// Lists the tile's pixels block by block. Each has `stride` points of its sequence. Their times
// are shifted by up to one part in `parts` of the exposure.
static void list_pixels(kr_rectangle area, uint32_t stride, uint32_t parts, pixel *pixels,
                        pixel **list) {
    size_t count = 0;
    for (int top = 0; top < area.height; top += KR_PATH_BLOCK) {
        for (int left = 0; left < area.width; left += KR_PATH_BLOCK) {
            for (int i = 0; i < BLOCK_PIXELS; i++) {
                int x = area.x + left + i % KR_PATH_BLOCK;
                int y = area.y + top + i / KR_PATH_BLOCK;
                if (x >= area.x + area.width || y >= area.y + area.height) {
                    continue;
                }
                uint32_t z_order = spread_bits((uint32_t)x % SEQUENCE_SIDE) |
                                   spread_bits((uint32_t)y % SEQUENCE_SIDE) << 1;
                uint32_t square = (uint32_t)(y / SEQUENCE_SIDE) << 16 | (uint32_t)x / SEQUENCE_SIDE;
                list[count] = &pixels[count];
                pixels[count++] = (pixel){.x = x,
                                          .y = y,
                                          .first_index = z_order * stride,
                                          .seed = mix_bits(square + 1),
                                          .time_shift = reverse_bits((words){z_order})[0] / parts};
            }
        }
    }
}

static void store_floats(const kr_plane *plane, const pixel *own, four_floats values) {
    if (plane->values) {
        memcpy(kr_plane_at(plane, own->x, own->y), &values,
               (size_t)plane->channels * sizeof(float));
    }
}

static void store_pixel(const kr_path_exposure *exposure, const pixel *own, kr_frame *frame) {
    float count = (float)own->count;
    four_floats light = own->light / count;
    light[3] = exposure->settings.alpha ? fmaxf(0, 1 - light[3]) : 1;
    store_floats(&frame->light, own, light);
    if (frame->guides.values) {
        float weight = fmaxf(own->guide_weight, 1e-9F);
        four_floats albedo = own->guide_albedo / weight;
        four_floats normal = own->guide_normal / weight;
        kr_guide guide = {{albedo[0], albedo[1], albedo[2]},
                          {normal[0], normal[1], normal[2]},
                          albedo[3],
                          variance_of(own)};
        memcpy(kr_plane_at(&frame->guides, own->x, own->y), &guide, sizeof guide);
    }
    four_floats n = own->normal;
    float length = sqrtf(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    float unit = (float)exposure->moments->geometry->space.linear.at[0][0];
    store_floats(&frame->passes[KR_PASS_DEPTH], own, (four_floats){own->depth * unit});
    store_floats(&frame->passes[KR_PASS_NORMAL], own, length > 0 ? n / length : n);
    store_floats(&frame->passes[KR_PASS_ALBEDO], own, own->albedo / count);
    store_floats(&frame->passes[KR_PASS_ID], own, (four_floats){own->id});
}

static tile_state *create_tile_state(const kr_path_exposure *exposure, const kr_frame *frame) {
    tile_state *tile = kr_allocate_aligned(1, sizeof *tile);
    memset(tile, 0, sizeof *tile);
    tile->paths.exposure = exposure;
    tile->first_flags = SEES_THROUGH | (frame->guides.values ? NEEDS_GUIDE : 0);
    for (int pass = 0; pass < KR_PASS_COUNT; pass++) {
        tile->first_flags |= frame->passes[pass].values ? NEEDS_PASSES : 0;
    }
    size_t most_csg_leaves = 0;
    for (size_t i = 0; i < exposure->count; i++) {
        size_t own = exposure->moments[i].geometry->most_csg_leaves;
        most_csg_leaves = own > most_csg_leaves ? own : most_csg_leaves;
    }
    tile->paths.trace.csg =
        kr_csg_scratch_create(exposure->moments->geometry->csg_node_count, most_csg_leaves);
    return tile;
}

static void destroy_tile_state(tile_state *tile) {
    kr_csg_scratch_release(&tile->paths.trace.csg);
    free(tile);
}

bool KERNEL(finds_sky)(const kr_path_exposure *exposure) {
    enum { ROUNDS = 16, SIDE = 16, COUNT = SIDE * SIDE };
    tile_state *tile = create_tile_state(exposure, &(kr_frame){0});
    for (int round = 0; round < ROUNDS && !tile->paths.found_sky; round++) {
        pixel pixels[COUNT];
        pixel *list[COUNT];
        for (int i = 0; i < COUNT; i++) { // each round shifts the grid
            pixels[i] =
                (pixel){.x = (4 * (i % SIDE) + round % 4) * exposure->settings.width / (4 * SIDE),
                        .y = (4 * (i / SIDE) + round / 4) * exposure->settings.height / (4 * SIDE),
                        .seed = mix_bits((uint32_t)(round * COUNT + i + 1)),
                        .time_shift = (uint32_t)round * (UINT32_MAX / ROUNDS)};
            list[i] = &pixels[i];
        }
        add_samples(tile, list, COUNT, 0, 1);
    }
    bool found = tile->paths.found_sky;
    destroy_tile_state(tile);
    return found;
}

void KERNEL(path_tile)(const kr_path_exposure *exposure, kr_rectangle area, kr_frame *frame) {
    bool is_adaptive = exposure->settings.samples == KR_ADAPTIVE_SAMPLES;
    // Many moments mean that something is fast, and so faint in each pixel that few samples miss
    // it.
    int least = exposure->count > (size_t)2 * KR_PATH_LEAST_SAMPLES ? 2 * KR_PATH_LEAST_SAMPLES
                                                                    : KR_PATH_LEAST_SAMPLES;
    int samples = is_adaptive ? least : exposure->settings.samples;
    size_t most = is_adaptive ? KR_PATH_MOST_SAMPLES : (size_t)samples;
    while (is_adaptive && most < exposure->count) {
        most *= 2;
    }
    uint32_t stride = 1;
    while (stride < most) {
        stride *= 2;
    }
    // Unless they are a power of two, the samples' times are uneven, and only a whole turn of
    // shifts makes up for that.
    uint32_t parts = samples & (samples - 1) ? 1 : (uint32_t)samples;
    size_t count = (size_t)area.width * (size_t)area.height;
    pixel *pixels = kr_allocate_aligned(count, sizeof *pixels);
    pixel **unfinished = KR_NEW(pixel *, count);
    list_pixels(area, stride, parts, pixels, unfinished);
    tile_state *tile = create_tile_state(exposure, frame);
    tile->paths.footprint = fmaxf(1 / sqrtf((float)samples), 0.125F);
    add_samples(tile, unfinished, count, 0, samples);
    for (size_t left = count; 2 * (size_t)samples <= most; samples *= 2) {
        left = keep_noisy(unfinished, left, exposure->moments->white);
        add_samples(tile, unfinished, left, samples, 2 * samples);
    }
    for (size_t i = 0; i < count; i++) {
        store_pixel(exposure, &pixels[i], frame);
    }
    destroy_tile_state(tile);
    free(unfinished);
    free(pixels);
}
