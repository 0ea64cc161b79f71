// Gives more samples to chosen pixels.
#include "trace/kernel/sampler.h"

// As the eye weighs it, but so that an edge between two hues counts too.
INLINE floats brightness_of(triples colour, floats alpha) {
    return 0.35F * colour.x + 0.5F * colour.y + 0.15F * colour.z + alpha;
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
            rgba own = {colour.x[lane], colour.y[lane], colour.z[lane], alpha[lane]};
            owner->sum += own;
            owner->squares += own * own;
            owner->darkest = brightness[lane] < owner->darkest ? brightness[lane] : owner->darkest;
            owner->brightest =
                brightness[lane] > owner->brightest ? brightness[lane] : owner->brightest;
        }
    }
}

refined_pixel start_refining(const canvas *c, int x, int y) {
    int32_t levels = *canvas_at(c, x, y);
    rgba colour = (rgba){(float)level_of(levels, 0), (float)level_of(levels, 1),
                         (float)level_of(levels, 2), (float)level_of(levels, 3)} /
                  255;
    float brightness = brightness_of(
        (triples){splat(colour[0]), splat(colour[1]), splat(colour[2])}, splat(colour[3]))[0];
    return (refined_pixel){{0}, {0}, brightness, brightness, x, y};
}

static void store_mean(const canvas *c, const refined_pixel *pixel, int count) {
    rgba levels = pixel->sum * (255 / (float)count) + 0.5F;
    uint32_t packed = 0;
    for (int channel = 0; channel < 4; channel++) {
        packed |= (uint32_t)(int)levels[channel] << 8 * channel;
    }
    *canvas_at(c, pixel->x, pixel->y) = (int32_t)packed;
}

// The number of the first sample that a pixel takes at a moment. Where pixels stagger, there are a
// power of two of moments. A pixel then takes them in the order of their reversed bits, so that its
// first 2, 4, 8 and so on are evenly spread.
INLINE int find_first_sample(const sampler *s, const refined_pixel *pixel, int moment) {
    if (!s->staggers) {
        return moment;
    }
    return reverse_bits((uint32_t)(moment + pixel->x + 2 * pixel->y),
                        __builtin_ctz((unsigned)s->moment_count));
}

static void add_samples_at(sampler *s, refined_pixels pixels, int moment, int first, int end) {
    refined_pixel *owners[BUNDLE];
    int period = s->moment_count;
    int round = first / period * period;
    s->state.trace.moment = s->moments[moment];
    size_t used = 0;
    for (size_t i = 0; i < pixels.count; i++) {
        refined_pixel *pixel = &pixels.items[i];
        int k = round + find_first_sample(s, pixel, moment);
        for (k += k < first ? period : 0; k < end; k += period) {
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

void add_samples(sampler *s, const canvas *c, refined_pixels pixels, int first, int end) {
    for (int moment = 0; moment < s->moment_count; moment++) {
        add_samples_at(s, pixels, moment, first, end);
    }
    for (size_t i = 0; i < pixels.count; i++) {
        store_mean(c, &pixels.items[i], end);
    }
}
