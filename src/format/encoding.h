// From a file's bytes to UTF-8 text, however an editor saved it.
#ifndef KR_FORMAT_ENCODING_H
#define KR_FORMAT_ENCODING_H

#include "base/file.h"

// Takes over `bytes`. Returns NULL, with an error, if they are not text.
kr_source *kr_source_decode(const char *path, kr_bytes bytes, kr_place included_from, kr_log *log);

// Reads and decodes.
kr_source *kr_source_load(const char *path, kr_place included_from, kr_log *log);

#endif
