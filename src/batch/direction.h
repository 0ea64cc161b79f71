// Brings a project's cues to its rig.
#ifndef KR_BATCH_DIRECTION_H
#define KR_BATCH_DIRECTION_H

#include "batch/project.h"

// Before the camera is chosen, which frames what the cues so far make the actors do.
kr_status kr_project_direct(kr_project *project);
// After it: the cues that must not sway the camera's framing, and those that need the camera.
kr_status kr_project_finish_directing(kr_project *project);

// Plans a rig of the project's scene, as far as the project needs poses.
bool kr_project_direct_rig(const kr_project *project, kr_rig *rig, kr_log *log);

// Turns a cue's pixel into the point of its actor's floor that the camera then shows there.
bool kr_project_aim_cue(const kr_project *project, kr_cue *cue, kr_log *log);

bool kr_options_are_live(const kr_options *options);

#endif
