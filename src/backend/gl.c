// --renderer gl. One thread draws whole frames, since two software contexts would only share the
// same cores.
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

static size_t count_parts(KR_UNUSED const void *state) {
    return 1;
}

static bool draw(void *state, kr_moments moments, KR_UNUSED const void *prepared,
                 KR_UNUSED size_t part, kr_frame *frame) {
    return kr_raster_draw(state, moments.items, moments.count, &frame->picture);
}

const kr_backend kr_gl_backend = {.encoding = KR_DISPLAY_BYTES,
                                  .is_serial = true,
                                  .samples = {KR_ADAPTIVE_SAMPLES, 1, 16, 64},
                                  .depth = {5, 5, 5, 5},
                                  .open = open_gl,
                                  .close = close_gl,
                                  .count_parts = count_parts,
                                  .draw = draw};
