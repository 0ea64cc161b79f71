// Lighting that suits most things, for scenes that ask for it and files that bring none.
#ifndef KR_SCENE_STUDIO_H
#define KR_SCENE_STUDIO_H

#include "scene/module.h"

typedef struct {
    kr_light lights[3]; // key, fill and rim, for a view from +z
    kr_vec3 ambient, background;
} kr_studio;

kr_studio kr_studio_make(double brightness);
// Gives an empty setting all of it.
void kr_studio_light(kr_setting *setting);

#endif
