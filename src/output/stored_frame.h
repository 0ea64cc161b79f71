// Reads back a frame that a render, or another program, has saved.
#ifndef KR_OUTPUT_STORED_FRAME_H
#define KR_OUTPUT_STORED_FRAME_H

#include "output/formats.h"
#include "output/stamp.h"

typedef enum {
    KR_STORED_MISSING,
    KR_STORED_DAMAGED,
    KR_STORED_UNSTAMPED, // as another program's is
    KR_STORED_BAD_STAMP,
    KR_STORED_STAMPED
} kr_stored_state;

typedef struct {
    kr_stored_state state;
    kr_stamp stamp; // zeros unless it is stamped
    kr_frame frame; // empty if it is missing or damaged; the caller releases it
} kr_stored_frame;

// The codec must be one that decodes.
kr_stored_frame kr_stored_frame_decode(const kr_still_codec *codec, kr_bytes file);
kr_stored_frame kr_stored_frame_load(const kr_still_codec *codec, const char *path);
// The codec that reads files of that name: its ending's, or else PNG's.
const kr_still_codec *kr_stored_frame_codec(const char *path);

#endif
