// Makes actions of plain key files, so that cues need no shot file.
#ifndef KR_SHOT_KEY_ACTIONS_H
#define KR_SHOT_KEY_ACTIONS_H

#include "shot/script.h"

// Gives a script that has no actions one for each file, named by the file's stem, and one actor.
// Call it before linking. Under `loop`, a file with no #START is a cycle. A file whose stem
// cannot be cued gets a note, and no action.
void kr_script_add_key_actions(kr_script *script, const char *const *paths, size_t count,
                               kr_wrap wrap, kr_log *log);

// For binding, once the clips are known. A file with a #START, or with fewer joints than another,
// goes into the lane "over", so that a wave can play during a walk.
void kr_cast_settle_key_actions(kr_cast *cast, const kr_clip *clips);

#endif
