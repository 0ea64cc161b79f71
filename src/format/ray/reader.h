// Reads one .ray file, in any dialect. It opens no other file.
#ifndef KR_FORMAT_RAY_READER_H
#define KR_FORMAT_RAY_READER_H

#include "base/log.h"
#include "scene/module.h"

// Reports every fault that it can find. Even after errors the module is fit to have its
// references followed, and must be released. An included file's camera and lights are not judged.
bool kr_ray_read(const kr_source *source, bool top_level, kr_log *log, kr_module *module);

#endif
