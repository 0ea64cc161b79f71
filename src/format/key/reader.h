// Reads a .key file.
#ifndef KR_FORMAT_KEY_READER_H
#define KR_FORMAT_KEY_READER_H

#include "base/log.h"
#include "model/clip.h"

// On failure the clip is left empty. It refers to `source`.
bool kr_key_read(const kr_source *source, kr_log *log, kr_clip *clip);

#endif
