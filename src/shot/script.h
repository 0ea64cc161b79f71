// What a shot file adds to a scene: tracks of readable keys, variables, lights, cameras,
// actors and particles.
#ifndef KR_SHOT_SCRIPT_H
#define KR_SHOT_SCRIPT_H

#include "scene/reference.h"
#include "shot/cast.h"
#include "shot/cues.h"
#include "shot/physics.h"
#include "shot/sounds.h"

enum { KR_MAX_CUTS = 100000 }; // with those that events make

typedef struct {
    double time;
    uint32_t camera;
    bool is_from_event;
} kr_cut;

// A cut whose time is known only once the cues are planned.
typedef struct {
    kr_trigger trigger;
    uint32_t camera;
} kr_event_cut;

// A light or material that has tracks.
typedef struct {
    uint32_t index, subject;
} kr_keyed;

// A zeroed one is empty.
typedef struct {
    kr_subjects subjects[KR_SUBJECT_KINDS];
    KR_ARRAY(kr_channel) channels;
    KR_ARRAY(kr_cut) cuts; // in order of time
    KR_ARRAY(kr_event_cut) event_cuts;
    kr_sound_cues sounds;
    KR_ARRAY(kr_source *) includes; // the shot files that this one includes; owned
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

// Takes the subject's channels of that property off it.
void kr_subject_drop(const kr_script *script, kr_subject *subject, kr_property property);
// The subject's first channel of that property, or KR_NONE.
int32_t kr_subject_find_channel(const kr_script *script, const kr_subject *subject,
                                kr_property property);

void kr_script_sort_cuts(kr_script *script);
// Adds the event cuts to the cuts, in place of those from an earlier call. False past the limit.
bool kr_script_time_cuts(kr_script *script, const kr_events *events, kr_log *log);

#endif
