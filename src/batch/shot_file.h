// Loads a shot file, and merges its options with those that were given.
#ifndef KR_BATCH_SHOT_FILE_H
#define KR_BATCH_SHOT_FILE_H

#include "batch/project.h"

// Fills the project's options, and its scene's script. `given` may name no shot file.
kr_status kr_project_read_shot(kr_project *project, const kr_options *given);

// Applies the option "set" to the subjects of one kind.
kr_status kr_project_apply_overrides(kr_project *project, kr_subject_kind kind);

#endif
