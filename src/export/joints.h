// The joints' motion as one key file, with a name for each joint that any course's parser takes.
#ifndef KR_EXPORT_JOINTS_H
#define KR_EXPORT_JOINTS_H

#include "export/export.h"

typedef struct {
    kr_clip clip;    // joints of one name that move alike share a track
    int32_t *tracks; // by the scene's node; KR_NO_TRACK for one that is no joint
    bool *moves;     // by track
} kr_export_joints;

// Release them even on failure.
bool kr_export_joints_create(const kr_export_request *request, kr_export_joints *joints);
void kr_export_joints_release(kr_export_joints *joints);

// The node's matrix in its parent at time 0.
kr_affine kr_export_first_pose(const kr_export_joints *joints, const kr_scene *scene,
                               uint32_t node);

#endif
