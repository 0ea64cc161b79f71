// Makes the cameras that a shot's options ask for, beside those of its file.
#ifndef KR_LOAD_CAMERAS_H
#define KR_LOAD_CAMERAS_H

#include "load/shot.h"

// Once its actors are planned.
kr_status kr_shot_load_cameras(kr_shot *shot, const kr_shot_request *request, kr_log *log);

// Whether a camera follows a path.
bool kr_shot_has_flying_camera(const kr_shot *shot);
// `name` may be NULL.
bool kr_camera_name_is_orbit(const char *name);

#endif
