// What each stored frame says about itself; docs/batch.md gives the format.
#ifndef KR_OUTPUT_STAMP_H
#define KR_OUTPUT_STAMP_H

#include "base/rate.h"
#include "media/digest.h"

#include <stdbool.h>

typedef struct {
    char fingerprint[KR_DIGEST_DIGITS + 1]; // of all that decides the film's pixels
    size_t frame, film_frames;
    kr_rate rate;
    unsigned backdrop; // 0xRRGGBB: what a video shows behind a frame with alpha
    // In a sequence: a digest of what this frame alone shows, wherever it is in the film. Else "".
    char content[KR_DIGEST_DIGITS + 1];
} kr_stamp;

// The caller frees it.
char *kr_stamp_format(const kr_stamp *stamp);
// False for NULL, and for a version that is not known.
bool kr_stamp_parse(const char *text, kr_stamp *stamp);

#endif
