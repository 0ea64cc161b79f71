// Lists what happens in a planned rig.
#ifndef KR_ACTORS_EVENTS_H
#define KR_ACTORS_EVENTS_H

#include "anim/rig.h"
#include "shot/events.h"

enum { KR_MAX_EVENTS = 4000000 };

// The cuts, actions, contacts and footsteps that start by `film_seconds`; none ends after it. A
// turn, and a vehicle's travel, are actions named by their cue's word. False, with an error, past
// the limit. The caller frees the items either way.
bool kr_rig_list_events(const kr_rig *rig, double film_seconds, kr_log *log, kr_events *events);

#endif
