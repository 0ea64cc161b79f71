#include "display/guided_filter.h"

#include "base/memory.h"
#include "base/threads.h"

#include <float.h>
#include <stdatomic.h>
#include <string.h>

// The first pass dims fireflies. Each later one averages 3x3 taps, twice as far apart as in the
// pass before. The passes run together down the picture, and each keeps only the rows that the next
// one still needs.
enum {
    PASSES = 6,
    REACH = 32,          // of all the passes together, in pixels
    MARGIN = 16,         // columns on either side of a row, for the widest pass
    BLOCK = 16,          // pixels that the compiler makes into vectors
    LEAST_BAND_ROWS = 96 // a thread's band also computes rows around it
};

// The planes of a row.
enum { RED, GREEN, BLUE, VARIANCE, LIGHT_PLANES };
enum { ALBEDO = 0, NORMAL = 3, GUIDE_PLANES = 6 };

// Light is divided by its albedo plus this, so that textures are not blurred.
#define ALBEDO_FLOOR 0.12F
// An albedo that is unlike any other, so that taps outside the picture get no weight.
#define OUTSIDE 1e6F
// A firefly is this much brighter than all its neighbours. It loses at most this many of its
// standard errors, so a small light that every path sees is kept.
#define FIREFLY_RATIO 1.25F
#define FIREFLY_ERRORS 3.0F

// These were fitted to pictures of 4 and 16 paths a pixel, against 256, in seven scenes.
typedef struct {
    int gap;                     // between taps, in pixels
    float side;                  // the weight of a tap beside the middle one
    float light, normal, albedo; // how strongly a squared difference in each lowers a weight
    // How far opposite taps are held to the lesser of their weights. Equal weights keep a gradient
    // straight beside an edge.
    float symmetry;
} pass_settings;

static const pass_settings passes[PASSES] = {
    {.gap = 1},
    {1, 0.7F, 0.03F, 1.1F, 2, 0.55F},
    {2, 0.9F, 0.04F, 2.5F, 15, 0.55F},
    {4, 0.9F, 0.018F, 9, 100, 0.8F},
    {8, 0.9F, 0.018F, 40, 150, 0.8F},
    {16, 0.7F, 0.04F, 60, 150, 0.95F},
};

// The last few rows of a picture of several planes.
typedef struct {
    float *values;
    int planes, rows;
} ring;

typedef struct {
    const kr_frame *frame;
    ptrdiff_t stride; // floats in one plane of a row, with its margins
    ring guides;
    ring lights[PASSES + 1];            // before each pass, and after the last
    ring outside_light, outside_guides; // a row for what is above and below the picture
} band;

// What one pass needs to compute one row.
typedef struct {
    const float *lights[3], *guides[3]; // above, at and below it
    float *result;
    ptrdiff_t stride;
    int width;
    pass_settings pass;
} row_task;

typedef void row_filter(const row_task *task);

typedef struct {
    const kr_frame *frame;
    const kr_plane *clean;
    row_filter *filter_row;
    int band_count;
    atomic_int next_band;
} job;

#define INLINE static inline __attribute__((always_inline))

INLINE float square(float value) {
    return value * value;
}

INLINE float squared_distance(const float *a, const float *b, ptrdiff_t stride) {
    return square(a[0] - b[0]) + square(a[stride] - b[stride]) +
           square(a[2 * stride] - b[2 * stride]);
}

// Close to exp(-4x), and exactly 0 from 1 on.
INLINE float falloff(float x) {
    float rest = 1 - x;
    return square(square(0.5F * (rest + fabsf(rest))));
}

INLINE float larger(float a, float b) {
    return a > b ? a : b;
}

INLINE float smaller(float a, float b) {
    return a < b ? a : b;
}

INLINE float grey_at(const float *light, ptrdiff_t stride) {
    return (light[0] + light[stride] + light[2 * stride]) * (1.0F / 3);
}

// Averaging would turn a rare bright path into a blotch, which flickers in a film.
INLINE void dim_fireflies(const row_task *t, int x) {
    ptrdiff_t s = t->stride;
    float shares[BLOCK];
    for (int i = 0; i < BLOCK; i++) {
        const float *above = t->lights[0] + x + i;
        const float *own = t->lights[1] + x + i;
        const float *below = t->lights[2] + x + i;
        float brightest = larger(larger(grey_at(above, s), grey_at(below, s)),
                                 larger(grey_at(own - 1, s), grey_at(own + 1, s)));
        brightest = larger(brightest, larger(grey_at(above - 1, s), grey_at(above + 1, s)));
        brightest = larger(brightest, larger(grey_at(below - 1, s), grey_at(below + 1, s)));
        float grey = grey_at(own, s);
        float allowed =
            larger(FIREFLY_RATIO * brightest, grey - FIREFLY_ERRORS * sqrtf(own[VARIANCE * s]));
        shares[i] = smaller(allowed, grey) / (grey + FLT_MIN);
    }
    for (int plane = 0; plane < LIGHT_PLANES; plane++) {
        for (int i = 0; i < BLOCK; i++) {
            float share = plane == VARIANCE ? square(shares[i]) : shares[i];
            t->result[plane * s + x + i] = t->lights[1][plane * s + x + i] * share;
        }
    }
}

typedef struct {
    float noise[BLOCK];       // the variance by which differences in light are judged
    float guide_trust[BLOCK]; // from 0 to 1
    float sums[LIGHT_PLANES][BLOCK], weight[BLOCK];
} block;

INLINE void start_block(const row_task *t, int x, block *b) {
    ptrdiff_t s = t->stride;
    int gap = t->pass.gap;
    for (int i = 0; i < BLOCK; i++) {
        // A pixel whose paths all missed the light has no variance of its own to show for it.
        const float *above = t->lights[0] + VARIANCE * s + x + i;
        const float *own = t->lights[1] + VARIANCE * s + x + i;
        const float *below = t->lights[2] + VARIANCE * s + x + i;
        float around = above[-gap] + above[0] + above[gap] + own[-gap] + own[gap] + below[-gap] +
                       below[0] + below[gap];
        b->noise[i] = own[0] + 0.375F * around + 1e-20F;
        // A short normal is the mean of several surfaces, and so is noisy itself.
        const float *normal = t->guides[1] + NORMAL * s + x + i;
        float lack = 1 - square(normal[0]) - square(normal[s]) - square(normal[2 * s]);
        b->guide_trust[i] = 1 / (1 + 14 * fabsf(lack));
        b->weight[i] = 1;
    }
    for (int plane = 0; plane < LIGHT_PLANES; plane++) {
        memcpy(b->sums[plane], t->lights[1] + plane * s + x, sizeof b->sums[plane]);
    }
}

// Of the pixel `offset` columns from column `x`, in one of the task's rows.
INLINE float weigh_tap(const row_task *t, int x, int row, int offset, float noise, float trust) {
    ptrdiff_t s = t->stride;
    const float *light = t->lights[row] + x + offset;
    const float *guide = t->guides[row] + x + offset;
    const float *own_guide = t->guides[1] + x;
    float lights = squared_distance(t->lights[1] + x, light, s) / (noise + light[VARIANCE * s]);
    float normals = squared_distance(own_guide + NORMAL * s, guide + NORMAL * s, s);
    float albedos = squared_distance(own_guide + ALBEDO * s, guide + ALBEDO * s, s);
    return falloff(t->pass.light * lights +
                   trust * (t->pass.normal * normals + t->pass.albedo * albedos));
}

// A tap, and the one opposite it.
INLINE void add_taps(const row_task *t, int x, int row, int offset, float nearness, block *b) {
    ptrdiff_t s = t->stride;
    for (int i = 0; i < BLOCK; i++) {
        float first = weigh_tap(t, x + i, row, offset, b->noise[i], b->guide_trust[i]);
        float second = weigh_tap(t, x + i, 2 - row, -offset, b->noise[i], b->guide_trust[i]);
        float lesser = smaller(first, second);
        first = nearness * (first + t->pass.symmetry * (lesser - first));
        second = nearness * (second + t->pass.symmetry * (lesser - second));
        const float *one = t->lights[row] + x + i + offset;
        const float *other = t->lights[2 - row] + x + i - offset;
        b->weight[i] += first + second;
        for (int c = RED; c <= BLUE; c++) {
            b->sums[c][i] += first * one[c * s] + second * other[c * s];
        }
        b->sums[VARIANCE][i] +=
            square(first) * one[VARIANCE * s] + square(second) * other[VARIANCE * s];
    }
}

INLINE void average_taps(const row_task *t, int x) {
    block b;
    start_block(t, x, &b);
    float side = t->pass.side;
    add_taps(t, x, 1, t->pass.gap, side, &b);
    for (int column = -1; column <= 1; column++) {
        add_taps(t, x, 0, column * t->pass.gap, column == 0 ? side : side * side, &b);
    }
    for (int plane = 0; plane < LIGHT_PLANES; plane++) {
        for (int i = 0; i < BLOCK; i++) {
            float weight = plane == VARIANCE ? square(b.weight[i]) : b.weight[i];
            t->result[plane * t->stride + x + i] = b.sums[plane][i] / weight;
        }
    }
}

INLINE void filter_row(const row_task *task) {
    const row_task t = *task; // so the compiler knows that no store changes it
    for (int x = 0; x < t.width; x += BLOCK) {
        if (t.pass.side == 0) {
            dim_fireflies(&t, x);
        } else {
            average_taps(&t, x);
        }
    }
}

static void filter_row_baseline(const row_task *task) {
    filter_row(task);
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void filter_row_avx2(const row_task *task) {
    filter_row(task);
}
#endif

static row_filter *choose_row_filter(KR_UNUSED kr_simd simd) {
#ifdef __x86_64__
    if (simd == KR_SIMD_AUTO && __builtin_cpu_supports("avx2")) {
        return filter_row_avx2;
    }
#endif
    return filter_row_baseline;
}

static ring create_ring(ptrdiff_t stride, int planes, int rows) {
    return (ring){KR_NEW(float, (size_t)(stride * planes * rows)), planes, rows};
}

// The row's first pixel in its first plane.
static float *row_of(const band *b, const ring *r, int y) {
    return r->values + b->stride * r->planes * (y % r->rows) + MARGIN;
}

// Every pixel is outside the picture, until it is loaded.
static ring create_guides(ptrdiff_t stride, int rows) {
    ring guides = create_ring(stride, GUIDE_PLANES, rows);
    for (int y = 0; y < rows; y++) {
        for (ptrdiff_t x = 0; x < stride; x++) {
            guides.values[(y * GUIDE_PLANES + ALBEDO) * stride + x] = OUTSIDE;
        }
    }
    return guides;
}

static band create_band(const kr_frame *frame) {
    band b = {frame, .stride = (frame->light.width + BLOCK - 1) / BLOCK * BLOCK + 2 * MARGIN};
    b.guides = create_guides(b.stride, REACH + MARGIN + 1);
    b.outside_guides = create_guides(b.stride, 1);
    b.outside_light = create_ring(b.stride, LIGHT_PLANES, 1);
    for (int pass = 0; pass < PASSES; pass++) {
        b.lights[pass] = create_ring(b.stride, LIGHT_PLANES, 2 * passes[pass].gap + 1);
    }
    b.lights[PASSES] = create_ring(b.stride, LIGHT_PLANES, 1);
    return b;
}

static void release_band(band *b) {
    free(b->guides.values);
    free(b->outside_guides.values);
    free(b->outside_light.values);
    for (int i = 0; i <= PASSES; i++) {
        free(b->lights[i].values);
    }
}

static void load_row(const band *b, int y) {
    const kr_guide *guide = (const kr_guide *)kr_plane_at(&b->frame->guides, 0, y);
    const float *pixel = kr_plane_at(&b->frame->light, 0, y);
    float *light = row_of(b, &b->lights[0], y);
    float *guides = row_of(b, &b->guides, y);
    for (int x = 0; x < b->frame->light.width; x++, guide++, pixel += 4) {
        float grey = ALBEDO_FLOOR;
        for (int c = 0; c < 3; c++) {
            light[c * b->stride + x] = pixel[c] / (guide->albedo[c] + ALBEDO_FLOOR);
            guides[(ALBEDO + c) * b->stride + x] = guide->albedo[c];
            guides[(NORMAL + c) * b->stride + x] = guide->normal[c];
            grey += guide->albedo[c] / 3;
        }
        light[VARIANCE * b->stride + x] = guide->variance / square(grey);
    }
}

static void store_row(const band *b, int y, const kr_plane *clean) {
    const float *light = row_of(b, &b->lights[PASSES], y);
    const float *albedo = row_of(b, &b->guides, y) + ALBEDO * b->stride;
    for (int x = 0; x < clean->width; x++) {
        float *pixel = kr_plane_at(clean, x, y);
        for (int c = 0; c < 3; c++) {
            pixel[c] = light[c * b->stride + x] * (albedo[c * b->stride + x] + ALBEDO_FLOOR);
        }
    }
}

static void run_pass(const job *j, const band *b, int pass, int y) {
    row_task task = {.result = row_of(b, &b->lights[pass + 1], y),
                     .stride = b->stride,
                     .width = j->clean->width,
                     .pass = passes[pass]};
    for (int row = 0; row < 3; row++) {
        int source = y + (row - 1) * task.pass.gap;
        if (source >= 0 && source < j->clean->height) {
            task.lights[row] = row_of(b, &b->lights[pass], source);
            task.guides[row] = row_of(b, &b->guides, source);
        } else {
            task.lights[row] = row_of(b, &b->outside_light, 0);
            task.guides[row] = row_of(b, &b->outside_guides, 0);
        }
    }
    j->filter_row(&task);
}

// Each stage runs as many rows ahead of the result as the later passes reach.
static void filter_band(const job *j, const band *b, int top, int bottom) {
    for (int y = top - 2 * REACH; y < bottom; y++) {
        int ahead = REACH;
        for (int stage = 0; stage <= PASSES; stage++) {
            int row = y + ahead;
            bool is_needed = row >= 0 && row >= top - ahead && row < j->clean->height;
            if (is_needed && stage == 0) {
                load_row(b, row);
            } else if (is_needed) {
                run_pass(j, b, stage - 1, row);
            }
            ahead -= stage < PASSES ? passes[stage].gap : 0;
        }
        if (y >= top) {
            store_row(b, y, j->clean);
        }
    }
}

static void filter_bands(void *context, KR_UNUSED size_t thread) {
    job *j = context;
    band b = create_band(j->frame);
    int height = j->clean->height;
    for (int i = j->next_band++; i < j->band_count; i = j->next_band++) {
        filter_band(j, &b, height * i / j->band_count, height * (i + 1) / j->band_count);
    }
    release_band(&b);
}

void kr_guided_filter_apply(const kr_frame *frame, size_t threads, kr_simd simd,
                            const kr_plane *clean) {
    size_t most = (size_t)(clean->height + LEAST_BAND_ROWS - 1) / LEAST_BAND_ROWS;
    size_t count = threads < most ? threads : most;
    job j = {frame, clean, choose_row_filter(simd), count > 0 ? (int)count : 1, 0};
    kr_threads_run((size_t)j.band_count, filter_bands, &j);
}
