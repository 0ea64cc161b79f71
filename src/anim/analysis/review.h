// Warnings about motion that is valid, but probably not what its author wants to see.
#ifndef KR_ANIM_ANALYSIS_REVIEW_H
#define KR_ANIM_ANALYSIS_REVIEW_H

#include "anim/rig.h"
#include "base/log.h"

// Each kind of fault is reported once a clip, at the joint where it is worst.
void kr_rig_review(const kr_rig *rig, kr_log *log);

#endif
