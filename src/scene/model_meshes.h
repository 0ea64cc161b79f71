// Turns a model's meshes into assets, each once, however many nodes draw it.
#ifndef KR_SCENE_MODEL_MESHES_H
#define KR_SCENE_MODEL_MESHES_H

#include "scene/rigid.h"

// Adds a body to `parts` for each use of a mesh. The prototype's materials must be numbered as in
// the scene, which takes over its skins.
void kr_model_meshes_gather(kr_prototype *prototype, kr_scene *scene, kr_rigid_parts *parts);

#endif
