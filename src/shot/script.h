// What a shot file adds to a scene: tracks of readable keys, variables, lights, cameras,
// actors and particles.
#ifndef KR_SHOT_SCRIPT_H
#define KR_SHOT_SCRIPT_H

#include "scene/reference.h"
#include "shot/cast.h"
#include "shot/cues.h"
#include "shot/physics.h"

typedef struct {
    double time;
    uint32_t camera;
} kr_cut;

// A light or material that has tracks.
typedef struct {
    uint32_t index, subject;
} kr_keyed;

// A zeroed one is empty.
typedef struct {
    kr_subjects subjects[KR_SUBJECT_KINDS];
    KR_ARRAY(kr_channel) channels;
    KR_ARRAY(kr_cut) cuts; // in order of time
    bool ignores_scene_keys;
    kr_references clip_files, scene_files; // for the loader to follow
    kr_cast cast;
    kr_cues cues; // those that the shot file itself lists
    kr_physics physics;
    KR_ARRAY(kr_keyed) keyed_lights, keyed_materials; // once bound
    KR_ARRAY(void *) kept;                            // what the cast and the physics point to
} kr_script;

void kr_script_release(kr_script *script);

// Returns the memory, which is now freed with the script.
void *kr_script_keep(kr_script *script, void *memory);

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
