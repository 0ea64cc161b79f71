#include "render/shot_source.h"

#include <string.h>

kr_advice_request kr_shot_advice_request(const kr_shot *shot, double start, double end,
                                         kr_log *log) {
    const kr_backend *backend = kr_backends[shot->options->renderer];
    kr_advice_renderer renderer = backend->tracer ? KR_ADVICE_RAY : KR_ADVICE_GL;
    if (backend->encoding == KR_LINEAR_FLOATS) {
        renderer = KR_ADVICE_PATH;
    }
    return (kr_advice_request){.evaluator = &shot->evaluator,
                               .draw = &shot->options->draw,
                               .renderer = renderer,
                               .start = start,
                               .end = end,
                               .place = shot->scene.nodes.items[0].place,
                               .log = log};
}

kr_status kr_shot_source_open(void *source) {
    kr_shot_source *s = source;
    const kr_run *run = s->run;
    const kr_shot *shot = s->playback->shot;
    kr_advice_request advice =
        kr_shot_advice_request(shot, kr_timeline_seconds(run->timeline, 0),
                               kr_timeline_last_seconds(run->timeline), run->log);
    kr_advice_judge_lights(&advice);
    kr_renderer_request request = {shot, s->draw, kr_options_threads(run->options), run->log};
    kr_status status = kr_renderer_create(request, &s->renderer);
    if (status != KR_OK) {
        return status;
    }
    kr_advice_judge_picture(&advice, kr_renderer_tracer(s->renderer));
    kr_fingerprint fingerprint = {0};
    status = kr_renderer_fingerprint(shot, run->log, &fingerprint);
    memcpy(s->source.fingerprint, fingerprint.digits, sizeof fingerprint.digits);
    return status;
}

static bool is_ready(const void *source, KR_UNUSED size_t position) {
    const kr_shot_source *s = source;
    return s->is_simulated || s->playback->bake.count == 0;
}

static kr_status get_ready(void *source, KR_UNUSED size_t position, KR_UNUSED bool *has_ended) {
    kr_shot_source *s = source;
    s->is_simulated = true;
    return kr_playback_simulate(s->playback, kr_timeline_last_seconds(s->run->timeline), s->run);
}

static void prepare(void *source, kr_frame_work *work) {
    const kr_shot_source *s = source;
    double seconds = kr_timeline_seconds(s->run->timeline, work->position);
    kr_frame_work_add(work, s->renderer, (kr_shot_time){&s->playback->evaluator, seconds, 1});
}

static void warn_of_empty_view(void *source) {
    const kr_shot_source *s = source;
    kr_advice_warn_of_empty_view(s->playback->shot->scene.nodes.items[0].place, s->run->log);
}

kr_status kr_shot_source_make(kr_shot_source *source, const kr_run *run, kr_playback *playback) {
    const kr_shot *shot = playback->shot;
    const kr_draw_settings *draw = &shot->options->draw;
    *source = (kr_shot_source){.run = run, .playback = playback, .draw = *draw};
    source->source = (kr_frame_source){
        .context = source,
        .format = {draw->width, draw->height, draw->alpha, kr_shot_backdrop(shot), run->sounds},
        .open = kr_shot_source_open,
        .is_ready = is_ready,
        .get_ready = get_ready,
        .prepare = prepare,
        .warn_of_empty_view = warn_of_empty_view};
    if (!shot->options->scene_path) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "no scene is given; name one with --in FILE.ray");
        return KR_ERROR_USAGE;
    }
    return KR_OK;
}

void kr_shot_source_release(kr_shot_source *source) {
    kr_renderer_destroy(source->renderer);
}
