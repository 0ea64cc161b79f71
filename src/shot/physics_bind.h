// Binds the emitters and springs to the scene's joints and materials.
#ifndef KR_SHOT_PHYSICS_BIND_H
#define KR_SHOT_PHYSICS_BIND_H

#include "shot/script.h"

void kr_script_bind_physics(kr_scene *scene, kr_script *script, kr_log *log);

#endif
