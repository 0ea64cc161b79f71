// Finds the joints that a script names, and reports those that the scene lacks.
#ifndef KR_SHOT_JOINT_LINK_H
#define KR_SHOT_JOINT_LINK_H

#include "shot/subject.h"

// Sets the link's node to the first joint that it selects, or reports an error.
bool kr_scene_link_joint(const kr_scene *scene, kr_joint_link *link, kr_log *log);

// A warning; or an error, if --set made the subject.
void kr_scene_warn_of_missing_joint(const kr_scene *scene, const kr_subject *joint, kr_log *log);

// Whether the name is a path or has an index, as "herd[1]/Head" does.
bool kr_is_selector(const char *name);

#endif
