// A clip, made ready to be sampled under one factor and spline.
#ifndef KR_ANIM_PREPARED_CLIP_H
#define KR_ANIM_PREPARED_CLIP_H

#include "anim/factor.h"
#include "model/clip.h"

typedef struct {
    // For a clip of matrices.
    kr_curve curves[2]; // by kr_wrap
    double *times;      // of both
    // By track, and then by key. A large clip's are NULL, and are factored as they are needed.
    kr_factored_key **keys;

    // For a clip of channels, by track: whether it ends in another pose than it starts in, and if
    // so, how far it has moved by then.
    bool *jumps;
    kr_vec3 *drifts;
} kr_prepared_clip;

kr_prepared_clip kr_clip_prepare(const kr_clip *clip, const kr_motion_settings *settings);
void kr_prepared_clip_release(kr_prepared_clip *prepared, const kr_clip *clip);

// Blends a track of matrices over a span of one of the two curves.
kr_affine kr_prepared_clip_blend(const kr_prepared_clip *prepared, const kr_clip *clip,
                                 size_t track, const kr_motion_settings *settings,
                                 const kr_span *span);

#endif
