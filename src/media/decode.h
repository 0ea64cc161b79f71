// Reads BMP, JPEG, PNG, TGA and WebP pictures, told apart by their contents.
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

// These keep the alpha of a picture that is not opaque all over; else `alpha` is NULL. The colours
// are the same as above: as stored, not multiplied by alpha, and with no backdrop in them.
bool kr_picture_load_with_alpha(const char *path, kr_place named_at, size_t pixels_left,
                                kr_log *log, kr_picture *picture);
bool kr_picture_decode_with_alpha(kr_bytes bytes, const char *path, kr_place named_at,
                                  size_t pixels_left, kr_log *log, kr_picture *picture);

#endif
