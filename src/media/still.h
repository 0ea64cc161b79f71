// Saves single pictures. A file appears under its name only when it is whole.
#ifndef KR_MEDIA_STILL_H
#define KR_MEDIA_STILL_H

#include "base/log.h"
#include "media/png.h"

typedef enum { KR_STILL_PNG, KR_STILL_BMP, KR_STILL_JPEG } kr_still_format;

// `png` is the calling thread's encoder.
bool kr_still_save(const char *path, kr_still_format format, const kr_picture *picture,
                   kr_png_encoder *png, kr_log *log);

#endif
