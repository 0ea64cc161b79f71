// What shot files and sequences both start with: a version, and options.
#ifndef KR_FORMAT_SHOT_HEADER_H
#define KR_FORMAT_SHOT_HEADER_H

#include "format/json.h"

enum { KR_SHOT_VERSION = 1 };

// Call it first: a later version's keys would only be reported as unknown.
bool kr_shot_check_version(const kr_json *json);

// An option as the command line would give it.
typedef struct {
    char *name;
    char *value; // NULL for a switch
    bool is_off; // a switch that is false
    kr_place name_place, value_place;
} kr_shot_option;

typedef KR_ARRAY(kr_shot_option) kr_shot_options;

// Adds the member's value, or each item of its list. `member` may be NULL.
void kr_shot_options_add(kr_shot_options *options, const kr_json *json, const char *name,
                         const cJSON *member);
void kr_shot_options_release(kr_shot_options *options);

#endif
