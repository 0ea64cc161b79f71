// How many instants a frame's motion blur needs.
#ifndef KR_SNAPSHOT_BLUR_H
#define KR_SNAPSHOT_BLUR_H

#include "snapshot/settings.h"
#include "snapshot/snapshot.h"

enum { KR_MOST_ADDED_MOMENTS = 128 };

// `count` times a power of two: enough that nothing in view moves more than a few pixels from one
// to the next, as far as KR_MOST_ADDED_MOMENTS and the scene's size allow. `moments` are evenly
// spread over the time that the shutter is open.
size_t kr_blur_count_moments(const kr_snapshot *moments, size_t count,
                             const kr_draw_settings *settings);

#endif
