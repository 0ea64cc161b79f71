// OpenEXR files in memory, through that library's C core.
#ifndef KR_MEDIA_HDR_EXR_FILE_H
#define KR_MEDIA_HDR_EXR_FILE_H

#include "base/file.h"
#include "media/hdr/reading.h"

// The names of the text attributes.
#define KR_EXR_STAMP_KEY "keyrender"
#define KR_EXR_TONE_KEY "keyrenderTone"

typedef struct {
    kr_plane plane;
    bool has_alpha;     // else a plane's fourth channel is not in the file
    char *stamp, *tone; // may be NULL
} kr_exr_image;

bool kr_exr_has_signature(kr_bytes bytes);

// Reads the first part's R, G, B and A, or its Y, into a plane of 3 or 4 `channels`. The values
// are as stored, so they may be NaN. Release the image even on failure.
kr_hdr_result kr_exr_read(kr_bytes bytes, int channels, kr_hdr_reading *reading,
                          kr_exr_image *image);
void kr_exr_image_release(kr_exr_image *image);

// A plane of one channel is stored as Y in single precision, and others as R, G, B and A in half
// precision. The caller frees the bytes, which are NULL if the library fails.
kr_bytes kr_exr_write(const kr_exr_image *image);

#endif
