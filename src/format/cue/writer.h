// Writes cues so that they read back exactly.
#ifndef KR_FORMAT_CUE_WRITER_H
#define KR_FORMAT_CUE_WRITER_H

#include "base/text.h"
#include "shot/cast.h"
#include "shot/cues.h"

// The first line of a live film's cues.
void kr_cues_append_header(kr_text *text);
// One line, with its time.
void kr_cue_append(kr_text *text, const kr_cast *cast, const kr_cue *cue);

#endif
