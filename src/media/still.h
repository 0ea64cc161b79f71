// Saves single pictures. A file appears under its name only when it is whole.
#ifndef KR_MEDIA_STILL_H
#define KR_MEDIA_STILL_H

#include "base/log.h"
#include "media/png.h"

typedef enum { KR_STILL_PNG, KR_STILL_BMP, KR_STILL_JPEG } kr_still_format;

typedef struct {
    kr_png_encoder *png; // the calling thread's
    const char *stamp;   // for PNG; may be NULL
    unsigned backdrop;   // for PNG with alpha
    int quality;         // for JPEG, 0..100
} kr_still_settings;

bool kr_still_save(const char *path, kr_still_format format, const kr_picture *picture,
                   const kr_still_settings *settings, kr_log *log);

#endif
