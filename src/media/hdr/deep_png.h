// Frames as PNG files of 16 bits a channel: sRGB after the tone curve, without dither.
#ifndef KR_MEDIA_HDR_DEEP_PNG_H
#define KR_MEDIA_HDR_DEEP_PNG_H

#include "base/file.h"
#include "image/frame.h"

// By its header alone.
bool kr_png_is_deep(kr_bytes bytes);

// These work as those in media/hdr/exr.h do. A decoded frame's tone is `none`.
kr_bytes kr_deep_png_encode(const kr_frame *frame, unsigned backdrop, const char *stamp);
bool kr_deep_png_decode(kr_bytes bytes, kr_frame *frame, char **stamp);

#endif
