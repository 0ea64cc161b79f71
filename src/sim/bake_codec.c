#include "sim/bake_codec.h"

#include "base/limits.h"

#include <string.h>

_Static_assert(sizeof(kr_particle) == 64 && sizeof(kr_emission) == 40, "a bake holds no padding");
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a bake is little-endian");

static void append_count(kr_text *bytes, uint64_t count) {
    kr_text_append_bytes(bytes, &count, sizeof count);
}

// The first record is left out: the shot alone gives it.
void kr_bake_encode(const kr_bake *bake, kr_text *bytes) {
    for (size_t s = 0; s < bake->count; s++) {
        const kr_recording *recording = &bake->systems[s];
        append_count(bytes, recording->spacing);
        append_count(bytes, recording->records.count - 1);
        for (size_t i = 1; i < recording->records.count; i++) {
            const kr_state *state = &recording->records.items[i];
            kr_text_append_bytes(bytes, &state->emission, sizeof state->emission);
            append_count(bytes, state->particles.count);
            kr_text_append_bytes(bytes, state->particles.items,
                                 state->particles.count * sizeof(kr_particle));
        }
    }
}

typedef struct {
    const char *next;
    size_t left;
} cursor;

static bool take(cursor *c, void *result, size_t size) {
    if (size > c->left) {
        return false;
    }
    memcpy(result, c->next, size);
    c->next += size;
    c->left -= size;
    return true;
}

static bool take_state(cursor *c, kr_recording *recording) {
    kr_state state = {0};
    uint64_t count = 0;
    bool is_lattice = recording->prepared.system->is_lattice;
    if (!take(c, &state.emission, sizeof state.emission) || !take(c, &count, sizeof count) ||
        count > c->left / sizeof(kr_particle) || count > KR_MAX_PARTICLES ||
        (is_lattice && count != recording->records.items[0].particles.count) ||
        !(state.emission.owed >= 0 && state.emission.owed <= 1)) {
        return false;
    }
    state.particles.items = KR_NEW(kr_particle, count);
    state.particles.count = state.particles.capacity = count;
    KR_PUSH(recording->records, state);
    return take(c, state.particles.items, count * sizeof(kr_particle));
}

static bool take_recording(cursor *c, kr_recording *recording) {
    uint64_t counts[2] = {0};
    bool good = take(c, counts, sizeof counts) && counts[0] > 0 && counts[0] <= KR_MAX_STEPS &&
                counts[1] <= KR_MAX_STEPS;
    recording->spacing = counts[0];
    for (uint64_t i = 0; good && i < counts[1]; i++) {
        good = take_state(c, recording);
    }
    return good;
}

bool kr_bake_decode(kr_bake *bake, const char *bytes, size_t size) {
    cursor c = {bytes, size};
    bool good = true;
    for (size_t s = 0; good && s < bake->count; s++) {
        kr_recording_clear(&bake->systems[s]);
        good = take_recording(&c, &bake->systems[s]);
    }
    good &= c.left == 0;
    for (size_t s = 0; !good && s < bake->count; s++) {
        kr_recording_clear(&bake->systems[s]);
    }
    return good;
}
