// Finds each actor's performers, and the tracks that their motions have for their joints.
#ifndef KR_SHOT_CAST_BIND_H
#define KR_SHOT_CAST_BIND_H

#include "shot/script.h"

void kr_script_bind_cast(kr_scene *scene, kr_script *script, kr_log *log);

#endif
