// Reads a shot file, and merges its options with those that were given.
#ifndef KR_LOAD_SHOT_FILE_H
#define KR_LOAD_SHOT_FILE_H

#include "load/shot.h"

// Fills the shot's options and its script. The request need not name a shot file.
bool kr_shot_load_file(kr_shot *shot, const kr_shot_request *request, kr_log *log);

#endif
