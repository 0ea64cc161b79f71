// The OpenGL renderer. Create, use and destroy it on one thread.
#ifndef KR_GL_RASTER_H
#define KR_GL_RASTER_H

#include "base/log.h"
#include "snapshot/settings.h"
#include "snapshot/snapshot.h"

typedef struct kr_raster kr_raster;

// Borrows the assets and the log. `threads` is for a software driver. NULL on failure.
kr_status kr_raster_create(const kr_assets *assets, const kr_draw_settings *settings,
                           size_t threads, kr_log *log, kr_raster **raster);
void kr_raster_destroy(kr_raster *raster);

// The mean of one instant or several. What OpenGL cannot show gets one note, at the first snapshot
// that has it.
bool kr_raster_draw(kr_raster *raster, const kr_snapshot *moments, size_t count,
                    kr_picture *picture);

#endif
