// Reads one property's track in a shot file: a value, a list of keys, a variable, or an object.
#ifndef KR_FORMAT_SHOT_TRACK_H
#define KR_FORMAT_SHOT_TRACK_H

#include "format/json.h"
#include "shot/script.h"

// `variables` are those that may drive it. Release the channel even on failure.
bool kr_track_read(const kr_json *json, const cJSON *track, kr_property property,
                   const kr_subjects *variables, kr_channel *channel);

// A unit vector, from three numbers or a name such as "-z". `value` may be NULL.
bool kr_track_read_axis(const kr_json *json, const cJSON *value, kr_vec3 *axis);

// keys.c. Fills in the keys and their pivots, once the rest of the channel is known.
bool kr_track_read_keys(const kr_json *json, const cJSON *keys, kr_channel *channel);
bool kr_track_read_value(const kr_json *json, const cJSON *value, const kr_channel *channel,
                         kr_vec3 *result);

#endif
