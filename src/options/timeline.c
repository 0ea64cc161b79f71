#include "options/timeline.h"

#include "base/limits.h"

// Key files give durations to about six digits, so a whole number of frames can be this far off.
#define ROUNDING 1e-3

double kr_film_seconds(const kr_options *options, kr_length length) {
    if (isnan(options->duration)) {
        return length.seconds;
    }
    return length.is_cut ? kr_min(options->duration, length.seconds) : options->duration;
}

static double count_frames(const kr_options *options, kr_length length) {
    if (!isnan(options->time)) {
        return 1;
    }
    if (!isnan(options->duration)) {
        return round(kr_rate_frames_in(options->rate, kr_film_seconds(options, length)));
    }
    // The closing frame of what does not loop must be at or past its end, to show the last key.
    return kr_max(round(kr_rate_frames_in(options->rate, length.seconds)),
                  ceil(kr_rate_frames_in(options->rate, length.closed) - ROUNDING) + 1);
}

// A shard takes every Nth frame, so that all get their share of the costly stretches.
static bool choose_frames(kr_timeline *timeline, const kr_frame_ranges *ranges, kr_shard shard,
                          const char *advice, kr_log *log) {
    bool *wanted = KR_NEW(bool, timeline->film_frames);
    for (size_t i = 0; i < ranges->count; i++) {
        kr_frame_range range = ranges->items[i];
        for (size_t frame = range.first; frame <= range.last; frame += range.step) {
            if (frame >= timeline->film_frames) {
                kr_log_error(log, "usage", KR_NOWHERE,
                             "--frames asks for frame %zu, but the film's last is %zu%s", frame,
                             timeline->film_frames - 1, advice);
                free(wanted);
                return false;
            }
            wanted[frame] = true;
        }
    }
    KR_ARRAY(uint32_t) chosen = {0};
    size_t dealt = 0;
    for (uint32_t frame = 0; frame < timeline->film_frames; frame++) {
        if ((wanted[frame] || ranges->count == 0) &&
            (shard.count == 0 || dealt++ % shard.count == shard.index)) {
            KR_PUSH(chosen, frame);
        }
    }
    timeline->chosen = chosen.items;
    timeline->chosen_count = chosen.count;
    free(wanted);
    return true;
}

kr_status kr_timeline_plan(kr_timeline *timeline, const kr_options *options, kr_length length,
                           kr_log *log) {
    *timeline = (kr_timeline){.rate = options->rate, .still_time = options->time};
    if (!isnan(options->time) && options->frames.count > 0) {
        kr_log_error(log, "usage", KR_NOWHERE,
                     "--time gives one picture, so it cannot go with --frames");
        return KR_ERROR_USAGE;
    }
    double frames = count_frames(options, length);
    if (frames < 1) {
        kr_log_error(log, "usage", KR_NOWHERE, "--duration %g is too short for even one frame",
                     options->duration);
        return KR_ERROR_USAGE;
    }
    if (frames > KR_MAX_FRAMES) {
        kr_log_error(log, "limit", KR_NOWHERE,
                     "the film would have %.0f frames, past the limit of %d; lower --duration or "
                     "--fps",
                     frames, KR_MAX_FRAMES);
        return KR_ERROR_INPUT;
    }
    timeline->film_frames = timeline->chosen_count = (size_t)frames;
    bool all = options->frames.count == 0 && options->shard.count == 0;
    bool chosen = all || choose_frames(timeline, &options->frames, options->shard,
                                       length.is_cut ? "" : "; --duration makes it longer", log);
    return chosen ? KR_OK : KR_ERROR_USAGE;
}

kr_status kr_timeline_choose(kr_timeline *timeline, kr_rate rate, size_t film_frames,
                             const kr_frame_ranges *ranges, kr_log *log) {
    *timeline = (kr_timeline){rate, NAN, film_frames, .chosen_count = film_frames};
    bool chosen = ranges->count == 0 || choose_frames(timeline, ranges, (kr_shard){0}, "", log);
    return chosen ? KR_OK : KR_ERROR_USAGE;
}

void kr_timeline_release(kr_timeline *timeline) {
    free(timeline->chosen);
    *timeline = (kr_timeline){0};
}
