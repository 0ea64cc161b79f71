// What happens in a planned shot, and triggers, which time a sound or a cut from it.
#ifndef KR_SHOT_EVENTS_H
#define KR_SHOT_EVENTS_H

#include "base/log.h"
#include "base/name_index.h"

typedef enum {
    KR_EVENT_CUT,
    KR_EVENT_ACTION,
    KR_EVENT_CONTACT, // an actor meets a wall
    KR_EVENT_FOOTSTEP,
    KR_EVENT_KINDS
} kr_event_kind;

// "cut", "action", "contact" and "footstep"; ends with NULL.
extern const char *const kr_event_kind_names[];

// The names belong to the script and the scene.
typedef struct {
    kr_event_kind kind;
    const char *name;  // the camera, the action, the action that met the wall, or the foot's joint
    const char *actor; // NULL for a cut
    double start, end; // seconds. A footstep ends when the foot lifts, and a contact at once
} kr_event;

typedef KR_ARRAY(kr_event) kr_events; // in order of their starts

// Picks events, and a time from each.
typedef struct {
    char *on;    // an action's name, or a kind's; NULL if there is no trigger
    char *actor; // NULL for any
    kr_place place;
    bool is_at_end; // of the event, rather than at its start
    size_t nth;     // of the events that match, from 1; or 0 for each of them
    double delay;   // seconds; may be negative
} kr_trigger;

void kr_trigger_release(kr_trigger *trigger);

// So that a trigger need not look at every event.
typedef struct {
    const kr_events *events; // borrowed
    kr_name_index by_word, by_actor;
} kr_event_index;

kr_event_index kr_event_index_create(const kr_events *events);
void kr_event_index_release(kr_event_index *index);

// When a trigger fires, and when the event that fired it ends.
typedef struct {
    double start, end;
} kr_time_span;

typedef KR_ARRAY(kr_time_span) kr_time_spans;

// Warns if it never fires. The caller frees the items.
kr_time_spans kr_trigger_fire(const kr_trigger *trigger, const kr_event_index *index, kr_log *log);

#endif
