// What the files of the sequence reader share.
#ifndef KR_FORMAT_SEQUENCE_PARTS_H
#define KR_FORMAT_SEQUENCE_PARTS_H

#include "format/json.h"
#include "format/sequence/sequence.h"

// The keys that say how text looks.
#define KR_STYLE_KEYS "font", "size", "colour", "place"

// titles.c. These report what is wrong, and leave their results alone if `value` is NULL.

// A name or a hexadecimal colour in quotes, or three numbers.
void kr_sequence_read_colour(const kr_json *json, const cJSON *value, kr_vec3 *colour);
// One number for both, or [in, out].
void kr_sequence_read_fades(const kr_json *json, const cJSON *value, double *in, double *out);
// The caller frees it.
void kr_sequence_read_name(const kr_json *json, const cJSON *value, char **name);

// Adds the text of a card or of credits, styled by the entry's own object.
void kr_sequence_read_title(const kr_json *json, const cJSON *object, const cJSON *text,
                            kr_title_kind kind, kr_entry *entry);
// Adds a text, an object, or a list of those.
void kr_sequence_read_captions(const kr_json *json, const cJSON *value, kr_entry *entry);

#endif
