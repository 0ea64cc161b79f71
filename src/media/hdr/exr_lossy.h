// EXR files compressed as DWAA or DWAB. OpenEXR 3.1.5's C core lacks those, so libavcodec reads
// them.
#ifndef KR_MEDIA_HDR_EXR_LOSSY_H
#define KR_MEDIA_HDR_EXR_LOSSY_H

#include "base/file.h"
#include "media/hdr/reading.h"

// Fills a plane that has the file's size.
kr_hdr_result kr_exr_read_lossy(kr_bytes bytes, kr_hdr_reading *reading, const kr_plane *plane);

#endif
