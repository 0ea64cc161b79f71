// What the cues make a performer do: in each lane, a row of strips, each of which plays one pass of
// an action, as in a non-linear animation editor. It is worked out before
// rendering, so that a pose stays a function of time.
#ifndef KR_ANIM_PLAN_H
#define KR_ANIM_PLAN_H

#include "anim/placement.h"
#include "base/limits.h"
#include "curve/path.h"
#include "geom/bounds.h"
#include "shot/cast.h"
#include "shot/cues.h"

#include <stdint.h>

// How one pass of an action carries a performer.
typedef struct {
    bool is_measured;
    bool is_seamless;   // a pass may follow another with no fade
    bool travels_on;    // a cycle whose last key leads to the next lap's first, not back
    kr_placement first; // where its keys start
    kr_placement keyed; // where they end, as seen from there
    kr_placement added; // travel that is not in its top joint's keys
    kr_placement whole; // the last two together

    bool has_measured_feet;
    kr_placement stride; // the travel at which its feet do not slide; zero if they never step
} kr_gait;

// How a strip moves its performer over the floor.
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
    kr_verb verb;   // of the cue that it comes from
    double weight;
    double start, length; // seconds
    double end;           // its start plus its length, unless it was cut short
    double phase, passes; // in the action: where it starts, and how far it goes
    double slopes[2];     // its pace at either end, over its mean pace
    double last_pace;     // over the action's own speed; 0 if it is no travel

    int32_t under;      // the strip that it fades in over, or KR_NONE
    bool under_runs_on; // that strip is a cycle, which plays on beneath the fade
    double fade_start, fade;
    double cued; // when its cue began to play

    kr_way way;
    kr_placement from, to;
    uint32_t path;
    double shares[2];          // of the path
    double odometer, distance; // gone before it, and in the whole of it; backwards is negative
    double halt;               // when it meets a wall; INFINITY if it never does
} kr_strip;

typedef KR_ARRAY(kr_strip) kr_strips; // in order of their starts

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
    kr_strips *lanes;
    KR_ARRAY(kr_path) paths;
} kr_plan;

// How much of the strip has played by then, from 0 to 1.
double kr_strip_progress(const kr_strip *strip, double seconds);
// In its action. Past its end a strip stands still, unless it `runs_on`.
double kr_strip_phase(const kr_strip *strip, double seconds, bool runs_on);

// The last that has started, or KR_NONE. One that opens the film also holds before it.
int32_t kr_strips_find(const kr_strips *strips, double seconds);
// Seconds since the action last began, or `otherwise` if it has yet to.
double kr_strips_age(const kr_strips *strips, int32_t action, double seconds, double otherwise);
// How far the performer has gone by then.
double kr_plan_distance(const kr_plan *plan, double seconds);

// Takes away its strips and paths.
void kr_plan_clear(kr_plan *plan, const kr_cast *cast);
// One for each of the cast's performers, or NULL.
void kr_plans_destroy(kr_plan *plans, const kr_cast *cast);

#endif
