#include "shot/property.h"

#include "base/limits.h"

#include <assert.h>
#include <string.h>

enum {
    VARIABLES = 1 << KR_SUBJECT_VARIABLE,
    JOINTS = 1 << KR_SUBJECT_JOINT,
    LIGHTS = 1 << KR_SUBJECT_LIGHT,
    MATERIALS = 1 << KR_SUBJECT_MATERIAL,
    CAMERAS = 1 << KR_SUBJECT_CAMERA
};

#define ANY -KR_MAX_SHOT_NUMBER, KR_MAX_SHOT_NUMBER
#define FROM(least) least, KR_MAX_SHOT_NUMBER

static const kr_property_info own_properties[KR_FIRST_MATERIAL_ROW] = {
    [KR_VALUE] = {"value", VARIABLES, KR_ONE_NUMBER, ANY},
    [KR_TRANSLATE] = {"translate", JOINTS, KR_THREE_NUMBERS, ANY},
    [KR_ROTATE] = {"rotate", JOINTS, KR_THREE_NUMBERS, ANY},
    [KR_SCALE] = {"scale", JOINTS, KR_ONE_OR_THREE, ANY},
    [KR_VISIBLE] = {"visible", JOINTS, KR_TRUE_OR_FALSE, 0, 1},
    [KR_MORPH_WEIGHT] = {"weight", JOINTS, KR_ONE_NUMBER, ANY},
    [KR_COLOUR] = {"colour", LIGHTS | MATERIALS, KR_ONE_OR_THREE, FROM(0)},
    [KR_AMBIENT] = {"ambient", LIGHTS | MATERIALS, KR_ONE_OR_THREE, FROM(0)},
    [KR_DIFFUSE] = {"diffuse", LIGHTS | MATERIALS, KR_ONE_OR_THREE, FROM(0)},
    [KR_SPECULAR] = {"specular", LIGHTS | MATERIALS, KR_ONE_OR_THREE, FROM(0)},
    [KR_EMISSIVE] = {"emissive", MATERIALS, KR_ONE_OR_THREE, FROM(0)},
    [KR_TRANSPARENT] = {"transparent", MATERIALS, KR_ONE_OR_THREE, 0, 1},
    [KR_POSITION] = {"position", LIGHTS | CAMERAS, KR_THREE_NUMBERS, ANY},
    [KR_DIRECTION] = {"direction", LIGHTS, KR_THREE_NUMBERS, ANY},
    [KR_ATTENUATION] = {"attenuation", LIGHTS, KR_THREE_NUMBERS, FROM(0)},
    [KR_CUTOFF] = {"cutoff", LIGHTS, KR_ONE_NUMBER, 0, 90},
    [KR_DROPOFF] = {"dropoff", LIGHTS, KR_ONE_NUMBER, FROM(0)},
    [KR_RADIUS] = {"radius", LIGHTS, KR_ONE_NUMBER, FROM(0)},
    [KR_WIDTH] = {"width", LIGHTS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_HEIGHT] = {"height", LIGHTS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_TARGET] = {"target", CAMERAS, KR_THREE_NUMBERS, ANY},
    [KR_UP] = {"up", CAMERAS, KR_THREE_NUMBERS, ANY},
    [KR_FOV] = {"fov", CAMERAS, KR_ONE_NUMBER, 0.01, 179},
    [KR_SIZE] = {"size", CAMERAS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_LATITUDE] = {"latitude", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_LONGITUDE] = {"longitude", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_DISTANCE] = {"distance", CAMERAS, KR_ONE_NUMBER, FROM(0)},
    [KR_APERTURE] = {"aperture", CAMERAS, KR_ONE_NUMBER, FROM(0)},
    [KR_FOCUS] = {"focus", CAMERAS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_EXPOSURE] = {"exposure", CAMERAS, KR_ONE_NUMBER, -30, 30},
    [KR_WEIGHT] = {"weight", 0, KR_ONE_NUMBER, 0, 1},
    [KR_ALONG] = {"along", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_RATE] = {"rate", 0, KR_ONE_NUMBER, FROM(0)},
};

const char *const kr_subject_plurals[KR_SUBJECT_KINDS] = {"variables", "joints", "lights",
                                                          "materials", "cameras"};

// Phong's five colours have properties of their own, since lights share three of them.
kr_property kr_property_of_material(size_t row) {
    assert(row < KR_MATERIAL_PROPERTY_COUNT);
    const kr_material_property *own = &kr_material_properties[row];
    for (kr_property p = KR_AMBIENT; own->group == KR_MATERIAL_PHONG && p <= KR_TRANSPARENT; p++) {
        if (strcmp(own_properties[p].name, own->name) == 0) {
            return p;
        }
    }
    return (kr_property)(KR_FIRST_MATERIAL_ROW + row);
}

kr_property_info kr_property_describe(kr_property property) {
    if (property < KR_FIRST_MATERIAL_ROW) {
        return own_properties[property];
    }
    size_t row = property - KR_FIRST_MATERIAL_ROW;
    const kr_material_property *own = &kr_material_properties[row];
    return (kr_property_info){own->name, kr_property_of_material(row) == property ? MATERIALS : 0,
                              own->shape == KR_MATERIAL_NUMBER ? KR_ONE_NUMBER : KR_ONE_OR_THREE,
                              own->least, own->most};
}

bool kr_subject_kind_has(kr_subject_kind kind, kr_property property) {
    return kr_property_describe(property).subjects & 1U << kind;
}

kr_property kr_property_find(kr_subject_kind kind, const char *name) {
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        if (kr_subject_kind_has(kind, p) && strcmp(kr_property_name(p), name) == 0) {
            return p;
        }
    }
    return KR_PROPERTY_COUNT;
}

size_t kr_property_list_names(kr_subject_kind kind, const char *names[KR_PROPERTY_COUNT]) {
    size_t count = 0;
    for (kr_property p = 0; p < KR_PROPERTY_COUNT; p++) {
        if (kr_subject_kind_has(kind, p)) {
            names[count++] = kr_property_name(p);
        }
    }
    return count;
}
