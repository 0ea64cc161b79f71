// Lighting that suits most things, for scenes that ask for it and files that bring none.
#ifndef KR_SCENE_STUDIO_H
#define KR_SCENE_STUDIO_H

#include "scene/prototype.h"

typedef struct {
    kr_light lights[3]; // key, fill and rim, for a view from +z
    kr_vec3 ambient, background;
} kr_studio;

kr_studio kr_studio_make(double brightness);
// Gives a setting the studio's ambient light, and its background unless that has a colour.
void kr_studio_surround(kr_setting *setting);
// Likewise, and the lights too, for a setting that has none.
void kr_studio_light(kr_setting *setting);

#endif
