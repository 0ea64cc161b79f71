#include "image/mipmap.h"

#include <math.h>
#include <string.h>

// Along a long footprint. Past this it is blurred sideways too.
enum { MOST_TAPS = 8 };

// The texels of a level that lie under one of the next.
static kr_rectangle find_block(const kr_picture *large, const kr_picture *small, int x, int y) {
    int left = x * large->width / small->width;
    int top = y * large->height / small->height;
    return (kr_rectangle){left, top, (x + 1) * large->width / small->width - left,
                          (y + 1) * large->height / small->height - top};
}

// `bytes` has `step` of them to a texel.
static float find_mean(const uint8_t *bytes, size_t step, int width, kr_rectangle block,
                       const float *values) {
    float sum = 0;
    for (int y = block.y; y < block.y + block.height; y++) {
        for (int x = block.x; x < block.x + block.width; x++) {
            uint8_t byte = bytes[((size_t)y * (size_t)width + (size_t)x) * step];
            sum += values ? values[byte] : (float)byte / 255;
        }
    }
    return sum / (float)(block.width * block.height);
}

static uint8_t find_nearest_byte(const float *values, float value) {
    int byte = 0;
    for (int step = KR_BYTE_VALUES / 2; step > 0; step /= 2) {
        byte += values[byte + step - 1] + values[byte + step] <= 2 * value ? step : 0;
    }
    return (uint8_t)byte;
}

// `values` is NULL if bytes stand for themselves.
static kr_picture halve(const kr_picture *large, const float *values) {
    kr_picture small = kr_picture_create(large->width > 1 ? large->width / 2 : 1,
                                         large->height > 1 ? large->height / 2 : 1);
    if (!values) {
        kr_picture_shrink_into(&small, (kr_rectangle){0, 0, small.width, small.height}, large);
    }
    if (large->alpha) {
        kr_picture_add_alpha(&small);
    }
    for (int y = 0; (values || small.alpha) && y < small.height; y++) {
        for (int x = 0; x < small.width; x++) {
            kr_rectangle block = find_block(large, &small, x, y);
            for (int c = 0; values && c < 3; c++) {
                float mean = find_mean(large->pixels + c, 3, large->width, block, values);
                kr_picture_at(&small, x, y)[c] = find_nearest_byte(values, mean);
            }
            if (large->alpha && small.alpha) {
                small.alpha[y * small.width + x] =
                    kr_level_from_float(find_mean(large->alpha, 1, large->width, block, NULL));
            }
        }
    }
    return small;
}

static kr_mipmap create(const kr_picture *picture, const float *values) {
    kr_mipmap mipmap = {{*picture}, .count = 1};
    for (int byte = 0; byte < KR_BYTE_VALUES; byte++) {
        mipmap.values[byte] = values ? values[byte] : (float)byte / 255;
    }
    for (; mipmap.count < KR_MOST_MIPMAP_LEVELS; mipmap.count++) {
        const kr_picture *last = &mipmap.levels[mipmap.count - 1];
        if (kr_picture_pixel_count(last) <= 1) {
            break;
        }
        mipmap.levels[mipmap.count] = halve(last, values);
    }
    return mipmap;
}

kr_mipmap kr_mipmap_create(const kr_picture *picture) {
    return create(picture, NULL);
}

kr_mipmap kr_mipmap_create_decoded(const kr_picture *picture, const float values[KR_BYTE_VALUES]) {
    return create(picture, values);
}

void kr_mipmap_release(kr_mipmap *mipmap) {
    for (int i = 1; i < mipmap->count; i++) {
        kr_picture_release(&mipmap->levels[i]);
    }
}

static float length_in_texels(const kr_picture *picture, const float span[2]) {
    float x = span[0] * (float)picture->width;
    float y = span[1] * (float)picture->height;
    return sqrtf(x * x + y * y);
}

static float larger(float a, float b) {
    return a > b ? a : b;
}

// False if one tap of the first level will do.
static inline bool choose_filter(const kr_mipmap *mipmap, const kr_footprint *footprint,
                                 kr_mipmap_filter *filter) {
    float lengths[] = {length_in_texels(mipmap->levels, footprint->spans[0]),
                       length_in_texels(mipmap->levels, footprint->spans[1])};
    int longer = lengths[1] > lengths[0];
    if (!(lengths[longer] > 1 && lengths[0] + lengths[1] < 1e30F)) {
        return false;
    }
    // A bilinear tap spans two texels, so it takes texels of less than the footprint's width.
    float texel = larger(0.75F * larger(lengths[!longer], lengths[longer] / MOST_TAPS), 1);
    *filter = (kr_mipmap_filter){.taps = (int)(0.75F * lengths[longer] / texel + 0.7F)};
    memcpy(filter->span, footprint->spans[longer], sizeof filter->span);
    for (; texel >= 2 && filter->level + 1 < mipmap->count; filter->level++) {
        texel /= 2;
    }
    filter->coarse = filter->level + 1 < mipmap->count ? texel - 1 : 0;
    return true;
}

kr_mipmap_filter kr_mipmap_choose_filter(const kr_mipmap *mipmap, const kr_footprint *footprint) {
    kr_mipmap_filter filter = {.taps = 1};
    choose_filter(mipmap, footprint, &filter);
    return filter;
}

static void add_taps(const kr_picture *level, const float middle[2], const float span[2], int taps,
                     float weight, float sum[4]) {
    for (int i = 0; i < taps; i++) {
        float along = ((float)i + 0.5F) / (float)taps - 0.5F;
        float colour[4];
        kr_picture_sample(level, middle[0] + along * span[0], middle[1] + along * span[1], colour);
        for (int c = 0; c < 4; c++) {
            sum[c] += weight * colour[c];
        }
    }
}

void kr_mipmap_sample(const kr_mipmap *mipmap, const kr_footprint *footprint, float colour[4]) {
    kr_mipmap_filter f;
    if (!choose_filter(mipmap, footprint, &f)) {
        kr_picture_sample(mipmap->levels, footprint->middle[0], footprint->middle[1], colour);
        return;
    }
    memset(colour, 0, sizeof(float[4]));
    add_taps(&mipmap->levels[f.level], footprint->middle, f.span, f.taps,
             (1 - f.coarse) / (float)f.taps, colour);
    if (f.coarse > 0) {
        int taps = (f.taps + 1) / 2;
        add_taps(&mipmap->levels[f.level + 1], footprint->middle, f.span, taps,
                 f.coarse / (float)taps, colour);
    }
}
