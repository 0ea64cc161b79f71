// What a shot file keys: subjects, and the tracks of their properties.
#ifndef KR_SHOT_SUBJECT_H
#define KR_SHOT_SUBJECT_H

#include "base/source.h"
#include "curve/cubics.h"
#include "math/euler.h"
#include "scene/binding.h"
#include "scene/select.h"

typedef enum {
    KR_SUBJECT_VARIABLE, // first, since tracks refer to them
    KR_SUBJECT_JOINT,
    KR_SUBJECT_LIGHT,
    KR_SUBJECT_MATERIAL,
    KR_SUBJECT_CAMERA,
    KR_SUBJECT_KINDS
} kr_subject_kind;

// Angles are degrees here, as in the file.
typedef enum {
    KR_VALUE,
    KR_TRANSLATE,
    KR_ROTATE,
    KR_SCALE,
    KR_VISIBLE,
    KR_COLOUR,
    KR_AMBIENT,
    KR_DIFFUSE,
    KR_SPECULAR,
    KR_EMISSIVE,
    KR_TRANSPARENT,
    KR_POSITION,
    KR_DIRECTION,
    KR_ATTENUATION,
    KR_CUTOFF,
    KR_DROPOFF,
    KR_RADIUS,
    KR_TARGET,
    KR_UP,
    KR_FOV,
    KR_SIZE,
    KR_LATITUDE,
    KR_LONGITUDE,
    KR_DISTANCE,
    KR_APERTURE,
    KR_FOCUS,
    KR_ALONG,
    KR_WEIGHT, // these two belong to no subject
    KR_RATE,
    KR_PROPERTY_COUNT
} kr_property;

// A single number is kept in all three components.
typedef enum { KR_ONE_NUMBER, KR_THREE_NUMBERS, KR_ONE_OR_THREE, KR_TRUE_OR_FALSE } kr_value_shape;

typedef struct {
    const char *name;
    unsigned subjects; // a bit for each kr_subject_kind that has it
    kr_value_shape shape;
    double least, most;
} kr_property_info;

extern const kr_property_info kr_properties[KR_PROPERTY_COUNT];
// As the shot file's keys: "variables", "joints", ...
extern const char *const kr_subject_plurals[KR_SUBJECT_KINDS];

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

typedef struct {
    char *name;
    kr_place place;
    KR_ARRAY(uint32_t) channels; // among the script's, in the order written

    double initial, least, most; // a variable's
    kr_joint_link actor;         // whose distance is the value; `node` is its first performer
    kr_joint_link since;         // or the action whose age is, and its index

    kr_joint_link mount;   // what a light hangs on, or a camera chases
    kr_joint_link watched; // a camera's
    double lag;            // seconds
    kr_point_list path;
    double path_start, path_end; // seconds; the end is NAN for the film's
    bool keeps_world_axes;       // while it chases, rather than turning with the joint
    bool stays_level;            // or it turns with the joint's heading alone

    bool is_bound; // to something in the scene
    bool is_new_light;
    kr_light_kind light_kind;
} kr_subject;

typedef KR_ARRAY(kr_subject) kr_subjects;

#endif
