// What a picture file says of itself. It is read before decoding, so that a picture past a limit is
// refused before any memory is taken.
#ifndef KR_MEDIA_PICTURE_HEADER_H
#define KR_MEDIA_PICTURE_HEADER_H

#include "base/file.h"

#include <libavcodec/codec_id.h>

typedef struct {
    enum AVCodecID codec; // AV_CODEC_ID_NONE if it is no picture that we know
    int64_t width, height;
    bool is_cut_off; // false does not prove it whole
    // A valid but rare kind that the decoder may refuse, as in "an animated WebP"; or NULL.
    const char *rare_kind;
} kr_picture_header;

kr_picture_header kr_picture_header_read(kr_bytes bytes);

#endif
