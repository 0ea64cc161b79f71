// `convert` to a .ray file.
#ifndef KR_COMMANDS_EXPORT_H
#define KR_COMMANDS_EXPORT_H

#include "load/shot.h"
#include "output/run.h"

// Tells the monitor of the files beside the scene, but not of `path` itself.
kr_status kr_write_course_scene(const kr_run *run, const kr_shot *shot, const char *path);

#endif
