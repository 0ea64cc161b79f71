// Reads an entry of a "sound" list, in a shot or a sequence, and the triggers that time things.
#ifndef KR_FORMAT_SHOT_SOUND_H
#define KR_FORMAT_SHOT_SOUND_H

#include "base/finder.h"
#include "format/json.h"
#include "shot/sounds.h"

// The keys of a trigger, for the key list of an object that holds one.
#define KR_TRIGGER_KEYS "on", "actor", "at", "nth", "delay"

// From those members of the object; without "on", the trigger stays unset. Release it even on
// failure.
bool kr_trigger_read(const kr_json *json, const cJSON *object, kr_trigger *trigger);

// An object, or a file's name alone. The cue's path is the file as the finder found it. Release the
// cue even on failure.
bool kr_sound_cue_read(const kr_json *json, const kr_finder *finder, const cJSON *entry,
                       kr_sound_cue *cue);

#endif
