// Binds a script to its scene's lights, materials and joints, by name.
#ifndef KR_SHOT_SCRIPT_BIND_H
#define KR_SHOT_SCRIPT_BIND_H

#include "shot/joint_link.h"
#include "shot/script.h"

// A track whose name is not in the scene warns, and the rest play. A missing joint that a light
// or camera depends on is an error.
bool kr_script_bind(kr_scene *scene, kr_script *script, kr_log *log);

// Of those clips, warns of each that moves no joint.
void kr_scene_warn_of_idle_clips(const kr_scene *scene, const kr_script *script,
                                 const uint32_t *given, size_t count, kr_log *log);

#endif
