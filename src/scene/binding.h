// What moves a joint.
#ifndef KR_SCENE_BINDING_H
#define KR_SCENE_BINDING_H

#include "model/clip.h"

enum { KR_NONE = -1 };

typedef struct {
    uint32_t clip;     // among the scene's
    int32_t track;     // or KR_NO_TRACK
    int32_t subject;   // among the script's joints, or KR_NONE
    int32_t timed;     // the first of the cast's timed tracks that play over the clip, or KR_NONE
    int32_t performer; // the innermost of the cast's that it belongs to, or KR_NONE
    int32_t constraint_count; // that move it
} kr_binding;

#define KR_UNBOUND ((kr_binding){0, KR_NO_TRACK, KR_NONE, KR_NONE, KR_NONE, 0})

static inline bool kr_binding_moves(kr_binding binding) {
    return binding.track != KR_NO_TRACK || binding.subject != KR_NONE || binding.timed != KR_NONE ||
           binding.performer != KR_NONE || binding.constraint_count > 0;
}

#endif
