// A film that streams in real time, under cues that arrive on standard input.
#include "base/clock.h"
#include "base/limits.h"
#include "commands/commands.h"
#include "commands/cue_feed.h"
#include "output/outputs.h"
#include "render/job.h"
#include "render/shot_source.h"

// The longest that a wait goes without asking whether to stop.
#define LONGEST_SLEEP 0.1

// The simulation's limits are checked once in this many frames.
enum { FRAMES_A_CHECK = 64 };

typedef struct {
    kr_shot_source shot; // first, so that the shot source's functions can be given the whole
    kr_cue_feed feed;
    size_t timed_frames; // by the option "duration"; SIZE_MAX without it
    size_t ready_frames; // for which cues have been taken
    double due;          // when the next frame is to start, on the monotonic clock
} live_film;

// The options must suit a film whose length nobody knows yet.
static bool check_usage(const kr_run *run) {
    static const char *const excluded[] = {"time", "frames", "shard", "resume", "sheet", "bake"};
    const kr_options *options = run->options;
    for (size_t i = 0; i < KR_COUNT(excluded); i++) {
        if (kr_options_has(options, excluded[i])) {
            kr_log_error(run->log, "usage", KR_NOWHERE,
                         "--cues - plays a film live, so it cannot go with --%s", excluded[i]);
            return false;
        }
    }
    if (options->output_paths.count == 0 || !kr_paths_are_videos(options->output_paths)) {
        kr_log_error(run->log, "usage", KR_NOWHERE,
                     "--cues - writes only video, as with --out -; for frames, give --save-cues "
                     "and replay the file");
        return false;
    }
    return true;
}

// A late frame is never dropped, and none hurries after it: the film slows instead. False if the
// run is told to stop meanwhile.
static bool wait_until_due(live_film *live) {
    const kr_run *run = live->shot.run;
    double frame_seconds = kr_rate_time_of(run->options->rate, 1);
    double early = live->due - kr_clock_seconds(CLOCK_MONOTONIC);
    double due = live->due;
    live->due += frame_seconds + kr_max(0, -early - frame_seconds);
    while (early > 0 && !kr_monitor_stops(run->monitor)) {
        nanosleep(&(struct timespec){0, (long)(1e9 * kr_min(early, LONGEST_SLEEP))}, NULL);
        early = due - kr_clock_seconds(CLOCK_MONOTONIC);
    }
    return early <= 0;
}

// It ends at --duration or an "end" cue; or else once the input and every action have ended.
static bool is_over(const live_film *live, size_t frame) {
    kr_length length = live->feed.length;
    bool is_timed = live->timed_frames != SIZE_MAX;
    if (frame >= live->timed_frames) {
        return true;
    }
    if (frame == 0 || !(length.is_cut || (live->feed.has_ended && !is_timed))) {
        return false;
    }
    bool has_closing_frame = !length.is_cut && length.closed > 0;
    kr_rate rate = live->shot.run->options->rate;
    return (double)frame >= round(kr_rate_frames_in(rate, length.seconds)) + has_closing_frame;
}

static kr_status simulate(live_film *live, size_t frame, double seconds) {
    const kr_run *run = live->shot.run;
    if (frame == 0) { // a cue at 0 may have moved what springs hang on
        kr_playback_destroy(live->shot.playback);
        live->shot.playback = kr_playback_create(live->feed.shot, &live->feed.rig);
    }
    if (frame % FRAMES_A_CHECK == 0 &&
        !kr_bake_check(&live->shot.playback->bake, seconds, run->log)) {
        return KR_ERROR_INPUT;
    }
    return kr_playback_extend(live->shot.playback, seconds, run);
}

static bool is_ready(const void *context, size_t frame) {
    return frame < ((const live_film *)context)->ready_frames;
}

static kr_status get_ready(void *context, size_t frame, bool *has_ended) {
    live_film *live = context;
    double seconds = kr_rate_time_of(live->shot.run->options->rate, frame);
    if (frame == 0) {
        live->due = kr_clock_seconds(CLOCK_MONOTONIC);
        if (!kr_cue_feed_save(&live->feed)) {
            return KR_ERROR_OUTPUT;
        }
    }
    if (!wait_until_due(live)) {
        return KR_INTERRUPTED;
    }
    kr_status status = kr_cue_feed_poll(&live->feed, seconds);
    *has_ended = is_over(live, frame);
    if (status != KR_OK || *has_ended) {
        return status;
    }
    live->ready_frames = frame + 1;
    return simulate(live, frame, seconds);
}

static kr_status play(live_film *live, const kr_run *run) {
    kr_status status =
        kr_shot_source_make(&live->shot, run, kr_playback_create(live->feed.shot, &live->feed.rig));
    kr_frame_source *source = &live->shot.source;
    source->is_live = true;
    source->is_ready = is_ready;
    source->get_ready = get_ready;
    source->warn_of_empty_view = NULL;
    if (status == KR_OK) {
        status = kr_job_run(run, source, run->options->output_paths, NULL);
    }
    double end = kr_rate_time_of(run->options->rate, live->ready_frames);
    if (end > 0 && !kr_cue_feed_finish(&live->feed, end) && status == KR_OK) {
        status = KR_ERROR_OUTPUT;
    }
    kr_shot_source_release(&live->shot);
    kr_playback_destroy(live->shot.playback);
    return status;
}

kr_status kr_command_play_live(const kr_run *run, const kr_shot *shot) {
    if (!check_usage(run)) {
        return KR_ERROR_USAGE;
    }
    kr_timeline endless = {run->options->rate, NAN, KR_MAX_FRAMES, .chosen_count = KR_MAX_FRAMES};
    kr_run endless_run = *run;
    endless_run.timeline = &endless;
    live_film live = {.timed_frames =
                          isnan(run->options->duration) ? SIZE_MAX : run->timeline->film_frames};
    kr_status status = kr_cue_feed_make(&live.feed, &endless_run, shot);
    if (status == KR_OK) {
        status = play(&live, &endless_run);
    }
    kr_cue_feed_release(&live.feed);
    return status;
}
