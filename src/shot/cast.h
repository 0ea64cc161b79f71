// Who moves, and how: layers, actions, actors and constraints. The script owns the names and
// the lists inside them.
#ifndef KR_SHOT_CAST_H
#define KR_SHOT_CAST_H

#include "shot/subject.h"

enum { KR_MAIN_LANE = 0 }; // the one whose actions carry an actor over the floor

// A clip, or joints' tracks, with the way to play it: a layer or an action.
typedef struct {
    const char *name; // an action's
    kr_place place;
    int32_t file; // among the script's clip files, or KR_NONE
    int32_t clip; // among the scene's, once bound; KR_NONE if `joints` holds the motion
    kr_subjects joints;
    double duration; // seconds of one pass, at a speed of 1
    double speed, repeats;
    double start;             // a layer's; NAN to loop from zero
    double fade_in, fade_out; // NAN until bound, if the clip is to say
    int32_t weight;           // a channel, or KR_NONE for 1
    kr_joint_links mask;      // none for every joint
    bool is_reversed, is_additive;
    bool is_cycle; // its last key leads into its first
    bool runs_on;  // a cycle of tracks that all go on by themselves, each at its own period
    bool holds;    // its last pose, rather than fading out
    bool states_cycle, states_hold; // the shot file does; else a model's clip may decide

    uint32_t lane;
    kr_vec3 travel;     // of each pass, beyond what its keys make; +z is ahead
    double turn;        // likewise, in radians
    int32_t on_contact; // an action, or KR_NONE
    bool states_travel;
    bool travels_by_feet; // "travel": "feet"
    kr_joint_links feet;  // none to find them
} kr_motion;

typedef KR_ARRAY(kr_motion) kr_motions;

typedef enum { KR_GAIT_STEP, KR_GAIT_BACK, KR_GAIT_TURN, KR_GAIT_KINDS } kr_gait_kind;

// As the shot file's keys, and the cues' verbs.
extern const char *const kr_gait_names[KR_GAIT_KINDS];

typedef struct {
    const char *name;
    kr_joint_link joint; // every joint that it selects is a performer
    kr_motions layers;
    double offset, stagger;                  // seconds ahead: of all, and of each before the next
    kr_vec3 at;                              // NAN for where it is modelled
    double facing;                           // radians from +z towards +x; NAN likewise
    kr_vec3 forward;                         // in the joint's space
    int32_t gaits[KR_GAIT_KINDS];            // actions, or KR_NONE
    double speed, acceleration, start_speed; // units a second; these serve if it has no step
    double turn_speed;                       // radians a second
    double slowest, fastest;                 // the pace of its steps
    double floor;                            // the height onto which pixels are projected
    kr_joint_links walls;                    // joints or materials
    double padding;
    bool may_span_scene; // with no joint, it is the whole scene unless one joint holds all others
} kr_actor;

// One of the copies of a figure that an actor selects.
typedef struct {
    const kr_actor *actor;
    uint32_t node, end; // its nodes, the end left out
    int32_t outer;      // the performer that it is part of, or KR_NONE
    double offset;      // seconds, with the outer ones'
    int32_t *tracks;    // [the actor's layers, and then the actions][node - `node`]
} kr_performer;

// One of the tracks, from key files with a #START, that play over a joint's clip.
typedef struct {
    uint32_t clip;
    int32_t track;
    int32_t next; // or KR_NONE
} kr_timed_track;

typedef enum {
    KR_LOOK_AT,
    KR_REACH,
    KR_FOLLOW_PATH,
    KR_RIDE_GROUND,
    KR_PLANT_FOOT,
    KR_CONSTRAINT_KINDS
} kr_constraint_kind;

typedef struct {
    kr_constraint_kind kind;
    kr_place place;
    kr_joint_link joint, target;
    int32_t point;  // a channel: the target, or the offset from its joint; or KR_NONE
    int32_t weight; // a channel, or KR_NONE for 1
    int32_t along;  // a channel: the share of the path
    kr_vec3 axis;   // in the joint's space: what points ahead, or the way that a limb bends
    double limit;   // radians that a look may turn
    kr_point_list path;
    kr_joint_links ground; // joints or materials
    kr_vec3 footprint;     // width, and length in z, over which the slope is taken; 0 to stay level
} kr_constraint;

// A constraint on one of the joints that it selects.
typedef struct {
    const kr_constraint *constraint;
    uint32_t node, target;
    uint32_t middle, base; // of a limb
    int32_t carrier;       // the bound constraint that lifts a planted foot's body, or KR_NONE
} kr_bound_constraint;

typedef struct {
    kr_actor everyone; // holds the layers over the whole scene
    kr_motions actions;
    KR_ARRAY(const char *) lanes;
    KR_ARRAY(kr_actor) actors;
    KR_ARRAY(kr_constraint) constraints;
    bool has_key_actions; // see key_actions.h
    kr_name_index actions_by_name, actors_by_name;
    KR_ARRAY(kr_subjects) motion_tracks; // owns the motions' `joints`, which several may share

    // Binding fills these.
    KR_ARRAY(kr_timed_track) timed_tracks;
    KR_ARRAY(kr_performer) performers; // outer ones first
    KR_ARRAY(kr_bound_constraint) bound_constraints;
} kr_cast;

void kr_cast_release(kr_cast *cast);

void kr_cast_add_action(kr_cast *cast, kr_motion action);
void kr_cast_add_actor(kr_cast *cast, kr_actor actor);
// With no joint, and with the actions named "step" (or "walk"), "back" and "turn" as its gaits.
kr_actor kr_actor_default(const kr_cast *cast, const char *name, kr_place place);

// By exact name, or else ignoring case; KR_NONE if there is none.
int32_t kr_cast_find_action(const kr_cast *cast, const char *name);
int32_t kr_cast_find_actor(const kr_cast *cast, const char *name);
int32_t kr_cast_find_lane(const kr_cast *cast, const char *name);

static inline bool kr_cast_moves_joints(const kr_cast *cast) {
    return cast->everyone.layers.count + cast->actors.count + cast->constraints.count > 0;
}

// `row` counts the actor's layers, and then the actions. KR_NO_TRACK if it leaves the node alone.
static inline int32_t kr_performer_track(const kr_performer *performer, size_t row, uint32_t node) {
    return performer->tracks[row * (performer->end - performer->node) + node - performer->node];
}

static inline int32_t kr_performer_action_track(const kr_performer *performer, int32_t action,
                                                uint32_t node) {
    return kr_performer_track(performer, performer->actor->layers.count + (size_t)action, node);
}

// Seconds, at its speed.
static inline double kr_motion_pass_seconds(const kr_motion *motion) {
    return motion->duration / motion->speed;
}

// Plays once, unweighted, and holds nothing.
kr_motion kr_motion_default(kr_place place);
// As a key file's #START and #FADE say.
kr_motion kr_motion_of_timed_clip(const kr_clip *clips, uint32_t clip);

#endif
