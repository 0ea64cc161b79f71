// EXR files compressed as DWAA or DWAB, which the C core of OpenEXR 3.1 cannot read. They go to
// its C++ library, loaded at run time. libavcodec 5.1 is no help: it gets bright pixels wrong.
#ifndef KR_MEDIA_HDR_EXR_LOSSY_H
#define KR_MEDIA_HDR_EXR_LOSSY_H

#include "base/file.h"
#include "media/hdr/reading.h"

// Fills a plane that has the size of the file's data window, whose top left corner is given.
kr_hdr_result kr_exr_read_lossy(kr_bytes bytes, int left, int top, kr_hdr_reading *reading,
                                const kr_plane *plane);

#endif
