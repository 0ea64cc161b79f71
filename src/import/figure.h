// A figure to show a capture on.
#ifndef KR_IMPORT_FIGURE_H
#define KR_IMPORT_FIGURE_H

#include "scene/capture.h"

// It has a joint for each bone, which the capture's clip moves as it is. The caller releases it.
kr_prototype kr_figure_make(const kr_capture *capture, bool with_floor);

#endif
