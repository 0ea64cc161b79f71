// Chooses the project's camera. Those that flags ask for are written into its script.
#ifndef KR_BATCH_CAMERAS_H
#define KR_BATCH_CAMERAS_H

#include "batch/project.h"

// Seconds. A still scene gets a length if its camera travels.
kr_length kr_project_length(const kr_project *project);

// Once the rig is made.
kr_status kr_project_choose_camera(kr_project *project);

#endif
