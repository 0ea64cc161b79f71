// Samples a tile's pixels: evenly, or adaptively where neighbours differ.
#include "image/sample_pattern.h"
#include "trace/kernel/kernel.h"

// A bundle is a square of pixels, and a packet two rows of it.
enum {
    BLOCK = 8,
    PACKET_WIDTH = LANES / 2,
    PACKET_HEIGHT = 2,
    PACKETS_ACROSS = BLOCK / PACKET_WIDTH
};

// Under blur every pixel gets at least this many samples, and adaptively this many times more.
enum { BLURRED_SAMPLES = 8, LEAST_LENS_SAMPLES = 4, BLURRED_FACTOR = 4 };

// In levels of 255. A pixel is refined if it is this far from the mean of two opposite neighbours,
// which an even slope never is.
enum { NEIGHBOUR_CONTRAST = 5 };

// Under blur, a pixel is refined if its samples differ by more than this.
enum { SAMPLE_CONTRAST = 24 };

// A refined pixel gets this many samples, and goes on while they differ by more than this.
static const struct {
    int samples;
    float contrast;
} refinements[] = {{KR_COARSE_SAMPLES, 24}, {KR_FINE_SAMPLES / 2, 64}, {KR_FINE_SAMPLES, INFINITY}};

// Pixels as bytes of red, green, blue and alpha, from the lowest, with rows padded to whole
// blocks.
typedef struct {
    kr_rectangle area; // in the picture
    size_t stride;
    int32_t *pixels;
    int32_t *restless; // likewise, under adaptive blur: whether a pixel's samples differ
} canvas;

typedef float rgba __attribute__((vector_size(16)));

typedef struct {
    rgba sum;
    float darkest, brightest;
    int x, y;
} refined_pixel;

// Sample k of a pixel is taken at moment k % moment_count.
typedef struct {
    tracing state;
    const kr_trace_frame *const *moments;
    int moment_count;
    kr_sample_point *points;
} sampler;

INLINE int32_t *canvas_at(const canvas *c, int x, int y) {
    return c->pixels + (size_t)(y - c->area.y) * c->stride + (size_t)(x - c->area.x);
}

INLINE int level_of(int32_t pixel, int channel) {
    return pixel >> 8 * channel & 0xFF;
}

// As the eye weighs it, but so that an edge between two hues counts too.
INLINE floats brightness_of(triples colour, floats alpha) {
    return 0.35F * colour.x + 0.5F * colour.y + 0.15F * colour.z + alpha;
}

// `count` samples will make a pixel, and share out its light rays and its area.
static void share_out(sampler *s, int count) {
    const kr_draw_settings *settings = &s->moments[0]->settings;
    s->state.light_rays = (settings->light_samples + count - 1) / count;
    s->state.footprint = settings->samples == 1 ? 0 : 1 / sqrtf((float)count);
}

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
        s->state.frame = s->moments[k % s->moment_count];
        shade_samples(&s->state, set, colours);
        FOR_EACH_PACKET(p, set) {
            pixels[p].sum = k ? add(pixels[p].sum, colours[p]) : colours[p];
            pixels[p].alpha = k ? pixels[p].alpha + taken[p].alpha : taken[p].alpha;
            if (c->restless) {
                floats brightness = brightness_of(colours[p], taken[p].alpha);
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
    shade_samples(&s->state, UINT64_MAX >> (BUNDLE - count), colours);
    for (size_t ray = 0; ray < count; ray += LANES) {
        triples colour = colours[ray / LANES];
        floats alpha = s->state.taken[ray / LANES].alpha;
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
        s->state.frame = s->moments[moment];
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

// The canvas reaches one pixel beyond the tile all round, so the tiling leaves no trace. Pixels
// come in narrow columns, which keeps a bundle's rays close together.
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

static void refine_edges(sampler *s, const canvas *c, kr_rectangle tile) {
    refined_pixels pixels = choose_pixels(c, tile, 0);
    for (int k = 0; k < KR_FINE_SAMPLES; k++) {
        s->points[k] = kr_sample_progressive(k);
    }
    share_out(s, KR_COARSE_SAMPLES);
    for (size_t step = 0; step < KR_COUNT(refinements); step++) {
        int total = refinements[step].samples;
        add_samples(s, pixels.items, pixels.count, step > 0 ? refinements[step - 1].samples : 0,
                    total);
        size_t doubtful = 0;
        for (size_t i = 0; i < pixels.count; i++) {
            refined_pixel pixel = pixels.items[i];
            store_mean(c, &pixel, total);
            pixels.items[doubtful] = pixel;
            doubtful += (pixel.brightest - pixel.darkest) * 255 > refinements[step].contrast;
        }
        pixels.count = doubtful;
    }
    free(pixels.items);
}

static void refine_blur(sampler *s, const canvas *c, kr_rectangle tile, int taken) {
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
static int count_even_samples(const kr_trace_frame *frame, int moments) {
    int count = frame->settings.samples;
    if (count == KR_ADAPTIVE_SAMPLES) {
        count = moments > 1 || frame->has_lens ? BLURRED_SAMPLES : 1;
    } else if (frame->has_lens && count < LEAST_LENS_SAMPLES) {
        count = LEAST_LENS_SAMPLES;
    }
    return (count + moments - 1) / moments * moments;
}

bool KERNEL(draw_tile)(const kr_trace_frame *const *moments, size_t count, kr_rectangle tile,
                       kr_picture *picture) {
    const kr_trace_frame *frame = moments[0];
    bool adaptive = frame->settings.samples == KR_ADAPTIVE_SAMPLES;
    int even = count_even_samples(frame, (int)count);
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
    sampler s = {{.csg = kr_csg_scratch_create(frame->csg_node_count, most_csg_leaves)},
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
    kr_csg_scratch_release(&s.state.csg);
    free(s.points);
    free(c.restless);
    free(c.pixels);
    return !s.state.ran_out_of_rays;
}
