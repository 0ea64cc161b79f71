// Samples a tile's pixels evenly, and has them refined if the settings ask for that.
#include "trace/kernel/sampler.h"

// A bundle is a square of pixels, and a packet two rows of it.
enum {
    BLOCK = 8,
    PACKET_WIDTH = LANES / 2,
    PACKET_HEIGHT = 2,
    PACKETS_ACROSS = BLOCK / PACKET_WIDTH
};

// Under blur every pixel gets at least this many samples: by default, and with a lens.
enum { BLURRED_SAMPLES = 8, LEAST_LENS_SAMPLES = 4 };

INLINE void store_packet(const canvas *c, int32_t *plane, int left, int top, size_t p,
                         ints values) {
    size_t start = (size_t)(canvas_at(c, left, top) - c->pixels) +
                   p % PACKETS_ACROSS * PACKET_WIDTH +
                   p / PACKETS_ACROSS * PACKET_HEIGHT * c->stride;
    memcpy(plane + start, &values, sizeof values / 2);
    memcpy(plane + start + c->stride, (char *)&values + sizeof values / 2, sizeof values / 2);
}

INLINE void sample_block(sampler *s, const canvas *c, int left, int top, int count) {
    struct {
        floats x, y, alpha, darkest, brightest;
        triples sum;
    } pixels[PACKETS];
    ray_set set = 0;
    for (size_t p = 0; p < PACKETS; p++) {
        ints x = left + (int)(p % PACKETS_ACROSS * PACKET_WIDTH) + lane_numbers() % PACKET_WIDTH;
        ints y = top + (int)(p / PACKETS_ACROSS * PACKET_HEIGHT) + lane_numbers() / PACKET_WIDTH;
        set |= set_of((x < c->area.x + c->area.width) & (y < c->area.y + c->area.height), p);
        pixels[p].x = to_floats(x);
        pixels[p].y = to_floats(y);
    }
    for (int k = 0; k < count; k++) {
        samples *taken = s->state.taken;
        for (size_t p = 0; p < PACKETS; p++) {
            taken[p].x = pixels[p].x + s->points[k].x;
            taken[p].y = pixels[p].y + s->points[k].y;
            taken[p].number = (words)splat_int(k);
        }
        triples colours[PACKETS];
        floats alphas[PACKETS];
        s->state.trace.moment = s->moments[k % s->moment_count];
        shade_samples(&s->state, set, colours, alphas);
        FOR_EACH_PACKET(p, set) {
            pixels[p].sum = k ? add(pixels[p].sum, colours[p]) : colours[p];
            pixels[p].alpha = k ? pixels[p].alpha + alphas[p] : alphas[p];
            if (c->restless) {
                floats brightness = brightness_of(colours[p], alphas[p]);
                pixels[p].darkest = k ? minimum(brightness, pixels[p].darkest) : brightness;
                pixels[p].brightest = k ? maximum(brightness, pixels[p].brightest) : brightness;
            }
        }
    }
    float to_levels = 255 / (float)count;
    FOR_EACH_PACKET(p, set) {
        triples levels = add_scaled(grey(splat(0.5F)), pixels[p].sum, splat(to_levels));
        words alpha = (words)to_ints(pixels[p].alpha * to_levels + 0.5F);
        store_packet(c, c->pixels, left, top, p,
                     to_ints(levels.x) | to_ints(levels.y) << 8 | to_ints(levels.z) << 16 |
                         (ints)(alpha << 24));
        if (c->restless) {
            store_packet(c, c->restless, left, top, p,
                         (pixels[p].brightest - pixels[p].darkest) * 255 > (float)SAMPLE_CONTRAST);
        }
    }
}

static void sample_evenly(sampler *s, const canvas *c, int count) {
    share_out(s, count);
    for (int k = 0; k < count; k++) {
        s->points[k] = kr_sample_spread(k, count);
    }
    for (int top = c->area.y; top < c->area.y + c->area.height; top += BLOCK) {
        for (int left = c->area.x; left < c->area.x + c->area.width; left += BLOCK) {
            if (count == 1) { // a copy without the sums
                sample_block(s, c, left, top, 1);
            } else {
                sample_block(s, c, left, top, count);
            }
        }
    }
}

static void copy_tile(const canvas *c, kr_rectangle tile, const kr_picture *picture) {
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        const int32_t *from = canvas_at(c, tile.x, y);
        uint8_t *to = kr_picture_at(picture, tile.x, y);
        for (int x = 0; x < tile.width; x++, to += 3) {
            int32_t pixel = from[x];
            to[0] = (uint8_t)level_of(pixel, 0);
            to[1] = (uint8_t)level_of(pixel, 1);
            to[2] = (uint8_t)level_of(pixel, 2);
        }
        for (int x = 0; picture->alpha && x < tile.width; x++) {
            picture->alpha[y * picture->width + tile.x + x] = (uint8_t)level_of(from[x], 3);
        }
    }
}

// What every pixel gets: as many at each moment.
static int count_even_samples(const kr_trace_moment *moment, int moments) {
    int count = moment->settings.samples;
    if (count == KR_ADAPTIVE_SAMPLES) {
        count = moments > 1 || moment->has_lens ? BLURRED_SAMPLES : 1;
    } else if (moment->has_lens && count < LEAST_LENS_SAMPLES) {
        count = LEAST_LENS_SAMPLES;
    }
    return (count + moments - 1) / moments * moments;
}

bool KERNEL(draw_tile)(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
    const kr_trace_moment *moment = moments[0];
    bool adaptive = moment->settings.samples == KR_ADAPTIVE_SAMPLES;
    int even = count_even_samples(moment, (int)count);
    int border = adaptive;
    canvas c = {.area = {tile.x - border, tile.y - border, tile.width + 2 * border,
                         tile.height + 2 * border}};
    c.stride = (size_t)c.area.width + BLOCK;
    size_t size = c.stride * (size_t)(c.area.height + BLOCK);
    c.pixels = KR_NEW(int32_t, size);
    c.restless = adaptive && even > 1 ? KR_NEW(int32_t, size) : NULL;
    size_t most_csg_leaves = 0;
    for (size_t i = 0; i < count; i++) {
        most_csg_leaves = moments[i]->most_csg_leaves > most_csg_leaves
                              ? moments[i]->most_csg_leaves
                              : most_csg_leaves;
    }
    sampler s = {{.trace.csg = kr_csg_scratch_create(moment->csg_node_count, most_csg_leaves)},
                 moments,
                 (int)count,
                 KR_NEW(kr_sample_point, (size_t)(BLURRED_FACTOR * even + KR_FINE_SAMPLES))};
    sample_evenly(&s, &c, even);
    if (c.restless) {
        refine_blur(&s, &c, tile, even);
    } else if (adaptive) {
        refine_edges(&s, &c, tile);
    }
    copy_tile(&c, tile, picture);
    kr_csg_scratch_release(&s.state.trace.csg);
    free(s.points);
    free(c.restless);
    free(c.pixels);
    return !s.state.ran_out_of_rays;
}
