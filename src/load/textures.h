// Decodes the pictures that a scene names.
#ifndef KR_LOAD_TEXTURES_H
#define KR_LOAD_TEXTURES_H

#include "base/log.h"
#include "scene/scene.h"

bool kr_scene_decode_textures(kr_scene *scene, kr_log *log);

#endif
