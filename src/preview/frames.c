// Draws one frame for the page, and gives up as soon as it is no longer wanted.
#include "base/threads.h"
#include "film/commands.h"
#include "media/png.h"
#include "preview/answers.h"

// A quick picture has at most this many pixels. Paths cost far more than rays.
enum { QUICK_PIXELS = 640 * 360, QUICK_PATH_PIXELS = 320 * 180 };

static kr_draw_settings quick_settings(const kr_options *options) {
    kr_draw_settings draw = options->draw;
    bool is_path = kr_backends[options->renderer]->encoding == KR_LINEAR_FLOATS;
    double pixels = (double)draw.width * draw.height;
    double scale = sqrt(kr_min(1, (is_path ? QUICK_PATH_PIXELS : QUICK_PIXELS) / pixels));
    draw.width = (int)kr_max(1, round(draw.width * scale));
    draw.height = (int)kr_max(1, round(draw.height * scale));
    draw.samples = is_path ? 2 : 1;
    draw.light_samples = 2;
    draw.cutoff = kr_max(draw.cutoff, 0.02);
    draw.shutter = 0;
    draw.denoiser = KR_DENOISE_BUILTIN;
    return draw;
}

typedef struct {
    kr_drawing *drawing;
    kr_monitor *monitor;
    atomic_size_t next_part;
    atomic_int status;
} drawing_job;

static void draw_parts(void *context, KR_UNUSED size_t thread) {
    drawing_job *job = context;
    size_t count = job->drawing->renderer->part_count;
    for (size_t part = job->next_part++; part < count && job->status == KR_OK;
         part = job->next_part++) {
        if (kr_monitor_stops(job->monitor)) {
            job->status = KR_INTERRUPTED;
        } else if (!kr_drawing_draw(job->drawing, part)) {
            job->status = KR_ERROR_INPUT;
        }
    }
}

static kr_status draw_all(const kr_run *run, kr_frame_work *work) {
    for (size_t i = 0; i < work->drawing_count; i++) {
        drawing_job job = {&work->drawings.items[i], run->monitor, 0, KR_OK};
        bool is_serial = job.drawing->renderer->backend->is_serial;
        kr_threads_run(is_serial ? 1 : kr_options_threads(run->options), draw_parts, &job);
        if (job.status != KR_OK) {
            return (kr_status)job.status;
        }
        if (!kr_drawing_finish(job.drawing)) {
            return KR_ERROR_INPUT;
        }
    }
    work->result = work->drawing_count > 0 ? &work->drawings.items[0].frame : &work->composed;
    return KR_OK;
}

static kr_status draw_shot(kr_session *s, const kr_query *query, kr_frame_work *work) {
    kr_run run = kr_session_run(s, s->project);
    kr_renderer **renderer = &s->renderers[query->quality];
    kr_status status = KR_OK;
    if (!*renderer) {
        kr_draw_settings draw =
            query->quality == KR_QUICK ? quick_settings(run.options) : run.options->draw;
        draw.passes = 0;
        status = kr_renderer_create(
            (kr_renderer_request){s->project->shot, draw, kr_options_threads(run.options), run.log},
            renderer);
    }
    if (status == KR_OK) {
        status = kr_playback_extend(s->project->playback, query->seconds, &run);
    }
    if (status != KR_OK) {
        return status;
    }
    kr_evaluator evaluator = kr_query_evaluator(s, query);
    kr_frame_work_add(work, *renderer, (kr_shot_time){&evaluator, query->seconds, 1});
    return draw_all(&run, work);
}

static kr_status open_film(kr_session *s, kr_quality quality) {
    kr_session_film *film = &s->films[quality];
    film->project = s->project;
    if (quality == KR_QUICK) {
        kr_draw_settings draw = quick_settings(s->project->film->options);
        kr_status status = kr_session_load_draft(s, draw.width, draw.height, &film->project);
        if (status != KR_OK) {
            return status;
        }
    }
    if (!film->project->film) { // the file has just been changed into a shot
        return KR_ERROR_INPUT;
    }
    film->run = kr_session_run(s, film->project);
    film->source = kr_film_source_create(film->project->film, &film->run);
    return KR_OK;
}

static kr_status draw_film(kr_session *s, const kr_query *query, kr_frame_work *work) {
    kr_session_film *film = &s->films[query->quality];
    kr_status status = film->source ? KR_OK : open_film(s, query->quality);
    const kr_frame_source *source = film->source;
    if (status == KR_OK && !source->is_ready(source->context, query->frame)) {
        // A sequence's simulation cannot be taken up again once it has been stopped.
        kr_monitor never_stops = kr_monitor_make((kr_observer){0});
        film->run.monitor = &never_stops;
        status = source->get_ready(source->context, query->frame, &(bool){false});
        film->run.monitor = s->monitor;
    }
    if (status != KR_OK) {
        return status;
    }
    source->prepare(source->context, work);
    status = draw_all(&film->run, work);
    return status == KR_OK ? source->compose(source->context, work) : status;
}

// Shown over its backdrop.
static kr_answer encode(kr_picture picture) {
    picture.alpha = NULL;
    kr_png_encoder *encoder = kr_png_encoder_create();
    size_t size = 0;
    const void *bytes = kr_png_encode(encoder, &picture, 0, NULL, &size);
    kr_answer answer = {
        KR_HTTP_OK, "image/png", {kr_duplicate(bytes, bytes ? size : 0, 1), bytes ? size : 0}};
    kr_png_encoder_destroy(encoder);
    return answer;
}

kr_answer kr_answer_frame(kr_session *session, const kr_query *query) {
    kr_frame_work work = {.position = query->frame, .result = &work.composed};
    kr_status status = (session->project->film ? draw_film : draw_shot)(session, query, &work);
    kr_answer answer = {.status = KR_HTTP_STALE};
    if (status == KR_OK) {
        answer = encode(work.result->picture);
    } else if (status != KR_INTERRUPTED) {
        session->status = status;
        answer.status = KR_HTTP_FAULTY;
    }
    for (size_t i = 0; i < work.drawings.count; i++) {
        kr_drawing_release(&work.drawings.items[i]);
    }
    free(work.drawings.items);
    kr_frame_release(&work.composed);
    return answer;
}
