// Reads motion capture in Biovision's BVH format.
#ifndef KR_IMPORT_BIOVISION_H
#define KR_IMPORT_BIOVISION_H

#include "scene/capture.h"

// Stops at the first fault, and then leaves the capture empty.
bool kr_biovision_read(const kr_source *source, kr_log *log, kr_capture *capture);

#endif
