// Finds layers that hide all the motion beneath them.
#ifndef KR_ANIM_ANALYSIS_COVERING_H
#define KR_ANIM_ANALYSIS_COVERING_H

#include "shot/script.h"

// One warning for each. A layer that plays once may well move the whole body, as a jump does, so it
// is reported only if it holds some joint still that was moving.
void kr_warn_of_covering_layers(const kr_scene *scene, const kr_script *script, kr_log *log);

#endif
