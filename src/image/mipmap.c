#include "image/mipmap.h"

#include <math.h>
#include <string.h>

// Along a long footprint. Past this it is blurred sideways too.
enum { MOST_TAPS = 8 };

kr_mipmap kr_mipmap_create(const kr_picture *picture) {
    kr_mipmap mipmap = {{*picture}, 1};
    for (; mipmap.count < KR_MOST_MIPMAP_LEVELS; mipmap.count++) {
        const kr_picture *last = &mipmap.levels[mipmap.count - 1];
        if (kr_picture_pixel_count(last) <= 1) {
            break;
        }
        kr_picture *next = &mipmap.levels[mipmap.count];
        *next = kr_picture_create(last->width > 1 ? last->width / 2 : 1,
                                  last->height > 1 ? last->height / 2 : 1);
        kr_picture_shrink_into(next, (kr_rectangle){0, 0, next->width, next->height}, last);
    }
    return mipmap;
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
    float lengths[] = {length_in_texels(mipmap->levels, footprint->spans[0]),
                       length_in_texels(mipmap->levels, footprint->spans[1])};
    int longer = lengths[1] > lengths[0];
    if (!(lengths[longer] > 1 && lengths[0] + lengths[1] < 1e30F)) {
        kr_picture_sample(mipmap->levels, footprint->middle[0], footprint->middle[1], colour);
        return;
    }
    // A bilinear tap spans two texels, so it takes texels of less than the footprint's width.
    float texel =
        0.75F * (lengths[!longer] > lengths[longer] / MOST_TAPS ? lengths[!longer]
                                                                : lengths[longer] / MOST_TAPS);
    texel = texel > 1 ? texel : 1;
    int taps = (int)(0.75F * lengths[longer] / texel + 0.7F);
    int level = 0;
    for (; texel >= 2 && level + 1 < mipmap->count; level++) {
        texel /= 2;
    }
    float coarse = level + 1 < mipmap->count ? texel - 1 : 0;
    memset(colour, 0, sizeof(float[4]));
    add_taps(&mipmap->levels[level], footprint->middle, footprint->spans[longer], taps,
             (1 - coarse) / (float)taps, colour);
    if (coarse > 0) {
        taps = (taps + 1) / 2;
        add_taps(&mipmap->levels[level + 1], footprint->middle, footprint->spans[longer], taps,
                 coarse / (float)taps, colour);
    }
}
