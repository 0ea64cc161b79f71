// Reads BMP, JPEG and PNG pictures, told apart by their contents.
#ifndef KR_MEDIA_DECODE_H
#define KR_MEDIA_DECODE_H

#include "base/file.h"
#include "image/picture.h"

// `pixels_left` is what remains of KR_MAX_TEXTURE_PIXELS. Alpha is dropped.
bool kr_picture_load(const char *path, kr_place named_at, size_t pixels_left, kr_log *log,
                     kr_picture *picture);
// The same, for a file that is already read.
bool kr_picture_decode(kr_bytes bytes, const char *path, kr_place named_at, size_t pixels_left,
                       kr_log *log, kr_picture *picture);

#endif
