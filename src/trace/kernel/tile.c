// Samples a tile's pixels evenly, and has them refined if the settings ask for that.
#include "trace/kernel/sampler.h"

// A bundle is a square of pixels, and a packet two rows of it.
enum {
    BLOCK = 8,
    PACKET_WIDTH = LANES / 2,
    PACKET_HEIGHT = 2,
    PACKETS_ACROSS = BLOCK / PACKET_WIDTH
};

// With a lens, whatever the settings say.
enum { LEAST_LENS_SAMPLES = 4 };

// Adaptive sampling numbers no sample higher than this, or than the count of moments.
enum { MOST_ADAPTIVE_SAMPLES = 64 };

INLINE void store_packet(const canvas *c, int left, int top, size_t p, ints values) {
    int32_t *start = canvas_at(c, left, top) + p % PACKETS_ACROSS * PACKET_WIDTH +
                     p / PACKETS_ACROSS * PACKET_HEIGHT * c->stride;
    memcpy(start, &values, sizeof values / 2);
    memcpy(start + c->stride, (char *)&values + sizeof values / 2, sizeof values / 2);
}

INLINE void sample_block(sampler *s, const canvas *c, int left, int top, int count,
                         const uint8_t *order) {
    struct {
        floats x, y, alpha;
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
        s->state.trace.moment = s->moments[order[k % s->moment_count]];
        shade_samples(&s->state, set, colours, alphas);
        FOR_EACH_PACKET(p, set) {
            pixels[p].sum = k ? add(pixels[p].sum, colours[p]) : colours[p];
            pixels[p].alpha = k ? pixels[p].alpha + alphas[p] : alphas[p];
        }
    }
    FOR_EACH_PACKET(p, set) {
        store_packet(c, left, top, p, pack_pixels(pixels[p].sum, pixels[p].alpha, count));
    }
}

// Samples run from left to right. Were they to run from early to late too, the blur of what moves
// sideways would be a pixel too long or too short.
// Halton and Zaremba, "The Extreme and L2 Discrepancies of Some Plane Sets" (1969).
static void shuffle_moments(int count, uint8_t *order) {
    int bits = 32 - __builtin_clz((unsigned)count | 1) - ((count & (count - 1)) == 0);
    for (uint32_t i = 0; i < 1U << bits; i++) {
        int moment = reverse_bits(i ^ 0xAA, bits);
        if (moment < count) {
            *order++ = (uint8_t)moment;
        }
    }
}

void sample_evenly(sampler *s, const canvas *c, int count) {
    uint8_t order[KR_MAX_MOMENTS] = {0};
    shuffle_moments(s->moment_count, order);
    share_out(s, count);
    for (int k = 0; k < count; k++) {
        s->points[k] = kr_sample_spread(k, count);
    }
    for (int top = c->area.y; top < c->area.y + c->area.height; top += BLOCK) {
        for (int left = c->area.x; left < c->area.x + c->area.width; left += BLOCK) {
            if (count == 1) { // a copy without the sums
                sample_block(s, c, left, top, 1, order);
            } else {
                sample_block(s, c, left, top, count, order);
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

// What every pixel gets if the settings give a count: as many at each moment.
static int count_even_samples(const kr_trace_moment *moment, int moments) {
    int count = moment->settings.samples;
    if (moment->has_lens && count < LEAST_LENS_SAMPLES) {
        count = LEAST_LENS_SAMPLES;
    }
    return (count + moments - 1) / moments * moments;
}

static canvas create_canvas(kr_rectangle tile, int border) {
    canvas c = {.area = {tile.x - border, tile.y - border, tile.width + 2 * border,
                         tile.height + 2 * border}};
    c.stride = (size_t)c.area.width + BLOCK;
    c.pixels = KR_NEW(int32_t, c.stride * (size_t)(c.area.height + BLOCK));
    return c;
}

static sampler create_sampler(const kr_trace_moment *const *moments, size_t count,
                              int most_samples) {
    size_t most_csg_leaves = 0;
    for (size_t i = 0; i < count; i++) {
        if (moments[i]->most_csg_leaves > most_csg_leaves) {
            most_csg_leaves = moments[i]->most_csg_leaves;
        }
    }
    return (sampler){
        {.trace.csg = kr_csg_scratch_create(moments[0]->csg_node_count, most_csg_leaves)},
        moments,
        (int)count,
        .points = KR_NEW(kr_sample_point, (size_t)most_samples)};
}

bool KERNEL(draw_tile)(const kr_trace_moment *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
    int even = count_even_samples(moments[0], (int)count);
    sampler s = create_sampler(moments, count, even + (int)count + MOST_ADAPTIVE_SAMPLES);
    canvas c;
    if (moments[0]->settings.samples != KR_ADAPTIVE_SAMPLES) {
        c = create_canvas(tile, 0);
        sample_evenly(&s, &c, even);
    } else if (count > 1 || moments[0]->has_lens) {
        c = create_canvas(tile, KR_TRACE_BLUR_BORDER);
        sample_blur(&s, &c, tile);
    } else {
        c = create_canvas(tile, KR_TRACE_BORDER);
        sample_evenly(&s, &c, 1);
        refine_edges(&s, &c, tile);
    }
    copy_tile(&c, tile, picture);
    kr_csg_scratch_release(&s.state.trace.csg);
    free(s.points);
    free(c.pixels);
    return !s.state.ran_out_of_rays;
}
