// Has the helper program turn a model into a GLB file, with libassimp. That library can crash or
// hang on a damaged model, so it runs in a process of its own, under limits on time and memory.
#ifndef KR_IMPORT_HELPER_CLIENT_H
#define KR_IMPORT_HELPER_CLIENT_H

#include "import/helper/message.h"
#include "import/import.h"

#define KR_HELPER_NAME "keyrender-import"

// `name` tells the format by its ending. On success the caller frees `glb`, and must not trust it.
bool kr_helper_convert(kr_import *import, const char *name, kr_bytes model, kr_bytes *glb);

// The part of that which follows the helper's start. Returns false without an error of the import
// if the helper breaks off, or says something senseless.
bool kr_helper_converse(kr_import *import, kr_connection *connection, const char *name,
                        kr_bytes model, kr_bytes *glb);

// Says that the running program becomes the helper when it is started under KR_HELPER_NAME.
void kr_helper_use_own_program(void);

#endif
