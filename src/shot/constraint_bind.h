// Binds each constraint to the joints that it selects.
#ifndef KR_SHOT_CONSTRAINT_BIND_H
#define KR_SHOT_CONSTRAINT_BIND_H

#include "shot/script.h"

void kr_script_bind_constraints(kr_scene *scene, kr_script *script, kr_log *log);

#endif
