// Applies the option "set" to a shot that is being loaded.
#ifndef KR_LOAD_OVERRIDES_H
#define KR_LOAD_OVERRIDES_H

#include "load/shot.h"

// All but the cameras, before the script is bound to the scene.
bool kr_shot_hold_subjects(kr_shot *shot, kr_log *log);
// Once the cameras are all there.
bool kr_shot_hold_cameras(kr_shot *shot, kr_log *log);

#endif
