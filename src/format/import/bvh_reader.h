// Reads motion capture in Biovision's BVH format.
#ifndef KR_FORMAT_IMPORT_BVH_READER_H
#define KR_FORMAT_IMPORT_BVH_READER_H

#include "scene/capture.h"

// Stops at the first fault, and then leaves the capture empty.
bool kr_bvh_file_read(const kr_source *source, kr_log *log, kr_capture *capture);

#endif
