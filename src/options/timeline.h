// Which frames a film has, and which of them this run renders.
#ifndef KR_OPTIONS_TIMELINE_H
#define KR_OPTIONS_TIMELINE_H

#include "options/options.h"
#include "shot/length.h"

typedef struct {
    kr_rate rate;
    double still_time; // of --time; NAN for a film
    size_t film_frames;
    uint32_t *chosen;    // frame numbers, rising; NULL for all
    size_t chosen_count; // 0 for a shard that has nothing to do
} kr_timeline;

// How long the film lasts, in seconds: as the option "duration" says, or else as its motion does.
double kr_film_seconds(const kr_options *options, kr_length length);

// Release the timeline even on failure.
kr_status kr_timeline_plan(kr_timeline *timeline, const kr_options *options, kr_length length,
                           kr_log *log);
// For a film of that many frames, of which `ranges` picks some; none picks all.
kr_status kr_timeline_choose(kr_timeline *timeline, kr_rate rate, size_t film_frames,
                             const kr_frame_ranges *ranges, kr_log *log);
void kr_timeline_release(kr_timeline *timeline);

// `position` counts the chosen frames from 0.
static inline size_t kr_timeline_frame(const kr_timeline *timeline, size_t position) {
    return timeline->chosen ? timeline->chosen[position] : position;
}

static inline double kr_timeline_seconds(const kr_timeline *timeline, size_t position) {
    return isnan(timeline->still_time)
               ? kr_rate_time_of(timeline->rate, kr_timeline_frame(timeline, position))
               : timeline->still_time;
}

// Of the last chosen frame, or 0 if there is none.
static inline double kr_timeline_last_seconds(const kr_timeline *timeline) {
    return timeline->chosen_count > 0 ? kr_timeline_seconds(timeline, timeline->chosen_count - 1)
                                      : 0;
}

#endif
