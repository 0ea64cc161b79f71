// Samples a tile's pixels: evenly, or adaptively where neighbours differ.
#include "image/sample_pattern.h"
#include "trace/kernel/kernel.h"

enum { PACKET_WIDTH = LANES / 2, PACKET_HEIGHT = 2 };

// In levels of 255. A pixel that differs from a neighbour by more than the first gets the coarse
// samples; one whose samples differ by more than the second gets the fine ones too.
enum { NEIGHBOUR_CONTRAST = 8, SAMPLE_CONTRAST = 24 };

// Pixels as bytes of red, green, blue and alpha, from the lowest, with rows padded to whole
// packets.
typedef struct {
    kr_rectangle area; // in the picture
    size_t stride;
    int32_t *pixels;
} canvas;

typedef struct {
    int x, y;
    float sum[4], darkest[4], brightest[4];
} refined_pixel;

INLINE int32_t *canvas_at(const canvas *c, int x, int y) {
    return c->pixels + (size_t)(y - c->area.y) * c->stride + (size_t)(x - c->area.x);
}

INLINE int level_of(int32_t pixel, int channel) {
    return pixel >> 8 * channel & 0xFF;
}

static void sample_evenly(tracing *state, const canvas *c, int count) {
    kr_sample_point *points = KR_NEW(kr_sample_point, (size_t)count);
    for (int i = 0; i < count; i++) {
        points[i] = kr_sample_spread(i, count);
    }
    int right = c->area.x + c->area.width;
    int bottom = c->area.y + c->area.height;
    float to_levels = 255 / (float)count;
    for (int top = c->area.y; top < bottom; top += PACKET_HEIGHT) {
        for (int left = c->area.x; left < right; left += PACKET_WIDTH) {
            ints x = left + lane_numbers() % PACKET_WIDTH;
            ints y = top + lane_numbers() / PACKET_WIDTH;
            triples sum = grey(splat(0));
            floats alpha = splat(0);
            for (int i = 0; i < count; i++) {
                sum =
                    add(sum, shade_samples(state, to_floats(x) + points[i].x,
                                           to_floats(y) + points[i].y, (x < right) & (y < bottom)));
                alpha += state->alpha;
            }
            sum = add_scaled(grey(splat(0.5F)), sum, splat(to_levels));
            ints packed = to_ints(sum.x) | to_ints(sum.y) << 8 | to_ints(sum.z) << 16 |
                          (ints)((words)to_ints(alpha * to_levels + 0.5F) << 24);
            memcpy(canvas_at(c, left, top), &packed, sizeof packed / 2);
            memcpy(canvas_at(c, left, top + 1), (char *)&packed + sizeof packed / 2,
                   sizeof packed / 2);
        }
    }
    free(points);
}

INLINE ints load_pixels(const int32_t *pixels) {
    ints loaded;
    memcpy(&loaded, pixels, sizeof loaded);
    return loaded;
}

// For LANES pixels in a row: whether each stands out from any of its four neighbours.
INLINE mask find_contrast(const int32_t *pixels, size_t stride) {
    typedef uint8_t levels __attribute__((vector_size(4 * LANES)));
    const int32_t *neighbours[] = {pixels - 1, pixels + 1, pixels - stride, pixels + stride};
    levels own = (levels)load_pixels(pixels);
    ints differing = splat_int(0);
    for (int i = 0; i < 4; i++) {
        levels other = (levels)load_pixels(neighbours[i]);
        levels brighter = (levels)(own > other);
        levels apart = (brighter & (own - other)) | (~brighter & (other - own));
        differing |= (ints)(apart > NEIGHBOUR_CONTRAST);
    }
    return differing != 0;
}

static void add_samples(tracing *state, refined_pixel *pixels, size_t count, int first, int end) {
    size_t each = (size_t)(end - first);
    for (size_t done = 0; done < count * each; done += LANES) {
        size_t used = count * each - done < LANES ? count * each - done : LANES;
        float x[LANES] = {0};
        float y[LANES] = {0};
        refined_pixel *owners[LANES];
        for (size_t lane = 0, pixel = done / each, sample = done % each; lane < used; lane++) {
            kr_sample_point point = kr_sample_progressive(first + (int)sample);
            owners[lane] = &pixels[pixel];
            x[lane] = (float)pixels[pixel].x + point.x;
            y[lane] = (float)pixels[pixel].y + point.y;
            if (++sample == each) {
                sample = 0;
                pixel++;
            }
        }
        triples colour =
            shade_samples(state, load_floats(x), load_floats(y), lane_numbers() < (int32_t)used);
        for (size_t lane = 0; lane < used; lane++) {
            refined_pixel *owner = owners[lane];
            float channels[] = {colour.x[lane], colour.y[lane], colour.z[lane], state->alpha[lane]};
            for (int c = 0; c < 4; c++) {
                owner->sum[c] += channels[c];
                owner->darkest[c] =
                    channels[c] < owner->darkest[c] ? channels[c] : owner->darkest[c];
                owner->brightest[c] =
                    channels[c] > owner->brightest[c] ? channels[c] : owner->brightest[c];
            }
        }
    }
}

static refined_pixel start_refining(const canvas *c, int x, int y) {
    refined_pixel pixel = {.x = x, .y = y};
    for (int channel = 0; channel < 4; channel++) {
        float centre = (float)level_of(*canvas_at(c, x, y), channel) / 255;
        pixel.darkest[channel] = pixel.brightest[channel] = centre;
    }
    return pixel;
}

static bool samples_disagree(const refined_pixel *pixel) {
    bool disagree = false;
    for (int c = 0; c < 4; c++) {
        disagree |= (pixel->brightest[c] - pixel->darkest[c]) * 255 > SAMPLE_CONTRAST;
    }
    return disagree;
}

static void store_mean(const canvas *c, const refined_pixel *pixel, int count) {
    uint32_t packed = 0;
    for (int channel = 0; channel < 4; channel++) {
        packed |= (uint32_t)kr_level_from_float(pixel->sum[channel] / (float)count) << 8 * channel;
    }
    *canvas_at(c, pixel->x, pixel->y) = (int32_t)packed;
}

// The canvas reaches one pixel beyond the tile all round, so the tiling leaves no trace.
static void refine(tracing *state, const canvas *c, kr_rectangle tile) {
    KR_ARRAY(refined_pixel) pixels = {0};
    int right = tile.x + tile.width;
    for (int y = tile.y; y < tile.y + tile.height; y++) {
        for (int x = tile.x; x < right; x += LANES) {
            mask inside = x + lane_numbers() < right;
            FOR_EACH_LANE(lane, inside & find_contrast(canvas_at(c, x, y), c->stride)) {
                KR_PUSH(pixels, start_refining(c, x + (int)lane, y));
            }
        }
    }
    add_samples(state, pixels.items, pixels.count, 0, KR_COARSE_SAMPLES);
    size_t doubtful = 0;
    for (size_t i = 0; i < pixels.count; i++) {
        store_mean(c, &pixels.items[i], KR_COARSE_SAMPLES);
        if (samples_disagree(&pixels.items[i])) {
            pixels.items[doubtful++] = pixels.items[i];
        }
    }
    add_samples(state, pixels.items, doubtful, KR_COARSE_SAMPLES, KR_FINE_SAMPLES);
    for (size_t i = 0; i < doubtful; i++) {
        store_mean(c, &pixels.items[i], KR_FINE_SAMPLES);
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

bool KERNEL(draw_tile)(const kr_trace_frame *frame, kr_rectangle tile, kr_picture *picture) {
    bool adaptive = frame->settings.samples == KR_ADAPTIVE_SAMPLES;
    int border = adaptive;
    canvas c = {.area = {tile.x - border, tile.y - border, tile.width + 2 * border,
                         tile.height + 2 * border}};
    c.stride = (size_t)c.area.width + LANES;
    c.pixels = KR_NEW(int32_t, c.stride * (size_t)(c.area.height + PACKET_HEIGHT));
    tracing state = {.frame = frame,
                     .csg = kr_csg_scratch_create(frame->csg_node_count, frame->most_csg_leaves)};
    sample_evenly(&state, &c, adaptive ? 1 : frame->settings.samples);
    if (adaptive) {
        refine(&state, &c, tile);
    }
    copy_tile(&c, tile, picture);
    kr_csg_scratch_release(&state.csg);
    free(c.pixels);
    return !state.ran_out_of_rays;
}
