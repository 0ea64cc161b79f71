// Turns modules into a scene, by expanding every instance.
#ifndef KR_SCENE_EXPAND_H
#define KR_SCENE_EXPAND_H

#include "base/log.h"
#include "scene/scene.h"

// A module comes after all that it includes, so the top-level one is last. Their references and
// bindings must be resolved. Takes over what it keeps; the caller still releases the modules.
bool kr_scene_expand(kr_scene *scene, kr_module *modules, size_t module_count, kr_log *log);

#endif
