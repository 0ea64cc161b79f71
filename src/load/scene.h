// Loads a shot's scene, with its textures and its sky.
#ifndef KR_LOAD_SCENE_H
#define KR_LOAD_SCENE_H

#include "load/shot.h"

// Also binds the script to it, and sets the evaluator's background and sky.
bool kr_shot_load_scene(kr_shot *shot, kr_log *log);

#endif
