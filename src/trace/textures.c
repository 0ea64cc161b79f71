#include "trace/textures.h"

#include "model/light_encoding.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

// The table is by the root of the light, in which the curve is nearly straight.
enum { ENCODING_STEPS = 256 };

typedef struct {
    _Atomic(kr_mipmap *) mipmap; // NULL until it is made
    pthread_mutex_t making;
} slot;

struct kr_trace_textures {
    const kr_picture *pictures;
    slot *slots; // two a picture: as it is stored, and decoded
    size_t slot_count;
    float encoded[ENCODING_STEPS + 2];
};

kr_trace_textures *kr_trace_textures_create(const kr_assets *assets) {
    kr_trace_textures *textures = KR_NEW(kr_trace_textures, 1);
    textures->pictures = assets->textures.items;
    textures->slot_count = 2 * assets->textures.count;
    textures->slots = KR_NEW(slot, textures->slot_count);
    for (size_t i = 0; i < textures->slot_count; i++) {
        pthread_mutex_init(&textures->slots[i].making, NULL);
    }
    for (size_t i = 0; i < KR_COUNT(textures->encoded); i++) {
        double root = (double)i / ENCODING_STEPS;
        textures->encoded[i] = (float)kr_srgb_encode(root * root);
    }
    return textures;
}

void kr_trace_textures_destroy(kr_trace_textures *textures) {
    for (size_t i = 0; i < textures->slot_count; i++) {
        kr_mipmap *mipmap = textures->slots[i].mipmap;
        if (mipmap) {
            kr_mipmap_release(mipmap);
        }
        free(mipmap);
        pthread_mutex_destroy(&textures->slots[i].making);
    }
    free(textures->slots);
    free(textures);
}

static kr_mipmap *make_mipmap(const kr_picture *picture, bool decoded) {
    float light[KR_BYTE_VALUES];
    for (int byte = 0; byte < KR_BYTE_VALUES; byte++) {
        light[byte] = (float)kr_srgb_decode(byte / 255.0);
    }
    kr_mipmap *mipmap = KR_NEW(kr_mipmap, 1);
    *mipmap = decoded ? kr_mipmap_create_decoded(picture, light) : kr_mipmap_create(picture);
    return mipmap;
}

const kr_mipmap *kr_trace_textures_get(kr_trace_textures *textures, int32_t index, bool decoded) {
    assert(index >= 0 && 2 * (size_t)index < textures->slot_count);
    slot *own = &textures->slots[2 * (size_t)index + decoded];
    if (!own->mipmap) {
        pthread_mutex_lock(&own->making);
        if (!own->mipmap) {
            own->mipmap = make_mipmap(&textures->pictures[index], decoded);
        }
        pthread_mutex_unlock(&own->making);
    }
    return own->mipmap;
}

float kr_trace_textures_encode(const kr_trace_textures *textures, float light) {
    float position = sqrtf((float)kr_clamp(light, 0, 1)) * ENCODING_STEPS;
    const float *pair = &textures->encoded[(int)position];
    return pair[0] + (pair[1] - pair[0]) * (position - (float)(int)position);
}
