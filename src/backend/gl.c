// --renderer gl. A part is one pass over the whole picture. One thread draws them all, since two
// software contexts would only share the same cores.
#include "backend/backend.h"
#include "gl/raster.h"

static kr_status open_gl(kr_backend_request request, void **state) {
    kr_raster *raster = NULL;
    kr_status status =
        kr_raster_create(request.assets, request.draw, request.threads, request.log, &raster);
    *state = raster;
    return status;
}

static void close_gl(void *state) {
    kr_raster_destroy(state);
}

static size_t count_parts(const void *state) {
    return (size_t)kr_raster_most_passes(state);
}

static void *prepare(KR_UNUSED void *state, kr_moments moments) {
    kr_raster_frame *progress = KR_NEW(kr_raster_frame, 1);
    *progress = (kr_raster_frame){.moments = moments.items, .moment_count = moments.count};
    return progress;
}

static void release(void *prepared, KR_UNUSED kr_moments moments) {
    kr_raster_frame_release(prepared);
    free(prepared);
}

// Parts are drawn one at a time, so they may keep their progress in what was prepared.
static bool draw(void *state, KR_UNUSED kr_moments moments, const void *prepared,
                 KR_UNUSED size_t part, kr_frame *frame) {
    return kr_raster_draw_pass(state, (kr_raster_frame *)prepared, &frame->picture);
}

const kr_backend kr_gl_backend = {.encoding = KR_DISPLAY_BYTES,
                                  .is_serial = true,
                                  .samples = {KR_ADAPTIVE_SAMPLES, 1, 16, 64},
                                  .depth = {5, 5, 5, 5},
                                  .open = open_gl,
                                  .close = close_gl,
                                  .count_parts = count_parts,
                                  .prepare = prepare,
                                  .release = release,
                                  .draw = draw};
