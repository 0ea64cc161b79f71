// Windows bitmaps, which every course's programs read.
#ifndef KR_EXPORT_BITMAP_H
#define KR_EXPORT_BITMAP_H

#include "base/file.h"
#include "image/picture.h"

// 24 bits a pixel, uncompressed.
kr_bytes kr_bitmap_encode(const kr_picture *picture);

#endif
