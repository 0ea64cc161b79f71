// Cues as lines of words: [TIME] [ACTOR] WHAT. They read the same in a shot, in a file and live.
#ifndef KR_FORMAT_CUE_READER_H
#define KR_FORMAT_CUE_READER_H

#include "base/log.h"
#include "shot/cast.h"
#include "shot/cues.h"

// The first line of saved cues. In a file that people write it may be left out.
#define KR_CUES_HEADER "keyrender-cues"
enum { KR_CUES_VERSION = 1 };

// Reads up to the end of the line, which starts at `place`. `*time` serves if the line has none,
// and is set to the cue's. False for a line with no cue, or with an error.
bool kr_cue_parse(const kr_cast *cast, const char *line, kr_place place, double *time, kr_log *log,
                  kr_cue *cue);

// Whether the file was saved from a live film.
bool kr_cues_are_live(const kr_source *source);
bool kr_cues_read(const kr_source *source, const kr_cast *cast, kr_cues *cues, kr_log *log);

// As kr_cast_find_action, with an error.
int32_t kr_cue_find_action(const kr_cast *cast, const char *name, kr_place place, kr_log *log);

#endif
