// The properties that a shot file can key, and the kinds of thing that have them.
#ifndef KR_SHOT_PROPERTY_H
#define KR_SHOT_PROPERTY_H

#include "model/material_properties.h"

typedef enum {
    KR_SUBJECT_VARIABLE, // first, since tracks refer to them
    KR_SUBJECT_JOINT,
    KR_SUBJECT_LIGHT,
    KR_SUBJECT_MATERIAL,
    KR_SUBJECT_CAMERA,
    KR_SUBJECT_KINDS
} kr_subject_kind;

// As the shot file's keys: "variables", "joints", ...
extern const char *const kr_subject_plurals[KR_SUBJECT_KINDS];

// Angles are degrees here, as in the file. Add new ones at the end: the fingerprint of a bake made
// under --set holds these numbers.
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
    KR_WEIGHT, // of a motion or a constraint
    KR_RATE,   // of an emitter
    KR_MORPH_WEIGHT,
    KR_WIDTH,
    KR_HEIGHT,
    KR_EXPOSURE,
    KR_FIRST_MATERIAL_ROW, // see kr_property_of_material
    KR_PROPERTY_COUNT = KR_FIRST_MATERIAL_ROW + KR_MATERIAL_PROPERTY_COUNT
} kr_property;

// A single number is kept in all three components.
typedef enum { KR_ONE_NUMBER, KR_THREE_NUMBERS, KR_ONE_OR_THREE, KR_TRUE_OR_FALSE } kr_value_shape;

typedef struct {
    const char *name;
    unsigned subjects; // a bit for each kr_subject_kind that has it
    kr_value_shape shape;
    double least, most;
} kr_property_info;

kr_property_info kr_property_describe(kr_property property);

static inline const char *kr_property_name(kr_property property) {
    return kr_property_describe(property).name;
}

bool kr_subject_kind_has(kr_subject_kind kind, kr_property property);
// The property of that name that the kind has, or KR_PROPERTY_COUNT.
kr_property kr_property_find(kr_subject_kind kind, const char *name);
// Fills in the names of the kind's properties, and returns their count.
size_t kr_property_list_names(kr_subject_kind kind, const char *names[KR_PROPERTY_COUNT]);

// The property whose track sets that row of kr_material_properties.
kr_property kr_property_of_material(size_t row);

#endif
