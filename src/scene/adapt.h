// Changes to a model between reading and drawing it.
#ifndef KR_SCENE_ADAPT_H
#define KR_SCENE_ADAPT_H

#include "scene/prototype.h"

// A quarter turn about x, which takes +z to +y.
kr_mat3 kr_turn_from_z_up(void);
void kr_prototype_turn(kr_prototype *prototype, kr_mat3 turn);

// Hangs everything on one new joint at the origin, so that an actor can carry the whole model. Its
// name is `name`, or that and "_model" if a joint has it already.
void kr_prototype_add_top_joint(kr_prototype *prototype, const char *name);

// Keys act after a joint's rest transform, so they could not undo one that flattens it. This gives
// the joints that these clips move a rest transform that is only very small.
void kr_prototype_unflatten_joints(kr_prototype *prototype, const kr_clip *clips,
                                   size_t clip_count);

#endif
