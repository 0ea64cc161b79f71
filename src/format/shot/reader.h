// Reads a shot file.
#ifndef KR_FORMAT_SHOT_READER_H
#define KR_FORMAT_SHOT_READER_H

#include "base/finder.h"
#include "format/shot/header.h"
#include "shot/script.h"

enum { KR_MAX_SHOT_INCLUDES = 256 };

// "scene" and "keys" become the options "in" and "key". The finder is for includes, sounds and
// camera paths. Release the script and the options even on failure.
bool kr_shot_read(const kr_source *source, const kr_finder *finder, kr_script *script,
                  kr_shot_options *options);

#endif
