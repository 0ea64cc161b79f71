// A clip's matrices as the translations, angles and scales that people read.
#ifndef KR_ANIM_ANALYSIS_READABLE_H
#define KR_ANIM_ANALYSIS_READABLE_H

#include "anim/rig.h"

typedef struct {
    kr_vec3 *values[3]; // by key: translations, degrees about x, y and z, and scales
    double *times;      // under loop, the last is the end of the lap
    size_t count;
    kr_euler_order order; // one that keeps clear of gimbal lock, if any does
    bool shears;          // which these cannot say
} kr_readable_track;

// Of the node's looping clip. The angles run on from key to key, so a steady turn passes 360. A
// clip of channels gets `rate` more keys a second than its own, so that plain curves can follow it.
kr_readable_track kr_readable_track_of_joint(const kr_rig *rig, uint32_t node, double rate);
void kr_readable_track_release(kr_readable_track *track);

// The same three of the blend at any time, with angles near those of the key before.
void kr_readable_track_sample(const kr_readable_track *track, const kr_rig *rig, uint32_t node,
                              double seconds, kr_vec3 values[3]);

#endif
