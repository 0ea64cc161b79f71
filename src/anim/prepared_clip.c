#include "anim/prepared_clip.h"

// A factored key is nearly twice the size of a matrix, so clips with more keys than this keep none.
enum { MOST_FACTORED_KEYS = 1 << 16 };

// The polar decomposition of a mirrored or flat key depends on the keys before it.
static bool keys_factor_alone(const kr_clip *clip, size_t track, kr_factor factor) {
    for (size_t k = 0; factor != KR_FACTOR_MATRIX && k < clip->key_count; k++) {
        kr_mat3 linear = kr_clip_key(clip, track, k)->linear;
        if (kr_mat3_is_singular(linear) || kr_mat3_determinant(linear) < 0) {
            return false;
        }
    }
    return true;
}

static kr_prepared_clip prepare_matrices(const kr_clip *clip, const kr_motion_settings *settings) {
    size_t count = clip->key_count;
    kr_prepared_clip prepared = {.times = KR_NEW(double, 2 * count),
                                 .keys = KR_NEW(kr_factored_key *, clip->track_count)};
    for (kr_wrap wrap = KR_WRAP_LOOP; wrap <= KR_WRAP_CLAMP; wrap++) {
        double *times = &prepared.times[wrap * count];
        kr_curve_space_evenly(times, count, clip->duration, wrap);
        prepared.curves[wrap] = (kr_curve){times, count, clip->duration, settings->spline, wrap};
    }
    bool is_small = count * clip->track_count <= MOST_FACTORED_KEYS;
    for (size_t track = 0; track < clip->track_count; track++) {
        if (is_small || !keys_factor_alone(clip, track, settings->factor)) {
            prepared.keys[track] = KR_NEW(kr_factored_key, count);
            kr_factor_encode(settings, kr_clip_key(clip, track, 0), clip->track_count, count,
                             prepared.keys[track]);
        }
    }
    return prepared;
}

static kr_prepared_clip prepare_channels(const kr_clip *clip) {
    kr_prepared_clip prepared = {.jumps = KR_NEW(bool, clip->track_count),
                                 .drifts = KR_NEW(kr_vec3, clip->track_count)};
    for (size_t i = 0; i < clip->track_count; i++) {
        const kr_track *track = &clip->tracks[i];
        prepared.jumps[i] = !kr_track_closes(track, clip->duration);
        if (prepared.jumps[i] && track->channels[KR_CLIP_TRANSLATION].key_count > 0) {
            prepared.drifts[i] =
                kr_vec3_subtract(kr_track_sample(track, clip->duration).translation,
                                 kr_track_sample(track, 0).translation);
        }
    }
    return prepared;
}

kr_prepared_clip kr_clip_prepare(const kr_clip *clip, const kr_motion_settings *settings) {
    return clip->has_channels ? prepare_channels(clip) : prepare_matrices(clip, settings);
}

void kr_prepared_clip_release(kr_prepared_clip *prepared, const kr_clip *clip) {
    for (size_t track = 0; prepared->keys && track < clip->track_count; track++) {
        free(prepared->keys[track]);
    }
    free(prepared->keys);
    free(prepared->times);
    free(prepared->jumps);
    free(prepared->drifts);
}

kr_affine kr_prepared_clip_blend(const kr_prepared_clip *prepared, const kr_clip *clip,
                                 size_t track, const kr_motion_settings *settings,
                                 const kr_span *span) {
    if (prepared->keys[track]) {
        return kr_factor_blend(settings, prepared->keys[track], span);
    }
    kr_factored_key keys[KR_SPAN_KEYS];
    kr_span own = *span;
    for (size_t k = 0; k < KR_SPAN_KEYS; k++) {
        kr_factor_encode(settings, kr_clip_key(clip, track, span->keys[k]), 1, 1, &keys[k]);
        own.keys[k] = k;
    }
    return kr_factor_blend(settings, keys, &own);
}
