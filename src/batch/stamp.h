// What each PNG frame says about itself; docs/batch.md gives the format.
#ifndef KR_BATCH_STAMP_H
#define KR_BATCH_STAMP_H

#include "batch/layout.h"
#include "media/digest.h"

typedef struct {
    char fingerprint[KR_DIGEST_DIGITS + 1]; // of all that decides the pixels, but for the frame
    size_t frame, film_frames;
    kr_rate rate;
    unsigned backdrop; // 0xRRGGBB: what a video shows behind a frame with alpha
} kr_stamp;

// All that decides how things move, and so a bake.
void kr_stamp_add_motion(kr_digest *digest, const kr_project *project);

// For frame 0.
kr_stamp kr_stamp_make(const kr_project *project, const kr_layout *layout);

// The caller frees it.
char *kr_stamp_format(const kr_stamp *stamp);
// False for NULL, and for a version that is not known.
bool kr_stamp_parse(const char *text, kr_stamp *stamp);

#endif
