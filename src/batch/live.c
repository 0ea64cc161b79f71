#include "batch/live.h"

#include "base/clock.h"
#include "base/threads.h"
#include "batch/cameras.h"
#include "batch/cue_feed.h"
#include "batch/observer.h"
#include "batch/simulation.h"

#include <time.h>

bool kr_live_check(kr_project *project) {
    static const char *const excluded[] = {"time", "frames", "shard", "resume", "sheet", "bake"};
    const kr_options *options = project->options;
    for (size_t i = 0; i < KR_COUNT(excluded); i++) {
        if (kr_options_has(options, excluded[i])) {
            kr_log_error(&project->log, "usage", KR_NOWHERE,
                         "--cues - plays a film live, so it cannot go with --%s", excluded[i]);
            return false;
        }
    }
    bool streams = options->output_paths.count > 0;
    for (size_t i = 0; i < options->output_paths.count; i++) {
        streams &= kr_output_path_is_video(options->output_paths.items[i]);
    }
    if (!streams) {
        kr_log_error(&project->log, "usage", KR_NOWHERE,
                     "--cues - writes only video, as with --out -; for frames, give --save-cues "
                     "and replay the file");
    }
    return streams;
}

typedef struct {
    kr_renderer *renderer;
    kr_prepared_frame frame;
    kr_picture picture;
    atomic_size_t next_part;
    atomic_bool has_failed;
} drawing;

static void draw_parts(void *context, KR_UNUSED size_t thread) {
    drawing *d = context;
    for (size_t part = d->next_part++; part < d->renderer->part_count; part = d->next_part++) {
        if (!kr_renderer_draw(d->renderer, &d->frame, part, &d->picture)) {
            d->has_failed = true;
        }
    }
}

static kr_status send_frame(drawing *d, const kr_outputs *outputs, size_t threads, double seconds) {
    kr_renderer_prepare(d->renderer, seconds, &d->frame);
    d->next_part = 0;
    kr_threads_run(d->renderer->bound_to_thread ? 1 : threads, draw_parts, d);
    if (!d->has_failed) {
        kr_renderer_finish(d->renderer, &d->frame, &d->picture);
    }
    kr_prepared_frame_release(&d->frame);
    return d->has_failed                             ? KR_ERROR_INPUT
           : kr_outputs_append(outputs, &d->picture) ? KR_OK
                                                     : KR_ERROR_OUTPUT;
}

// A late frame is never dropped, and none hurries after it: the film slows instead.
static void wait_for(double *due, double frame_seconds) {
    double early = *due - kr_clock_seconds(CLOCK_MONOTONIC);
    if (early > 0) {
        nanosleep(&(struct timespec){(time_t)early, (long)(1e9 * (early - floor(early)))}, NULL);
    }
    *due += frame_seconds + kr_max(0, -early - frame_seconds);
}

// It ends at --duration or an "end" cue; or else once the input and every action have ended.
static bool is_over(const kr_project *project, const kr_cue_feed *feed, size_t frame) {
    const kr_options *options = project->options;
    kr_length length = kr_project_length(project);
    bool is_timed = !isnan(options->duration);
    if (is_timed && frame >= project->timeline.film_frames) {
        return true;
    }
    return (length.is_cut || (feed->has_ended && !is_timed)) && frame > 0 &&
           (double)frame >= round(kr_rate_frames_in(options->rate, length.seconds)) +
                                (!length.is_cut && length.closed > 0);
}

kr_status kr_live_run(kr_renderer *renderer, const kr_outputs *outputs, size_t threads,
                      kr_observer observer) {
    kr_project *project = renderer->project;
    const kr_options *options = project->options;
    drawing d = {renderer, .picture = kr_picture_create(options->draw.width, options->draw.height)};
    if (options->draw.alpha) {
        kr_picture_add_alpha(&d.picture);
    }
    kr_cue_feed feed;
    kr_status status = kr_cue_feed_open(&feed, project);
    double due = kr_clock_seconds(CLOCK_MONOTONIC);
    size_t frame = 0;
    while (status == KR_OK && frame < KR_MAX_FRAMES) {
        double seconds = kr_rate_time_of(options->rate, frame);
        wait_for(&due, kr_rate_time_of(options->rate, 1));
        status = kr_observer_stops(observer) ? KR_INTERRUPTED : kr_cue_feed_poll(&feed, seconds);
        if (status != KR_OK || is_over(project, &feed, frame)) {
            break;
        }
        // A cue at 0 may have moved what springs hang on.
        if (frame == 0 && project->bake.count > 0) {
            kr_bake_release(&project->bake);
            project->bake = kr_bake_create(&project->rig);
        }
        status = frame % 64 > 0 || kr_bake_check(&project->bake, seconds, &project->log)
                     ? kr_project_extend_bake(project, &project->bake, seconds, observer)
                     : KR_ERROR_INPUT;
        status = status == KR_OK ? send_frame(&d, outputs, threads, seconds) : status;
        frame += status == KR_OK;
    }
    if (observer.progress) {
        observer.progress(frame, frame, observer.context);
    }
    bool saved = kr_cue_feed_close(&feed, kr_rate_time_of(options->rate, frame));
    kr_picture_release(&d.picture);
    return status == KR_OK && !saved ? KR_ERROR_OUTPUT : status;
}
