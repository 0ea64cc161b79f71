// Gives more samples to the pixels that need them.
#include "trace/kernel/sampler.h"

// In levels of 255. A pixel is refined if it is this far from the mean of two opposite neighbours,
// which an even slope never is.
enum { NEIGHBOUR_CONTRAST = 7 };

// A refined pixel gets this many samples, and goes on while they differ by more than this.
static const struct {
    int samples;
    float contrast;
} refinements[] = {{KR_COARSE_SAMPLES, 32}, {KR_FINE_SAMPLES / 2, 96}, {KR_FINE_SAMPLES, INFINITY}};

typedef float rgba __attribute__((vector_size(16)));

typedef struct {
    rgba sum;
    float darkest, brightest;
    int x, y;
} refined_pixel;

INLINE ints load_pixels(const int32_t *pixels) {
    ints loaded;
    memcpy(&loaded, pixels, sizeof loaded);
    return loaded;
}

// For LANES pixels in a row: whether each stands out, across or down.
INLINE mask find_contrast(const int32_t *pixels, size_t stride) {
    typedef uint8_t levels __attribute__((vector_size(4 * LANES)));
    levels own = (levels)load_pixels(pixels);
    ints differing = splat_int(0);
    for (int down = 0; down < 2; down++) {
        words before = (words)load_pixels(pixels - (down ? stride : 1));
        words after = (words)load_pixels(pixels + (down ? stride : 1));
        levels mean = (levels)((before & after) + ((before ^ after) >> 1 & 0x7F7F7F7F));
        levels brighter = (levels)(own > mean);
        levels apart = (brighter & (own - mean)) | (~brighter & (mean - own));
        differing |= (ints)(apart > NEIGHBOUR_CONTRAST);
    }
    return differing != 0;
}

static void shade_for_owners(sampler *s, refined_pixel *const *owners, size_t count) {
    triples colours[PACKETS];
    floats alphas[PACKETS];
    shade_samples(&s->state, UINT64_MAX >> (BUNDLE - count), colours, alphas);
    for (size_t ray = 0; ray < count; ray += LANES) {
        triples colour = colours[ray / LANES];
        floats alpha = alphas[ray / LANES];
        floats brightness = brightness_of(colour, alpha);
        for (size_t lane = 0; lane < LANES && ray + lane < count; lane++) {
            refined_pixel *owner = owners[ray + lane];
            owner->sum += (rgba){colour.x[lane], colour.y[lane], colour.z[lane], alpha[lane]};
            owner->darkest = brightness[lane] < owner->darkest ? brightness[lane] : owner->darkest;
            owner->brightest =
                brightness[lane] > owner->brightest ? brightness[lane] : owner->brightest;
        }
    }
}

// `first` and `end` are multiples of the count of moments.
static void add_samples(sampler *s, refined_pixel *pixels, size_t count, int first, int end) {
    refined_pixel *owners[BUNDLE];
    for (int moment = 0; moment < s->moment_count; moment++) {
        s->state.trace.moment = s->moments[moment];
        size_t used = 0;
        for (refined_pixel *pixel = pixels; pixel < pixels + count; pixel++) {
            for (int k = first + moment; k < end; k += s->moment_count) {
                samples *taken = &s->state.taken[used / LANES];
                ((float *)&taken->x)[used % LANES] = (float)pixel->x + s->points[k].x;
                ((float *)&taken->y)[used % LANES] = (float)pixel->y + s->points[k].y;
                ((uint32_t *)&taken->number)[used % LANES] = (uint32_t)k;
                owners[used++] = pixel;
                if (used == BUNDLE) {
                    shade_for_owners(s, owners, used);
                    used = 0;
                }
            }
        }
        if (used > 0) {
            shade_for_owners(s, owners, used);
        }
    }
}

// The canvas's value counts as `weight` samples.
static refined_pixel start_refining(const canvas *c, int x, int y, int weight) {
    int32_t levels = *canvas_at(c, x, y);
    rgba colour = (rgba){(float)level_of(levels, 0), (float)level_of(levels, 1),
                         (float)level_of(levels, 2), (float)level_of(levels, 3)} /
                  255;
    float brightness = brightness_of(
        (triples){splat(colour[0]), splat(colour[1]), splat(colour[2])}, splat(colour[3]))[0];
    return (refined_pixel){colour * (float)weight, brightness, brightness, x, y};
}

static void store_mean(const canvas *c, const refined_pixel *pixel, int count) {
    rgba levels = pixel->sum * (255 / (float)count) + 0.5F;
    uint32_t packed = 0;
    for (int channel = 0; channel < 4; channel++) {
        packed |= (uint32_t)(int)levels[channel] << 8 * channel;
    }
    *canvas_at(c, pixel->x, pixel->y) = (int32_t)packed;
}

typedef KR_ARRAY(refined_pixel) refined_pixels;

// For LANES pixels in a row: whether each or a neighbour is marked.
INLINE mask find_marks(const int32_t *marks, size_t stride) {
    return load_pixels(marks) | load_pixels(marks - 1) | load_pixels(marks + 1) |
           load_pixels(marks - stride) | load_pixels(marks + stride);
}

// Pixels come in narrow columns, which keeps a bundle's rays close together.
static refined_pixels choose_pixels(const canvas *c, kr_rectangle tile, int weight) {
    refined_pixels pixels = {0};
    int right = tile.x + tile.width;
    for (int x = tile.x; x < right; x += LANES) {
        for (int y = tile.y; y < tile.y + tile.height; y++) {
            const int32_t *start = canvas_at(c, x, y);
            mask chosen = c->restless ? find_marks(c->restless + (start - c->pixels), c->stride)
                                      : find_contrast(start, c->stride);
            FOR_EACH_LANE(lane, chosen & (x + lane_numbers() < right)) {
                KR_PUSH(pixels, start_refining(c, x + (int)lane, y, weight));
            }
        }
    }
    return pixels;
}

// A line thinner than a pixel meets only some centres, and would show as dashes that crawl. So it
// is followed from them, through pixels that nothing else has chosen.
typedef struct {
    const canvas *canvas;
    kr_rectangle tile;
    bool *chosen; // by the tile's pixels
    refined_pixels next;
} trail;

static bool *chosen_at(const trail *t, int x, int y) {
    return &t->chosen[(y - t->tile.y) * t->tile.width + x - t->tile.x];
}

static void choose_around(trail *t, const refined_pixel *pixel, int reach) {
    for (int y = pixel->y - reach; y <= pixel->y + reach; y++) {
        for (int x = pixel->x - reach; x <= pixel->x + reach; x++) {
            bool inside = x >= t->tile.x && x < t->tile.x + t->tile.width && y >= t->tile.y &&
                          y < t->tile.y + t->tile.height;
            if (inside && !*chosen_at(t, x, y)) {
                *chosen_at(t, x, y) = true;
                KR_PUSH(t->next, start_refining(t->canvas, x, y, 0));
            }
        }
    }
}

static int rough_brightness(int32_t pixel) {
    return (3 * level_of(pixel, 0) + 4 * level_of(pixel, 1) + level_of(pixel, 2)) / 8;
}

// Whether it stands out from the pixels on three sides.
static bool ends_a_dash(const canvas *c, const refined_pixel *pixel) {
    const int32_t *own = canvas_at(c, pixel->x, pixel->y);
    const int32_t neighbours[] = {own[-1], own[1], *(own - c->stride), own[c->stride]};
    int darker = 0;
    int brighter = 0;
    for (int i = 0; i < 4; i++) {
        int difference = rough_brightness(neighbours[i]) - rough_brightness(*own);
        darker += difference < -SAMPLE_CONTRAST;
        brighter += difference > SAMPLE_CONTRAST;
    }
    return darker >= 3 || brighter >= 3;
}

// Takes the pixels through one of the refinements, and keeps those that need the next.
static void refine_once(sampler *s, const canvas *c, refined_pixels *pixels, size_t step) {
    int total = refinements[step].samples;
    add_samples(s, pixels->items, pixels->count, step > 0 ? refinements[step - 1].samples : 0,
                total);
    size_t doubtful = 0;
    for (size_t i = 0; i < pixels->count; i++) {
        refined_pixel pixel = pixels->items[i];
        store_mean(c, &pixel, total);
        pixels->items[doubtful] = pixel;
        doubtful += (pixel.brightest - pixel.darkest) * 255 > refinements[step].contrast;
    }
    pixels->count = doubtful;
}

void refine_edges(sampler *s, const canvas *c, kr_rectangle tile) {
    for (int k = 0; k < KR_FINE_SAMPLES; k++) {
        s->points[k] = kr_sample_progressive(k);
    }
    share_out(s, KR_COARSE_SAMPLES);
    refined_pixels pixels = choose_pixels(c, tile, 0);
    trail t = {c, tile, .chosen = KR_NEW(bool, (size_t)tile.width *(size_t)tile.height)};
    for (size_t i = 0; i < pixels.count; i++) {
        *chosen_at(&t, pixels.items[i].x, pixels.items[i].y) = true;
    }
    for (size_t i = 0; i < pixels.count; i++) {
        if (ends_a_dash(c, &pixels.items[i])) {
            choose_around(&t, &pixels.items[i], 2); // its neighbours are chosen already
        }
    }
    refine_once(s, c, &pixels, 0);
    while (t.next.count > 0) {
        refined_pixels found = t.next;
        t.next = (refined_pixels){0};
        refine_once(s, c, &found, 0);
        for (size_t i = 0; i < found.count; i++) {
            choose_around(&t, &found.items[i], 1);
            KR_PUSH(pixels, found.items[i]);
        }
        free(found.items);
    }
    for (size_t step = 1; step < KR_COUNT(refinements); step++) {
        refine_once(s, c, &pixels, step);
    }
    free(t.chosen);
    free(pixels.items);
}

void refine_blur(sampler *s, const canvas *c, kr_rectangle tile, int taken) {
    refined_pixels pixels = choose_pixels(c, tile, taken);
    int total = BLURRED_FACTOR * taken;
    for (int k = taken; k < total; k++) {
        s->points[k] = kr_sample_spread(k - taken, total - taken);
    }
    share_out(s, total / 2);
    add_samples(s, pixels.items, pixels.count, taken, total);
    for (size_t i = 0; i < pixels.count; i++) {
        store_mean(c, &pixels.items[i], total);
    }
    free(pixels.items);
}
