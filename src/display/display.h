// The step between a renderer and the outputs: denoising, exposure, glow, tone and dither.
#ifndef KR_DISPLAY_DISPLAY_H
#define KR_DISPLAY_DISPLAY_H

#include "base/log.h"
#include "snapshot/settings.h"

typedef struct kr_display kr_display;

// Once for a shot. `is_linear` says whether its renderer fills a frame's `light`. One frame may be
// shared among `threads`, which does not change its pixels. `log` must outlive the display.
// Fails with KR_ERROR_USAGE if the denoiser that was asked for is not installed.
kr_status kr_display_open(const kr_draw_settings *settings, bool is_linear, size_t threads,
                          kr_log *log, kr_display **display);
// Takes NULL.
void kr_display_close(kr_display *display);

// The bits for kr_frame_add_passes of what the renderer must fill besides the light.
unsigned kr_display_guides(const kr_display *display);

// Names the denoiser and its version, for the fingerprint; "" if there is none.
const char *kr_display_identity(const kr_display *display);

// Any threads may finish different frames at once. A frame of bytes gets only exposure and glow. A
// linear frame's light is denoised, exposed and given its glow, and its tone and picture are set;
// see display/tone.h for that last step alone. `stops` is the whole exposure, the settings'
// included. `backdrop` is the background as on a screen, and matters only if the picture has alpha.
// False, with an error logged, if Open Image Denoise fails.
bool kr_display_finish(kr_display *display, kr_frame *frame, double stops, kr_vec3 backdrop);

#endif
