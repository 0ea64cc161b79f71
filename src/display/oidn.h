// Intel's Open Image Denoise, version 2, loaded at run time where it is installed.
#ifndef KR_DISPLAY_OIDN_H
#define KR_DISPLAY_OIDN_H

#include "base/log.h"
#include "image/frame.h"

// May name the library's file.
#define KR_OIDN_VARIABLE "KEYRENDER_OIDN_LIBRARY"

typedef struct kr_oidn kr_oidn;

// NULL if it cannot be used, and then the caller frees `fault`, which says why.
kr_oidn *kr_oidn_open(size_t threads, char **fault, bool *is_installed);
// Takes NULL.
void kr_oidn_close(kr_oidn *oidn);

// As 20501 for 2.5.1.
int kr_oidn_version(const kr_oidn *oidn);

// Fills the colours of `clean`, which is like the frame's light. `gain` is what the exposure will
// multiply the light by. Any thread may call it; frames take turns, since each needs hundreds of
// megabytes.
bool kr_oidn_apply(kr_oidn *oidn, const kr_frame *frame, float gain, kr_log *log,
                   const kr_plane *clean);

#endif
