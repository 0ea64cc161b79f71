// Draws a hand-made snapshot in either renderer.
#ifndef KR_TESTS_BACKEND_DRAWING_H
#define KR_TESTS_BACKEND_DRAWING_H

#include "gl/raster.h"
#include "support/support.h"
#include "trace/tracer.h"

static inline kr_picture create_picture_for(const kr_draw_settings *settings) {
    kr_picture picture = kr_picture_create(settings->width, settings->height);
    if (settings->alpha) {
        kr_picture_add_alpha(&picture);
    }
    return picture;
}

static inline kr_picture draw_by_rays(const kr_snapshot *snapshot,
                                      const kr_draw_settings *settings) {
    kr_picture picture = create_picture_for(settings);
    kr_tracer *tracer = kr_tracer_create(snapshot->assets);
    kr_trace_moment *moment = kr_trace_moment_create(tracer, snapshot, settings);
    assert_true(
        kr_trace_tile(moment, (kr_rectangle){0, 0, picture.width, picture.height}, &picture));
    kr_trace_moment_destroy(moment);
    kr_tracer_destroy(tracer);
    return picture;
}

static inline bool draw_all_passes(kr_raster *raster, const kr_snapshot *snapshot,
                                   kr_picture *picture) {
    kr_raster_frame frame = {snapshot, .moment_count = 1};
    bool sound = true;
    for (int pass = 0; pass < kr_raster_most_passes(raster); pass++) {
        sound &= kr_raster_draw_pass(raster, &frame, picture);
    }
    return sound;
}

static inline kr_picture draw_in_gl(const kr_snapshot *snapshot, const kr_draw_settings *settings) {
    kr_picture picture = create_picture_for(settings);
    kr_log log;
    kr_log_open(&log, collect_messages());
    kr_raster *raster = NULL;
    assert_int_equal(kr_raster_create(snapshot->assets, settings, 1, &log, &raster), KR_OK);
    if (!draw_all_passes(raster, snapshot, &picture)) {
        fail_msg("%s", said());
    }
    kr_raster_destroy(raster);
    kr_log_close(&log);
    return picture;
}

#endif
