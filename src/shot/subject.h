// What a shot file keys: subjects, and the tracks of their properties.
#ifndef KR_SHOT_SUBJECT_H
#define KR_SHOT_SUBJECT_H

#include "base/name_index.h"
#include "base/source.h"
#include "curve/cubics.h"
#include "math/euler.h"
#include "scene/binding.h"
#include "scene/select.h"
#include "shot/property.h"

typedef struct {
    double from; // the time from which it holds
    kr_vec3 point;
} kr_pivot;

// One track: the keys of one property.
typedef struct {
    kr_property property;
    kr_place place;
    KR_ARRAY(kr_key) keys; // none if the property simply is the driver's value
    kr_curve_style style;
    bool has_own_type; // else --spline decides
    int32_t driver;    // the variable that stands in for time, or KR_NONE
    kr_vec3 axis;      // of a rotation by one angle; zero for three angles
    kr_euler_order order;
    KR_ARRAY(kr_pivot) pivots;
    kr_vec3 spin;                      // added each second
    kr_vec3 amplitude;                 // of a sine that is added
    double cycle_seconds, cycle_phase; // the sine's period, and the share of it that is gone at 0
    bool is_held;                      // at `held`, by --set. Its keys still place its pivots
    kr_vec3 held;
} kr_channel;

typedef KR_ARRAY(kr_vec3) kr_point_list;

// A name as a shot file writes it.
typedef struct {
    char *name; // NULL for none
    kr_place place;
} kr_written_name;

// A number that drives tracks. Its value is its own track, an actor's distance or an action's age.
typedef struct {
    double initial, least, most;
    kr_written_name actor_name;  // whose distance or action it follows
    kr_written_name action_name; // "since"
    int32_t performer, action;   // those two, once bound; or KR_NONE
} kr_variable_settings;

typedef struct {
    kr_joint_link mount; // what it hangs on
    bool is_new;         // rather than one of the scene's
    kr_light_kind kind;  // of a new one
} kr_light_settings;

typedef struct {
    kr_joint_link mount; // what it chases
    kr_joint_link watched;
    double lag; // seconds
    kr_point_list path;
    double path_start, path_end; // seconds; the end is NAN for the film's
    bool keeps_world_axes;       // while it chases, rather than turning with the joint
    bool stays_level;            // or it turns with the joint's heading alone
} kr_camera_settings;

// Something that has tracks.
typedef struct {
    char *name;
    kr_place place;              // nowhere if a flag made it
    KR_ARRAY(uint32_t) channels; // among the script's, in the order written
    bool is_bound;               // to something in the scene

    // By the kind of the list that it is in. Joints and materials have only tracks.
    union {
        kr_variable_settings variable;
        kr_light_settings light;
        kr_camera_settings camera;
    };
} kr_subject;

// A zeroed list is empty.
typedef struct {
    kr_subject *items;
    size_t count, capacity;
    kr_name_index by_name;
} kr_subjects;

// The subject lasts until the next is added.
kr_subject *kr_subjects_add(kr_subjects *subjects, kr_subject_kind kind, const char *name,
                            kr_place place);
void kr_subjects_release(kr_subjects *subjects, kr_subject_kind kind);
// By exact name, or else ignoring case; KR_NONE if there is none.
int32_t kr_subjects_find(const kr_subjects *subjects, const char *name);
// As kr_suggest.
char *kr_subjects_suggest(const kr_subjects *subjects, const char *name);

kr_channel kr_channel_constant(kr_property property, kr_vec3 value);
void kr_channel_release(kr_channel *channel);
// With an axis, a rotation is one number.
kr_value_shape kr_channel_shape(const kr_channel *channel);

#endif
