// What the cues make a performer do: takes, one after another in each lane. It is worked out before
// rendering, so that a pose stays a function of time.
#ifndef KR_ANIM_PLAN_H
#define KR_ANIM_PLAN_H

#include "anim/placement.h"
#include "base/limits.h"
#include "curve/path.h"
#include "geom/bounds.h"
#include "shot/cast.h"

#include <stdint.h>

// How one pass of an action carries a performer.
typedef struct {
    bool is_measured;
    bool is_seamless;   // a pass may follow another with no fade
    bool travels_on;    // a cycle whose last key leads to the next lap's first, not back
    kr_placement first; // where its keys start
    kr_placement keyed; // where they end, as seen from there
    kr_placement whole; // likewise, with the action's own travel
} kr_gait;

typedef enum {
    KR_WAY_STAY,
    KR_WAY_GAIT, // as the action's keys go
    KR_WAY_LINE,
    KR_WAY_TURN, // a line that is mostly gone before the heading changes much
    KR_WAY_PATH
} kr_way;

// One step, or one pass of an action.
typedef struct {
    int32_t action; // KR_NONE for the pose beneath the lane
    double weight;
    double start, length; // seconds
    double end;           // its start plus its length, unless it was cut short
    double phase, passes; // in the action: where it starts, and how far it goes
    double slopes[2];     // its pace at either end, over its mean pace
    double last_pace;     // over the action's own speed; 0 if it is no travel

    int32_t under; // the take that it fades in over, or KR_NONE
    bool under_runs_on;
    double fade_start, fade;
    double cued; // when its cue began to play

    kr_way way;
    kr_placement from, to;
    uint32_t path;
    double shares[2];          // of the path
    double odometer, distance; // gone before it, and in the whole of it; backwards is negative
    double halt;               // when it meets a wall; INFINITY if it never does
} kr_take;

typedef KR_ARRAY(kr_take) kr_takes; // in order of their starts

// Placements are in the world as it is at time 0; what the performer hangs on carries them along.
typedef struct kr_plan {
    kr_affine home, from_home; // its joint's frame under an identity key, and the inverse
    double modelled_heading;
    kr_placement keyed_rest; // where its keys alone have it at first
    kr_placement rest;       // likewise, with its tracks
    kr_vec3 *stance;         // by its nodes: translations for joints that have no looping keys
    kr_placement start;
    kr_bounds box;  // padded, as seen from its placement; if it has walls
    kr_gait *gaits; // by action
    kr_takes *lanes;
    KR_ARRAY(kr_path) paths;
} kr_plan;

// Takes away its takes and paths.
void kr_plan_clear(kr_plan *plan, const kr_cast *cast);
// One for each of the cast's performers, or NULL.
void kr_plans_destroy(kr_plan *plans, const kr_cast *cast);

#endif
