#include "display/guided_filter.h"

#include "base/memory.h"
#include "base/threads.h"

#include <stdatomic.h>
#include <string.h>

// Each pass averages 5x5 taps, twice as far apart as in the pass before. The passes run together
// down the picture, and each keeps only the rows that the next one still needs.
enum {
    PASSES = 5,
    RADIUS = 2,                           // in taps
    REACH = RADIUS * ((1 << PASSES) - 1), // of all the passes together, in pixels
    BLOCK = 16,                           // pixels that the compiler makes into vectors
    MARGIN = RADIUS << (PASSES - 1),      // columns on either side of a row
    LEAST_BAND_ROWS = 96                  // a thread's band also computes rows around it
};

// The planes of a row.
enum { RED, GREEN, BLUE, VARIANCE, LIGHT_PLANES };
enum { ALBEDO = 0, NORMAL = 3, GUIDE_PLANES = 6 };

// Light is divided by its albedo plus this, so that textures are not blurred.
#define ALBEDO_FLOOR 0.05F
// An albedo that is unlike any other, so that taps in the margins get no weight.
#define OUTSIDE 1e6F

static const struct {
    float light, normal, albedo;
} strictness[PASSES] = {
    {0.02F, 2, 2}, {0.02F, 4, 2}, {0.02F, 8, 2}, {0.02F, 16, 2}, {0.02F, 16, 2}};

// The last few rows of a picture of several planes.
typedef struct {
    float *values;
    int planes, rows;
} ring;

typedef struct {
    const kr_frame *frame;
    ptrdiff_t stride; // floats in one plane of a row, with its margins
    ring guides;
    ring lights[PASSES + 1]; // before each pass, and after the last
} band;

// What one pass needs to compute one row.
typedef struct {
    const float *lights[2 * RADIUS + 1], *guides[2 * RADIUS + 1]; // NULL outside the picture
    float *result;
    ptrdiff_t stride;
    int width, pass;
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

typedef struct {
    float planes[LIGHT_PLANES][BLOCK], weight[BLOCK];
} block_sums;

INLINE void add_tap(const row_task *t, int x, int row, int offset, float nearness,
                    block_sums *sums) {
    ptrdiff_t s = t->stride;
    for (int i = 0; i < BLOCK; i++) {
        const float *own = t->lights[RADIUS] + x + i;
        const float *other = t->lights[row] + x + i + offset;
        const float *own_guide = t->guides[RADIUS] + x + i;
        const float *other_guide = t->guides[row] + x + i + offset;
        float noise = own[VARIANCE * s] + other[VARIANCE * s];
        float unlikeness =
            strictness[t->pass].light * squared_distance(own, other, s) / (noise * 3 + 1e-12F) +
            strictness[t->pass].normal *
                squared_distance(own_guide + NORMAL * s, other_guide + NORMAL * s, s) +
            strictness[t->pass].albedo *
                squared_distance(own_guide + ALBEDO * s, other_guide + ALBEDO * s, s);
        float weight = nearness * falloff(unlikeness);
        sums->weight[i] += weight;
        for (int c = RED; c <= BLUE; c++) {
            sums->planes[c][i] += weight * other[c * s];
        }
        sums->planes[VARIANCE][i] += square(weight) * other[VARIANCE * s];
    }
}

INLINE void filter_row(const row_task *t) {
    static const float spline[2 * RADIUS + 1] = {1, 4, 6, 4, 1};
    for (int x = 0; x < t->width; x += BLOCK) {
        block_sums sums = {0};
        for (int row = 0; row <= 2 * RADIUS; row++) {
            for (int column = 0; t->lights[row] && column <= 2 * RADIUS; column++) {
                add_tap(t, x, row, (column - RADIUS) * (1 << t->pass), spline[row] * spline[column],
                        &sums);
            }
        }
        for (int plane = 0; plane < LIGHT_PLANES; plane++) {
            float *result = t->result + plane * t->stride + x;
            for (int i = 0; i < BLOCK; i++) {
                result[i] = sums.planes[plane][i] /
                            (plane == VARIANCE ? square(sums.weight[i]) : sums.weight[i]);
            }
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

static band create_band(const kr_frame *frame) {
    band b = {frame, .stride = (frame->light.width + BLOCK - 1) / BLOCK * BLOCK + 2 * MARGIN};
    b.guides = create_ring(b.stride, GUIDE_PLANES, REACH + MARGIN + 1);
    for (ptrdiff_t i = 0; i < b.stride * GUIDE_PLANES * b.guides.rows; i++) {
        b.guides.values[i] = OUTSIDE;
    }
    for (int pass = 0; pass < PASSES; pass++) {
        b.lights[pass] = create_ring(b.stride, LIGHT_PLANES, 2 * (RADIUS << pass) + 1);
    }
    b.lights[PASSES] = create_ring(b.stride, LIGHT_PLANES, 1);
    return b;
}

static void release_band(band *b) {
    free(b->guides.values);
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
        pixel[3] = kr_plane_at(&b->frame->light, x, y)[3];
    }
}

static void run_pass(const job *j, const band *b, int pass, int y) {
    row_task task = {.result = row_of(b, &b->lights[pass + 1], y),
                     .stride = b->stride,
                     .width = j->clean->width,
                     .pass = pass};
    for (int row = 0; row <= 2 * RADIUS; row++) {
        int source = y + (row - RADIUS) * (1 << pass);
        if (source >= 0 && source < j->clean->height) {
            task.lights[row] = row_of(b, &b->lights[pass], source);
            task.guides[row] = row_of(b, &b->guides, source);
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
            ahead -= RADIUS << stage;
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
