// What moves a joint.
#ifndef KR_SCENE_BINDING_H
#define KR_SCENE_BINDING_H

#include "scene/clip.h"

enum { KR_NONE = -1 };

typedef struct {
    uint32_t clip;   // among the scene's
    int32_t track;   // or KR_NO_TRACK
    int32_t subject; // among the script's joints, or KR_NONE
} kr_binding;

#define KR_UNBOUND ((kr_binding){0, KR_NO_TRACK, KR_NONE})

static inline bool kr_binding_moves(kr_binding binding) {
    return binding.track != KR_NO_TRACK || binding.subject != KR_NONE;
}

#endif
