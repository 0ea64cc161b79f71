// What a shot file adds to a scene: tracks of readable keys, variables, lights and cameras.
#ifndef KR_SCENE_SCRIPT_H
#define KR_SCENE_SCRIPT_H

#include "base/source.h"
#include "curve/cubics.h"
#include "math/euler.h"
#include "scene/binding.h"
#include "scene/reference.h"
#include "snapshot/stage.h"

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
    bool is_held; // at `held`, by --set. Its keys still place its pivots
    kr_vec3 held;
} kr_channel;

// A joint that a light or camera refers to.
typedef struct {
    char *name; // NULL for none
    kr_place place;
    uint32_t node; // once bound; the root for none
} kr_joint_link;

typedef KR_ARRAY(kr_vec3) kr_point_list;

typedef struct {
    char *name;
    kr_place place;
    KR_ARRAY(uint32_t) channels; // among the script's, in the order written
    bool is_bound;               // to something in the scene

    double initial, least, most; // a variable's

    bool is_new_light;
    kr_light_kind light_kind;
    kr_joint_link mount; // what a light hangs on, or a camera chases

    kr_joint_link watched; // a camera's
    double lag;            // seconds
    bool keeps_world_axes; // while it chases, rather than turning with the joint
    kr_point_list path;
    double path_start, path_end; // seconds; the end is NAN for the film's
} kr_subject;

typedef KR_ARRAY(kr_subject) kr_subjects;

typedef struct {
    double time;
    uint32_t camera;
} kr_cut;

// A zeroed one is empty.
typedef struct {
    kr_subjects subjects[KR_SUBJECT_KINDS];
    KR_ARRAY(kr_channel) channels;
    KR_ARRAY(kr_cut) cuts; // in order of time
    bool ignores_scene_keys;
    kr_references clip_files, scene_files; // for the loader to follow
} kr_script;

void kr_script_release(kr_script *script);

// The subject lasts until the next is added.
kr_subject *kr_script_add_subject(kr_script *script, kr_subject_kind kind, const char *name,
                                  kr_place place);
// Takes over the channel.
void kr_script_add_channel(kr_script *script, kr_subject *subject, kr_channel channel);
kr_channel kr_channel_constant(kr_property property, kr_vec3 value);
void kr_channel_release(kr_channel *channel);
// With an axis, a rotation is one number.
kr_value_shape kr_channel_shape(const kr_channel *channel);

// Takes the subject's channels of that property off it.
void kr_subject_drop(const kr_script *script, kr_subject *subject, kr_property property);
// The subject's first channel of that property, or KR_NONE.
int32_t kr_subject_find_channel(const kr_script *script, const kr_subject *subject,
                                kr_property property);

// By exact name, or else ignoring case; KR_NONE if there is none.
int32_t kr_subjects_find(const kr_subjects *subjects, const char *name);
// As kr_suggest.
char *kr_subjects_suggest(const kr_subjects *subjects, const char *name);

#endif
