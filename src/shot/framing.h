// What is in view over the course of a film. `aspect` is width over height.
#ifndef KR_SHOT_FRAMING_H
#define KR_SHOT_FRAMING_H

#include "base/log.h"
#include "shot/shot.h"

// A camera in front of the scene and a little above it, that holds all of it at all times.
kr_camera kr_framing_fit(const kr_rig *rig, double aspect);

// Warns of each actor that is out of the frame at some time from `start` to `end`.
void kr_framing_review(const kr_shot *shot, double aspect, double start, double end, kr_log *log);

#endif
