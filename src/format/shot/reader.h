// Reads a shot file.
#ifndef KR_FORMAT_SHOT_READER_H
#define KR_FORMAT_SHOT_READER_H

#include "base/finder.h"
#include "shot/script.h"

enum { KR_SHOT_VERSION = 1, KR_MAX_SHOT_INCLUDES = 256 };

// An option as the command line would give it.
typedef struct {
    char *name;
    char *value; // NULL for a switch
    bool is_off; // a switch that is false
    kr_place name_place, value_place;
} kr_shot_option;

typedef KR_ARRAY(kr_shot_option) kr_shot_options;

// "scene" and "keys" become the options "in" and "key". The finder is for includes, sounds and
// camera paths. Release the script and the options even on failure.
bool kr_shot_read(const kr_source *source, const kr_finder *finder, kr_script *script,
                  kr_shot_options *options);
void kr_shot_options_release(kr_shot_options *options);

#endif
