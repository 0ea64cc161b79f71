// Samples a tile under motion blur or a lens. Each pixel first gets one sample, at another moment
// and another point of the lens than its neighbours. Whatever moves or is out of focus then shows
// as noise, and only pixels near noise or edges get more.
#include "trace/kernel/sampler.h"

// A pixel is noisy if it stands out by this many levels.
enum { NOISE_CONTRAST = 5 };

// Pixels near noise get the first count. It doubles where that is worth most, up to the last, or to
// the count of moments.
enum { FIRST_SAMPLES = 8, LAST_SAMPLES = 32 };

// In levels between a pixel's samples: its neighbours, and moments that it has not seen, may hide
// something.
enum { BLUR_CONTRAST = 20 };

// Beside such a pixel, even one sample that was missed would show.
enum { STARK_CONTRAST = 160 };

// In levels. A pixel whose samples deviate by less than the first gets no more, and by the second
// always does. Between them, the calmest are passed over while the tile's mean squared error stays
// within the budget. So a lone edge is cheap, and a busy picture loses no quality.
enum { LEAST_DEVIATION = 4, MOST_DEVIATION = 56 };
#define ERROR_BUDGET 0.9F

// Patches of up to this many pixels have a first sample at every moment.
enum { LARGEST_PATCH = 32 };

// Pixel (x, y) takes its first samples at the moments that are x + slant * y, modulo `period`.
typedef struct {
    int period, slant;
} lattice;

static lattice choose_lattice(int moment_count) {
    int period = moment_count;
    while (period > LARGEST_PATCH && period % 2 == 0) {
        period /= 2;
    }
    return (lattice){period, (int)(sqrtf((float)period) + 0.5F)};
}

// A bundle is `columns` by BUNDLE / `columns` of the pixels that have one phase.
static void sample_phase(sampler *s, const canvas *c, lattice grid, int phase, kr_rectangle block) {
    int columns = block.width / grid.period;
    int32_t xs[BUNDLE];
    int32_t ys[BUNDLE];
    for (int row = 0, ray = 0; row < block.height; row++) {
        int offset = (phase - block.x - grid.slant * (block.y + row)) % grid.period;
        for (int column = 0; column < columns; column++, ray++) {
            xs[ray] = block.x + offset + (column + (offset < 0)) * grid.period;
            ys[ray] = block.y + row;
        }
    }
    ray_set set = 0;
    triples sums[PACKETS] = {0};
    floats alpha_sums[PACKETS] = {0};
    for (size_t p = 0; p < PACKETS; p++) {
        ints x = load_pixels(&xs[p * LANES]);
        ints y = load_pixels(&ys[p * LANES]);
        set |= set_of((x < c->area.x + c->area.width) & (y < c->area.y + c->area.height), p);
        s->state.taken[p] = (samples){to_floats(x) + 0.5F, to_floats(y) + 0.5F, .number = {0}};
    }
    for (int moment = phase; set && moment < s->moment_count; moment += grid.period) {
        triples colours[PACKETS];
        floats alphas[PACKETS];
        s->state.trace.moment = s->moments[moment];
        shade_samples(&s->state, set, colours, alphas);
        FOR_EACH_PACKET(p, set) {
            sums[p] = add(sums[p], colours[p]);
            alpha_sums[p] += alphas[p];
        }
    }
    FOR_EACH_PACKET(p, set) {
        ints packed = pack_pixels(sums[p], alpha_sums[p], s->moment_count / grid.period);
        FOR_EACH_LANE(lane, lanes_of(set, p)) {
            *canvas_at(c, xs[p * LANES + lane], ys[p * LANES + lane]) = packed[lane];
        }
    }
}

static void sample_moments_in_turn(sampler *s, const canvas *c, lattice grid) {
    int columns = grid.period > 16 ? 2 : 4; // so that a bundle is nearly square
    kr_rectangle block = {.width = columns * grid.period, .height = BUNDLE / columns};
    share_out(s, 1);
    for (int phase = 0; phase < grid.period; phase++) {
        for (block.y = c->area.y; block.y < c->area.y + c->area.height; block.y += block.height) {
            for (block.x = c->area.x; block.x < c->area.x + c->area.width; block.x += block.width) {
                sample_phase(s, c, grid, phase, block);
            }
        }
    }
}

// A byte for each pixel of the tile.
typedef struct {
    kr_rectangle tile;
    uint8_t *marks;
} marking;

static uint8_t *mark_at(const marking *m, int x, int y) {
    return &m->marks[(y - m->tile.y) * m->tile.width + x - m->tile.x];
}

static int clamp_to_span(int value, int first, int length) {
    value = value > first ? value : first;
    return value < first + length ? value : first + length;
}

static void mark_around(const marking *m, int x, int y, int reach) {
    int left = clamp_to_span(x - reach, m->tile.x, m->tile.width);
    int right = clamp_to_span(x + reach + 1, m->tile.x, m->tile.width);
    int bottom = clamp_to_span(y + reach + 1, m->tile.y, m->tile.height);
    for (int row = clamp_to_span(y - reach, m->tile.y, m->tile.height); row < bottom; row++) {
        for (int column = left; column < right; column++) {
            *mark_at(m, column, row) = 1;
        }
    }
}

// Whether it differs from the pixels on three sides, as noise does and an edge does not.
static bool is_speck(const int32_t *pixel, size_t stride) {
    const int32_t neighbours[] = {pixel[-1], pixel[1], *(pixel - stride), pixel[stride]};
    int differing = 0;
    for (int i = 0; i < 4; i++) {
        int distance = 0;
        for (int channel = 0; channel < 4; channel++) {
            distance += abs(level_of(neighbours[i], channel) - level_of(*pixel, channel));
        }
        differing += distance > 4 * NOISE_CONTRAST;
    }
    return differing >= 3;
}

// A speck shows what the pixels within `reach` of it may have missed.
static refined_pixels choose_pixels(const canvas *c, const marking *m, int reach,
                                    bool all_are_specks) {
    kr_rectangle tile = m->tile;
    int right = tile.x + tile.width;
    for (int y = tile.y - 1; y <= tile.y + tile.height; y++) {
        for (int x = tile.x - 1; x <= right; x += COLUMN_WIDTH) {
            FOR_EACH_BIT(i, find_contrast(canvas_at(c, x, y), c->stride, NOISE_CONTRAST), 1) {
                if (x + (int)i <= right) {
                    bool spreads =
                        all_are_specks || is_speck(canvas_at(c, x + (int)i, y), c->stride);
                    mark_around(m, x + (int)i, y, spreads ? reach : 0);
                }
            }
        }
    }
    refined_pixels pixels = {0};
    for (int left = tile.x; left < right; left += COLUMN_WIDTH) {
        for (int y = tile.y; y < tile.y + tile.height; y++) {
            for (int x = left; x < left + COLUMN_WIDTH && x < right; x++) {
                if (*mark_at(m, x, y)) {
                    KR_PUSH(pixels, start_refining(c, x, y));
                }
            }
        }
    }
    return pixels;
}

// The standard deviation of its samples, in levels, over the channels.
static float deviation_of(const refined_pixel *pixel, int count) {
    rgba mean = pixel->sum / (float)count;
    rgba variance = pixel->squares / (float)count - mean * mean;
    return 255 * sqrtf(fabsf(variance[0] + variance[1] + variance[2] + variance[3]) / 3);
}

static float choose_deviation(refined_pixels pixels, int count, kr_rectangle tile, bool has_lens) {
    float variances[MOST_DEVIATION] = {0}; // summed by whole levels of deviation
    for (size_t i = 0; i < pixels.count; i++) {
        float deviation = deviation_of(&pixels.items[i], count);
        if (deviation < MOST_DEVIATION) {
            variances[(int)deviation] += deviation * deviation;
        }
    }
    // Evenly spread samples of an edge leave a squared error of about half variance / count^1.5.
    // A lens scatters them, which leaves more.
    float budget = has_lens ? ERROR_BUDGET / 4 : ERROR_BUDGET;
    float left =
        budget * (float)(tile.width * tile.height) * 2 * (float)count * sqrtf((float)count);
    int level = 0;
    for (; level < MOST_DEVIATION && (level < LEAST_DEVIATION || variances[level] <= left);
         level++) {
        left -= variances[level];
    }
    return (float)level;
}

// Keeps the pixels that need more than the `count` samples that they have.
static void keep_doubtful(const sampler *s, const marking *m, refined_pixels *pixels, int count) {
    memset(m->marks, 0, (size_t)m->tile.width * (size_t)m->tile.height);
    float deviation = choose_deviation(*pixels, count, m->tile, s->moments[0]->has_lens);
    for (size_t i = 0; i < pixels->count; i++) {
        const refined_pixel *pixel = &pixels->items[i];
        float contrast = contrast_of(pixel);
        if (contrast > (float)(count < s->moment_count ? BLUR_CONTRAST : STARK_CONTRAST)) {
            mark_around(m, pixel->x, pixel->y, 1);
        } else if (deviation_of(pixel, count) >= deviation) {
            *mark_at(m, pixel->x, pixel->y) = 1;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < pixels->count; i++) {
        pixels->items[kept] = pixels->items[i];
        kept += *mark_at(m, pixels->items[i].x, pixels->items[i].y);
    }
    pixels->count = kept;
}

static int count_first_samples(const sampler *s) {
    int moments = s->moment_count;
    if (s->staggers) {
        return moments / 4 > FIRST_SAMPLES ? moments / 4 : FIRST_SAMPLES;
    }
    return (FIRST_SAMPLES + moments - 1) / moments * moments;
}

static void choose_beside(const canvas *c, const marking *m, refined_pixel pixel,
                          refined_pixels *pixels) {
    static const int steps[][2] = {{0, -1}, {-1, 0}, {1, 0}, {0, 1}};
    kr_rectangle tile = m->tile;
    for (size_t i = 0; i < KR_COUNT(steps); i++) {
        int x = pixel.x + steps[i][0];
        int y = pixel.y + steps[i][1];
        bool inside =
            x >= tile.x && x < tile.x + tile.width && y >= tile.y && y < tile.y + tile.height;
        if (inside && !*mark_at(m, x, y)) {
            *mark_at(m, x, y) = 1;
            KR_PUSH(*pixels, start_refining(c, x, y));
        }
    }
}

// One sample often misses the faint fringe of a blur. So the chosen pixels spread outwards, for as
// long as their samples differ.
static void sample_and_spread(sampler *s, const canvas *c, const marking *m, refined_pixels *pixels,
                              int count) {
    for (size_t done = 0; done < pixels->count;) {
        size_t end = pixels->count;
        add_samples(s, c, (refined_pixels){pixels->items + done, end - done, end - done}, 0, count);
        for (; done < end; done++) {
            if (contrast_of(&pixels->items[done]) > BLUR_CONTRAST ||
                deviation_of(&pixels->items[done], count) > 2 * LEAST_DEVIATION) {
                choose_beside(c, m, pixels->items[done], pixels);
            }
        }
    }
}

static void refine(sampler *s, const canvas *c, const marking *m, refined_pixels *pixels) {
    int end = count_first_samples(s);
    share_out(s, FIRST_SAMPLES);
    sample_and_spread(s, c, m, pixels, end);
    for (; end < LAST_SAMPLES || end < s->moment_count; end *= 2) {
        keep_doubtful(s, m, pixels, end);
        add_samples(s, c, *pixels, end, 2 * end);
    }
}

void sample_blur(sampler *s, const canvas *c, kr_rectangle tile) {
    int moments = s->moment_count;
    lattice grid = choose_lattice(moments);
    s->staggers = moments > FIRST_SAMPLES && (moments & (moments - 1)) == 0;
    if (moments > 1) {
        sample_moments_in_turn(s, c, grid);
    } else {
        sample_evenly(s, c, 1);
    }
    for (int k = 0; k < moments || k < 2 * LAST_SAMPLES; k++) {
        // With few moments, each round starts elsewhere, or it would repeat the same samples.
        int shift = moments <= KR_FINE_SAMPLES ? 5 * (k / KR_FINE_SAMPLES) : 0;
        s->points[k] = kr_sample_progressive((k + shift) % KR_FINE_SAMPLES);
    }
    marking m = {tile, KR_NEW(uint8_t, (size_t)tile.width * (size_t)tile.height)};
    refined_pixels pixels =
        choose_pixels(c, &m, grid.slant > 3 ? grid.slant / 2 : 1, moments > FIRST_SAMPLES);
    refine(s, c, &m, &pixels);
    free(pixels.items);
    free(m.marks);
}
