// Smooths the edges in a tile that has one sample a pixel.
#include "trace/kernel/sampler.h"

// In levels of 255. A pixel is refined if it stands out by the first. It may end a dash of a thin
// line if it stands out by the second.
enum { NEIGHBOUR_CONTRAST = 7, DASH_CONTRAST = 24 };

// A refined pixel gets this many samples, and goes on while they differ by more than this.
static const struct {
    int samples;
    float contrast;
} refinements[] = {{KR_COARSE_SAMPLES, 32}, {KR_FINE_SAMPLES / 2, 96}, {KR_FINE_SAMPLES, INFINITY}};

static refined_pixels choose_pixels(const canvas *c, kr_rectangle tile) {
    refined_pixels pixels = {0};
    int right = tile.x + tile.width;
    for (int x = tile.x; x < right; x += COLUMN_WIDTH) {
        for (int y = tile.y; y < tile.y + tile.height; y++) {
            FOR_EACH_BIT(i, find_contrast(canvas_at(c, x, y), c->stride, NEIGHBOUR_CONTRAST), 1) {
                if (x + (int)i < right) {
                    KR_PUSH(pixels, start_refining(c, x + (int)i, y));
                }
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
                KR_PUSH(t->next, start_refining(t->canvas, x, y));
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
        darker += difference < -DASH_CONTRAST;
        brighter += difference > DASH_CONTRAST;
    }
    return darker >= 3 || brighter >= 3;
}

// Takes the pixels through one of the refinements, and keeps those that need the next.
static void refine_once(sampler *s, const canvas *c, refined_pixels *pixels, size_t step) {
    int total = refinements[step].samples;
    add_samples(s, c, *pixels, step > 0 ? refinements[step - 1].samples : 0, total);
    size_t doubtful = 0;
    for (size_t i = 0; i < pixels->count; i++) {
        refined_pixel pixel = pixels->items[i];
        pixels->items[doubtful] = pixel;
        doubtful += contrast_of(&pixel) > refinements[step].contrast;
    }
    pixels->count = doubtful;
}

void refine_edges(sampler *s, const canvas *c, kr_rectangle tile) {
    for (int k = 0; k < KR_FINE_SAMPLES; k++) {
        s->points[k] = kr_sample_progressive(k);
    }
    share_out(s, KR_COARSE_SAMPLES);
    refined_pixels pixels = choose_pixels(c, tile);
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
        if (s->moments[0]->settings.softness > 0) {
            s->state.light_rays =
                (s->state.light_rays + 1) / 2; // these samples are for edges alone
        }
        refine_once(s, c, &pixels, step);
    }
    free(t.chosen);
    free(pixels.items);
}
