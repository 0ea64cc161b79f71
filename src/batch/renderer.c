#include "batch/renderer.h"

#include "base/limits.h"
#include "batch/advice.h"
#include "image/glow.h"

// With the border that adaptive sampling adds, a tile is a whole number of the tracer's blocks.
// Tiles are smaller where samples are many, so that an interruption is still prompt.
enum {
    TILE_WIDTH = 256,
    TILE_HEIGHT = 64,
    SMALL_TILE_WIDTH = 64,
    LOW_TILE_HEIGHT = 8,
    MANY_SAMPLES = 32
};

static size_t count_moments(const kr_draw_settings *draw) {
    return draw->shutter > 0 ? (size_t)draw->moments : 1;
}

static size_t count_tiles(int pixels, int tile) {
    return (size_t)((pixels + tile - 1) / tile);
}

kr_status kr_renderer_open(kr_renderer *renderer, kr_project *project, const kr_layout *layout,
                           size_t threads) {
    const kr_draw_settings *draw = &layout->draw;
    *renderer =
        (kr_renderer){.project = project, .layout = layout, .part_count = layout->panels.count};
    if (project->options->renderer == KR_RENDERER_GL) {
        renderer->bound_to_thread = true;
        return kr_raster_create(&project->scene.assets, draw, threads, &project->log,
                                &renderer->raster);
    }
    renderer->tracer = kr_tracer_create(&project->scene.assets);
    int border = draw->samples == KR_ADAPTIVE_SAMPLES ? 2 : 0;
    bool many = draw->samples > MANY_SAMPLES || count_moments(draw) > MANY_SAMPLES;
    bool slow = many || draw->shutter > 0 || draw->softness > 0 || draw->occlusion > 0;
    renderer->part_width = (slow ? SMALL_TILE_WIDTH : TILE_WIDTH) - border;
    renderer->part_height = (many ? LOW_TILE_HEIGHT : TILE_HEIGHT) - border;
    renderer->part_count *= count_tiles(draw->width, renderer->part_width) *
                            count_tiles(draw->height, renderer->part_height);
    kr_advise_on_mirrors(project, renderer->tracer);
    return KR_OK;
}

void kr_renderer_close(kr_renderer *renderer) {
    kr_tracer_destroy(renderer->tracer);
    kr_raster_destroy(renderer->raster);
}

static void prepare_moments(const kr_renderer *renderer, const kr_evaluator *shot, double seconds,
                            kr_prepared_panel *panel) {
    const kr_draw_settings *draw = &renderer->layout->draw;
    size_t count = panel->moment_count = count_moments(draw);
    panel->moments = KR_NEW(kr_snapshot, count);
    panel->traced = renderer->tracer ? KR_NEW(kr_trace_moment *, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        double offset = draw->shutter * (((double)i + 0.5) / (double)count - 0.5);
        panel->moments[i] = kr_evaluate_moment(shot, seconds, seconds + offset);
        if (panel->traced) {
            panel->traced[i] = kr_trace_moment_create(renderer->tracer, &panel->moments[i], draw);
        }
    }
}

void kr_renderer_prepare(const kr_renderer *renderer, double seconds, kr_prepared_frame *frame) {
    const kr_layout *layout = renderer->layout;
    *frame =
        (kr_prepared_frame){KR_NEW(kr_prepared_panel, layout->panels.count), layout->panels.count};
    for (size_t i = 0; i < frame->panel_count; i++) {
        const kr_panel *panel = &layout->panels.items[i];
        kr_prepared_panel *prepared = &frame->panels[i];
        prepare_moments(renderer, panel->shot, isnan(panel->seconds) ? seconds : panel->seconds,
                        prepared);
        if (layout->backdrop.pixels) {
            prepared->picture = kr_picture_create(layout->draw.width, layout->draw.height);
        }
    }
}

bool kr_renderer_draw(kr_renderer *renderer, const kr_prepared_frame *frame, size_t part,
                      kr_picture *picture) {
    kr_prepared_panel *panel = &frame->panels[part % frame->panel_count];
    picture = panel->picture.pixels ? &panel->picture : picture;
    if (renderer->raster) {
        return kr_raster_draw(renderer->raster, panel->moments, panel->moment_count, picture);
    }
    size_t index = part / frame->panel_count;
    size_t columns = count_tiles(picture->width, renderer->part_width);
    kr_rectangle tile = {.x = (int)(index % columns) * renderer->part_width,
                         .y = (int)(index / columns) * renderer->part_height};
    tile.width = (int)kr_min(renderer->part_width, picture->width - tile.x);
    tile.height = (int)kr_min(renderer->part_height, picture->height - tile.y);
    if (!kr_trace_exposure((const kr_trace_moment *const *)panel->traced, panel->moment_count, tile,
                           picture) &&
        !atomic_exchange(&renderer->ran_out_of_rays, true)) {
        kr_log_warning(&renderer->project->log, "ray-limit", KR_NOWHERE,
                       "some samples reach the limit of %d rays, and lack their deepest bounces; "
                       "lower --depth or raise --cutoff",
                       KR_MAX_RAYS_PER_SAMPLE);
    }
    return true;
}

static bool shows_only(const kr_picture *picture, kr_vec3 background) {
    for (int c = 0; c < 3; c++) {
        // OpenGL may round the other way.
        if (abs(picture->pixels[c] - kr_level_from_float((float)background.at[c])) > 1) {
            return false;
        }
    }
    return kr_picture_is_one_colour(picture);
}

static bool finish_panel(const kr_layout *layout, const kr_prepared_panel *panel,
                         kr_picture *picture) {
    bool shows_something = !shows_only(picture, panel->moments[0].background);
    if (layout->draw.glow > 0) {
        kr_picture_add_glow(picture, layout->draw.glow);
    }
    return shows_something;
}

bool kr_renderer_finish(const kr_renderer *renderer, const kr_prepared_frame *frame,
                        kr_picture *picture) {
    const kr_layout *layout = renderer->layout;
    if (!layout->backdrop.pixels) {
        return finish_panel(layout, frame->panels, picture);
    }
    bool shows_something = false;
    kr_picture_paste(picture, &layout->backdrop, 0, 0);
    for (size_t i = 0; i < frame->panel_count; i++) {
        kr_prepared_panel *panel = &frame->panels[i];
        shows_something |= finish_panel(layout, panel, &panel->picture);
        kr_picture_paste(picture, &panel->picture, layout->panels.items[i].x,
                         layout->panels.items[i].y);
    }
    return shows_something;
}

void kr_prepared_frame_release(kr_prepared_frame *frame) {
    for (size_t i = 0; i < frame->panel_count; i++) {
        kr_prepared_panel *panel = &frame->panels[i];
        for (size_t moment = 0; moment < panel->moment_count; moment++) {
            kr_trace_moment_destroy(panel->traced ? panel->traced[moment] : NULL);
            kr_snapshot_release(&panel->moments[moment]);
        }
        free(panel->traced);
        free(panel->moments);
        kr_picture_release(&panel->picture);
    }
    free(frame->panels);
    *frame = (kr_prepared_frame){0};
}
