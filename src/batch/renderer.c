#include "batch/renderer.h"

#include "base/limits.h"
#include "batch/advice.h"

// With the border that adaptive sampling adds, a tile is a whole number of packets. Tiles are
// lower where samples are many, so that an interruption is still prompt.
enum { TILE_WIDTH = 258, TILE_HEIGHT = 62, LOW_TILE_HEIGHT = 2, MANY_SAMPLES = 32 };

static size_t count_tiles(int pixels, int tile) {
    return (size_t)((pixels + tile - 1) / tile);
}

kr_status kr_renderer_open(kr_renderer *renderer, kr_project *project, size_t threads) {
    const kr_draw_settings *draw = &project->options->draw;
    *renderer = (kr_renderer){.project = project, .part_count = 1};
    if (project->options->renderer == KR_RENDERER_GL) {
        renderer->bound_to_thread = true;
        return kr_raster_create(&project->scene.assets, draw, threads, &project->log,
                                &renderer->raster);
    }
    renderer->tracer = kr_tracer_create(&project->scene.assets);
    renderer->part_width = draw->samples == KR_ADAPTIVE_SAMPLES ? TILE_WIDTH : TILE_WIDTH - 2;
    renderer->part_height = draw->samples > MANY_SAMPLES ? LOW_TILE_HEIGHT : TILE_HEIGHT;
    renderer->part_count = count_tiles(draw->width, renderer->part_width) *
                           count_tiles(draw->height, renderer->part_height);
    kr_advise_on_mirrors(project, renderer->tracer);
    return KR_OK;
}

void kr_renderer_close(kr_renderer *renderer) {
    kr_tracer_destroy(renderer->tracer);
    kr_raster_destroy(renderer->raster);
}

void kr_renderer_prepare(const kr_renderer *renderer, double seconds, kr_prepared_frame *frame) {
    *frame = (kr_prepared_frame){kr_shot_evaluate(&renderer->project->shot, seconds), NULL};
    if (renderer->tracer) {
        frame->traced = kr_trace_frame_create(renderer->tracer, &frame->snapshot,
                                              &renderer->project->options->draw);
    }
}

bool kr_renderer_draw(kr_renderer *renderer, const kr_prepared_frame *frame, size_t part,
                      kr_picture *picture) {
    if (renderer->raster) {
        return kr_raster_draw(renderer->raster, &frame->snapshot, picture);
    }
    size_t columns = count_tiles(picture->width, renderer->part_width);
    kr_rectangle tile = {.x = (int)(part % columns) * renderer->part_width,
                         .y = (int)(part / columns) * renderer->part_height};
    tile.width = (int)kr_min(renderer->part_width, picture->width - tile.x);
    tile.height = (int)kr_min(renderer->part_height, picture->height - tile.y);
    if (!kr_trace_tile(frame->traced, tile, picture) &&
        !atomic_exchange(&renderer->ran_out_of_rays, true)) {
        kr_log_warning(&renderer->project->log, KR_NOWHERE,
                       "some samples reach the limit of %d rays, and lack their deepest bounces; "
                       "lower --depth or raise --cutoff",
                       KR_MAX_RAYS_PER_SAMPLE);
    }
    return true;
}

void kr_prepared_frame_release(kr_prepared_frame *frame) {
    kr_trace_frame_destroy(frame->traced);
    kr_snapshot_release(&frame->snapshot);
    frame->traced = NULL;
}
