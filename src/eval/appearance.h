// The lights and materials of a snapshot, with the script's tracks applied.
#ifndef KR_EVAL_APPEARANCE_H
#define KR_EVAL_APPEARANCE_H

#include "anim/rig.h"

// `world` and `hidden` are by node.
void kr_evaluate_lights(kr_snapshot *snapshot, const kr_rig *rig, const kr_affine *world,
                        const bool *hidden, double seconds);
void kr_evaluate_materials(kr_snapshot *snapshot, const kr_rig *rig, double seconds);

#endif
