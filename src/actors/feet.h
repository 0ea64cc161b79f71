// Finds an action's feet, when they are on the floor, and how fast the floor must pass beneath
// them.
#ifndef KR_ACTORS_FEET_H
#define KR_ACTORS_FEET_H

#include "anim/root_motion.h"

typedef struct {
    uint32_t foot;   // a node
    double down, up; // phases; `up` passes 1 if the foot stays down into a cycle's next lap
} kr_footstep;

typedef struct {
    kr_placement stride; // in one pass; zero if no foot steps
    KR_ARRAY(kr_footstep) steps;
} kr_footwork;

// These need the action's gait in the plan. The caller frees the steps, and the pose.
kr_footwork kr_footwork_measure(kr_performance p);
// By the performer's nodes: their matrices under this action alone, with the performer on the spot
// at the origin, facing +z.
kr_affine *kr_performance_pose(kr_performance p, double phase);

#endif
