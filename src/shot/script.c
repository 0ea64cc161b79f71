#include "shot/script.h"

#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"

#include <string.h>
#include <strings.h>

enum {
    VARIABLES = 1 << KR_SUBJECT_VARIABLE,
    JOINTS = 1 << KR_SUBJECT_JOINT,
    LIGHTS = 1 << KR_SUBJECT_LIGHT,
    MATERIALS = 1 << KR_SUBJECT_MATERIAL,
    CAMERAS = 1 << KR_SUBJECT_CAMERA
};

#define ANY -KR_MAX_SHOT_NUMBER, KR_MAX_SHOT_NUMBER
#define FROM(least) least, KR_MAX_SHOT_NUMBER

const kr_property_info kr_properties[KR_PROPERTY_COUNT] = {
    [KR_VALUE] = {"value", VARIABLES, KR_ONE_NUMBER, ANY},
    [KR_TRANSLATE] = {"translate", JOINTS, KR_THREE_NUMBERS, ANY},
    [KR_ROTATE] = {"rotate", JOINTS, KR_THREE_NUMBERS, ANY},
    [KR_SCALE] = {"scale", JOINTS, KR_ONE_OR_THREE, ANY},
    [KR_VISIBLE] = {"visible", JOINTS, KR_TRUE_OR_FALSE, 0, 1},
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
    [KR_TARGET] = {"target", CAMERAS, KR_THREE_NUMBERS, ANY},
    [KR_UP] = {"up", CAMERAS, KR_THREE_NUMBERS, ANY},
    [KR_FOV] = {"fov", CAMERAS, KR_ONE_NUMBER, 0.01, 179},
    [KR_SIZE] = {"size", CAMERAS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_LATITUDE] = {"latitude", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_LONGITUDE] = {"longitude", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_DISTANCE] = {"distance", CAMERAS, KR_ONE_NUMBER, FROM(0)},
    [KR_APERTURE] = {"aperture", CAMERAS, KR_ONE_NUMBER, FROM(0)},
    [KR_FOCUS] = {"focus", CAMERAS, KR_ONE_NUMBER, FROM(1e-9)},
    [KR_WEIGHT] = {"weight", 0, KR_ONE_NUMBER, 0, 1},
    [KR_ALONG] = {"along", CAMERAS, KR_ONE_NUMBER, ANY},
    [KR_RATE] = {"rate", 0, KR_ONE_NUMBER, FROM(0)},
};

const char *const kr_subject_plurals[KR_SUBJECT_KINDS] = {"variables", "joints", "lights",
                                                          "materials", "cameras"};

void kr_channel_release(kr_channel *channel) {
    free(channel->keys.items);
    free(channel->pivots.items);
}

void *kr_script_keep(kr_script *script, void *memory) {
    KR_PUSH(script->kept, memory);
    return memory;
}

void kr_script_release(kr_script *script) {
    for (size_t i = 0; i < script->kept.count; i++) {
        free(script->kept.items[i]);
    }
    free(script->kept.items);
    free(script->clip_files.items);
    free(script->scene_files.items);
    kr_cast_release(&script->cast);
    kr_cues_release(&script->cues);
    free(script->keyed_lights.items);
    free(script->keyed_materials.items);
    for (int kind = 0; kind < KR_SUBJECT_KINDS; kind++) {
        for (size_t i = 0; i < script->subjects[kind].count; i++) {
            kr_subject *subject = &script->subjects[kind].items[i];
            free(subject->name);
            free(subject->channels.items);
            free(subject->mount.name);
            free(subject->watched.name);
            free(subject->path.items);
        }
        free(script->subjects[kind].items);
    }
    for (size_t i = 0; i < script->channels.count; i++) {
        kr_channel_release(&script->channels.items[i]);
    }
    free(script->channels.items);
    free(script->cuts.items);
    *script = (kr_script){0};
}

kr_subject *kr_script_add_subject(kr_script *script, kr_subject_kind kind, const char *name,
                                  kr_place place) {
    KR_PUSH(script->subjects[kind],
            (kr_subject){.name = kr_text_format("%s", name),
                         .place = place,
                         .is_bound = kind == KR_SUBJECT_VARIABLE || kind == KR_SUBJECT_CAMERA,
                         .least = -INFINITY,
                         .most = INFINITY,
                         .path_end = NAN});
    return &KR_LAST(script->subjects[kind]);
}

void kr_script_add_channel(kr_script *script, kr_subject *subject, kr_channel channel) {
    KR_PUSH(subject->channels, (uint32_t)script->channels.count);
    KR_PUSH(script->channels, channel);
}

kr_channel kr_channel_constant(kr_property property, kr_vec3 value) {
    kr_channel channel = {.property = property, .place = KR_NOWHERE, .driver = KR_NONE};
    KR_PUSH(channel.keys, (kr_key){.at = {0, value}});
    return channel;
}

kr_value_shape kr_channel_shape(const kr_channel *channel) {
    return kr_vec3_largest(channel->axis) > 0 ? KR_ONE_NUMBER
                                              : kr_properties[channel->property].shape;
}

void kr_subject_drop(const kr_script *script, kr_subject *subject, kr_property property) {
    size_t kept = 0;
    for (size_t i = 0; i < subject->channels.count; i++) {
        if (script->channels.items[subject->channels.items[i]].property != property) {
            subject->channels.items[kept++] = subject->channels.items[i];
        }
    }
    subject->channels.count = kept;
}

int32_t kr_subject_find_channel(const kr_script *script, const kr_subject *subject,
                                kr_property property) {
    for (size_t i = 0; i < subject->channels.count; i++) {
        if (script->channels.items[subject->channels.items[i]].property == property) {
            return (int32_t)subject->channels.items[i];
        }
    }
    return KR_NONE;
}

int32_t kr_subjects_find(const kr_subjects *subjects, const char *name) {
    int32_t found = KR_NONE;
    for (size_t i = 0; i < subjects->count; i++) {
        if (strcasecmp(subjects->items[i].name, name) == 0 &&
            (found == KR_NONE || strcmp(subjects->items[i].name, name) == 0)) {
            found = (int32_t)i;
        }
    }
    return found;
}

char *kr_subjects_suggest(const kr_subjects *subjects, const char *name) {
    const char **names = KR_NEW(const char *, subjects->count + 1);
    for (size_t i = 0; i < subjects->count; i++) {
        names[i] = subjects->items[i].name;
    }
    char *hint = kr_suggest(name, names, "");
    free(names);
    return hint;
}
