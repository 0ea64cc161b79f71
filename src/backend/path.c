// --renderer path: the path tracer, in tiles.
#include "backend/backend.h"
#include "trace/path/tracer.h"

typedef struct {
    const kr_draw_settings *draw;
    kr_path_tracer *tracer;
    kr_tiling tiling;
} path_backend;

static kr_status open_path(kr_backend_request request, void **state) {
    path_backend *path = *state = KR_NEW(path_backend, 1);
    int side = kr_path_tile_size(request.draw);
    *path = (path_backend){request.draw,
                           kr_path_tracer_create(request.assets),
                           {request.draw->width, request.draw->height, side, side}};
    return KR_OK;
}

static void close_path(void *state) {
    kr_path_tracer_destroy(((path_backend *)state)->tracer);
    free(state);
}

static size_t count_parts(const void *state) {
    return kr_tiling_count(((const path_backend *)state)->tiling);
}

static const kr_tracer *tracer(const void *state) {
    return kr_path_tracer_geometry(((const path_backend *)state)->tracer);
}

static void *prepare(void *state, kr_moments moments) {
    const path_backend *path = state;
    return kr_path_exposure_create(path->tracer, moments.items, moments.count, path->draw);
}

static void release(void *prepared, KR_UNUSED kr_moments moments) {
    kr_path_exposure_destroy(prepared);
}

static bool draw(void *state, KR_UNUSED kr_moments moments, const void *prepared, size_t part,
                 kr_frame *frame) {
    kr_path_draw_tile(prepared, kr_tiling_tile(((const path_backend *)state)->tiling, part), frame);
    return true;
}

const kr_backend kr_path_backend = {.encoding = KR_LINEAR_FLOATS,
                                    .adds_moments = true,
                                    .samples = {[KR_PRESET_NORMAL] = KR_ADAPTIVE_SAMPLES,
                                                [KR_PRESET_DRAFT] = 4,
                                                [KR_PRESET_GOOD] = 128,
                                                [KR_PRESET_FINAL] = 512},
                                    .depth = {[KR_PRESET_NORMAL] = 12,
                                              [KR_PRESET_DRAFT] = 6,
                                              [KR_PRESET_GOOD] = 16,
                                              [KR_PRESET_FINAL] = 24},
                                    .open = open_path,
                                    .close = close_path,
                                    .count_parts = count_parts,
                                    .tracer = tracer,
                                    .prepare = prepare,
                                    .release = release,
                                    .draw = draw};
