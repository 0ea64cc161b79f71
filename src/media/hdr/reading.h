// How the reading of a picture with more than 8 bits can end.
#ifndef KR_MEDIA_HDR_READING_H
#define KR_MEDIA_HDR_READING_H

#include "base/limits.h"
#include "image/frame.h"

typedef enum { KR_HDR_READ, KR_HDR_DAMAGED, KR_HDR_TOO_LARGE, KR_HDR_UNSUPPORTED } kr_hdr_result;

typedef struct {
    size_t most_pixels;      // set by the caller
    int64_t width, height;   // as the file says, once its header is read
    const char *unsupported; // with KR_HDR_UNSUPPORTED: completes "the file ..."
} kr_hdr_reading;

static inline kr_hdr_result kr_hdr_check_size(const kr_hdr_reading *reading) {
    if (reading->width < 1 || reading->height < 1) {
        return KR_HDR_DAMAGED;
    }
    bool fits = reading->width <= KR_MAX_PICTURE_SIDE && reading->height <= KR_MAX_PICTURE_SIDE &&
                (size_t)(reading->width * reading->height) <= reading->most_pixels;
    return fits ? KR_HDR_READ : KR_HDR_TOO_LARGE;
}

static inline kr_hdr_result kr_hdr_refuse(kr_hdr_reading *reading, const char *reason) {
    reading->unsupported = reason;
    return KR_HDR_UNSUPPORTED;
}

#endif
