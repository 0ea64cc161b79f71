// Ties a scene's script to its lights, materials and joints, by name.
#ifndef KR_SHOT_SCRIPT_BIND_H
#define KR_SHOT_SCRIPT_BIND_H

#include "base/log.h"
#include "shot/script.h"

// A track whose name is not in the scene warns, and the rest play. A missing joint that a light
// or camera depends on is an error.
bool kr_script_bind(kr_scene *scene, kr_script *script, kr_log *log);

// Finds the link's node, or reports an error.
bool kr_scene_link_joint(const kr_scene *scene, kr_joint_link *link, kr_log *log);

// The parts of kr_script_bind, each in a file of its own.
void kr_script_bind_cast(kr_scene *scene, kr_script *script, kr_log *log);
void kr_script_bind_constraints(kr_scene *scene, kr_script *script, kr_log *log);
void kr_script_bind_physics(kr_scene *scene, kr_script *script, kr_log *log);
void kr_scene_warn_of_missing_joint(const kr_scene *scene, const kr_subject *joint, kr_log *log);

// Of those clips, warns of each that moves no joint.
void kr_scene_warn_of_idle_clips(const kr_scene *scene, const kr_script *script,
                                 const uint32_t *given, size_t count, kr_log *log);

#endif
