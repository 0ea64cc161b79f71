// --renderer ray: the Whitted tracer, in tiles.
#include "backend/backend.h"
#include "base/limits.h"
#include "trace/tracer.h"

#include <stdatomic.h>

// With the border that adaptive sampling adds, a tile is a whole number of the tracer's blocks.
// Tiles are smaller where samples are many, so that an interruption is still prompt.
enum {
    TILE_WIDTH = 256,
    TILE_HEIGHT = 64,
    SMALL_TILE_WIDTH = 64,
    LOW_TILE_HEIGHT = 8,
    MANY_SAMPLES = 32,
    VERY_MANY_SAMPLES = 256
};

typedef struct {
    kr_backend_request request;
    kr_tracer *tracer;
    kr_tiling tiling;
    atomic_bool ran_out_of_rays;
} ray_state;

static kr_tiling choose_tiles(const kr_draw_settings *draw) {
    bool many = draw->samples > MANY_SAMPLES || kr_moment_count(draw) > MANY_SAMPLES;
    bool slow = many || draw->shutter > 0 || draw->softness > 0 || draw->occlusion > 0;
    kr_tiling tiling = {draw->width, draw->height, slow ? SMALL_TILE_WIDTH : TILE_WIDTH,
                        many ? LOW_TILE_HEIGHT : TILE_HEIGHT};
    if (draw->samples > VERY_MANY_SAMPLES) {
        tiling.tile_width = LOW_TILE_HEIGHT;
    }
    if (draw->samples == KR_ADAPTIVE_SAMPLES && draw->shutter > 0) {
        tiling.tile_height = (many ? TILE_HEIGHT / 2 : TILE_HEIGHT) - 2 * KR_TRACE_BLUR_BORDER;
        tiling.tile_width -= 2 * KR_TRACE_BLUR_BORDER;
    } else if (draw->samples == KR_ADAPTIVE_SAMPLES) {
        tiling.tile_height -= 2 * KR_TRACE_BORDER;
        tiling.tile_width -= 2 * KR_TRACE_BORDER;
    }
    return tiling;
}

static kr_status open_ray(kr_backend_request request, void **state) {
    ray_state *ray = *state = KR_NEW(ray_state, 1);
    ray->request = request;
    ray->tracer = kr_tracer_create(request.assets);
    ray->tiling = choose_tiles(request.draw);
    return KR_OK;
}

static void close_ray(void *state) {
    kr_tracer_destroy(((ray_state *)state)->tracer);
    free(state);
}

static size_t count_parts(const void *state) {
    return kr_tiling_count(((const ray_state *)state)->tiling);
}

static const kr_tracer *tracer(const void *state) {
    return ((const ray_state *)state)->tracer;
}

static void *prepare(void *state, kr_moments moments) {
    const ray_state *ray = state;
    kr_trace_moment **traced = KR_NEW(kr_trace_moment *, moments.count);
    for (size_t i = 0; i < moments.count; i++) {
        traced[i] = kr_trace_moment_create(ray->tracer, &moments.items[i], ray->request.draw);
    }
    return traced;
}

static void release(void *prepared, kr_moments moments) {
    for (size_t i = 0; i < moments.count; i++) {
        kr_trace_moment_destroy(((kr_trace_moment **)prepared)[i]);
    }
    free(prepared);
}

static bool draw(void *state, kr_moments moments, const void *prepared, size_t part,
                 kr_frame *frame) {
    ray_state *ray = state;
    kr_rectangle tile = kr_tiling_tile(ray->tiling, part);
    if (ray->request.draw->passes) {
        const kr_trace_moment *const *traced = prepared;
        kr_trace_passes(traced[moments.count / 2], tile, frame);
    }
    if (!kr_trace_exposure(prepared, moments.count, tile, &frame->picture) &&
        !atomic_exchange(&ray->ran_out_of_rays, true)) {
        kr_log_warning(ray->request.log, "ray-limit", KR_NOWHERE,
                       "some samples reach the limit of %d rays, and lack their deepest bounces; "
                       "lower --depth or raise --cutoff",
                       KR_MAX_RAYS_PER_SAMPLE);
    }
    return true;
}

const kr_backend kr_ray_backend = {.encoding = KR_DISPLAY_BYTES,
                                   .adds_moments = true,
                                   .samples = {KR_ADAPTIVE_SAMPLES, 1, 16, 64},
                                   .depth = {5, 5, 5, 5},
                                   .open = open_ray,
                                   .close = close_ray,
                                   .count_parts = count_parts,
                                   .tracer = tracer,
                                   .prepare = prepare,
                                   .release = release,
                                   .draw = draw};
