// Frames as OpenEXR files: exposed linear light, in half precision, premultiplied.
#ifndef KR_MEDIA_HDR_EXR_H
#define KR_MEDIA_HDR_EXR_H

#include "base/file.h"
#include "image/frame.h"

// Takes a finished frame of either encoding. One with alpha is parted from its backdrop, 0xRRGGBB.
// `stamp` may be NULL. The caller frees the bytes, which are NULL if the library fails.
kr_bytes kr_exr_encode(const kr_frame *frame, unsigned backdrop, const char *stamp);

// Succeeds only if the file is whole. The frame is linear, has its picture, and is over black: see
// kr_frame_blend_backdrop. A file from another program has the tone `none`. `stamp` may be NULL;
// else it starts as NULL, and the caller frees it.
bool kr_exr_decode(kr_bytes bytes, kr_frame *frame, char **stamp);

#endif
