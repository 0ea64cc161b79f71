// The lights and materials of a snapshot, with the script's tracks applied.
#ifndef KR_SHOT_STAGING_H
#define KR_SHOT_STAGING_H

#include "anim/rig.h"

// `world` has a matrix for each of the scene's nodes.
void kr_stage_lights(kr_snapshot *snapshot, const kr_rig *rig, const kr_affine *world,
                     double seconds);
void kr_stage_materials(kr_snapshot *snapshot, const kr_rig *rig, double seconds);

#endif
