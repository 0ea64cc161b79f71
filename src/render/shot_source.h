// One shot as a source of frames, and what all sources that draw shots share.
#ifndef KR_RENDER_SHOT_SOURCE_H
#define KR_RENDER_SHOT_SOURCE_H

#include "advice/advice.h"
#include "render/playback.h"
#include "render/source.h"

typedef struct {
    kr_frame_source source; // whose context is this
    const kr_run *run;
    kr_playback *playback; // borrowed
    kr_draw_settings draw; // the shot's, unless it is drawn at another size
    kr_renderer *renderer; // once the source is open
    bool is_simulated;
} kr_shot_source;

// It must stay where it is. Fails if there is no scene to draw. Release it even on failure.
kr_status kr_shot_source_make(kr_shot_source *source, const kr_run *run, kr_playback *playback);
void kr_shot_source_release(kr_shot_source *source);

// The source's `open`: builds the renderer, and takes the fingerprint.
kr_status kr_shot_source_open(void *source);

// To judge the shot's frames from `start` to `end`, in seconds.
kr_advice_request kr_shot_advice_request(const kr_shot *shot, double start, double end,
                                         kr_log *log);

#endif
