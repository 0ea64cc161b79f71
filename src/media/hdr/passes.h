// A frame's passes, as data for other programs and as pictures for people.
#ifndef KR_MEDIA_HDR_PASSES_H
#define KR_MEDIA_HDR_PASSES_H

#include "base/file.h"
#include "image/frame.h"

// The values as they are. The caller frees the bytes, which are NULL if the library fails.
kr_bytes kr_pass_encode_exr(const kr_frame *frame, kr_pass pass, const char *stamp);

// Black where the pixel sees nothing. The caller releases it.
kr_picture kr_pass_draw(const kr_frame *frame, kr_pass pass);

#endif
