// Takes cues from standard input as they come, and saves them.
#ifndef KR_BATCH_CUE_FEED_H
#define KR_BATCH_CUE_FEED_H

#include "batch/project.h"

typedef struct {
    kr_project *project;
    kr_source *source; // all that was typed; the scene owns it
    size_t taken;      // bytes of that
    bool has_ended;
    double horizon; // up to which loops are planned
    kr_text saved;
} kr_cue_feed;

// Close it even on failure.
kr_status kr_cue_feed_open(kr_cue_feed *feed, kr_project *project);
// Never waits. No cue is for earlier than `now`. A faulty one is reported, and is no failure.
kr_status kr_cue_feed_poll(kr_cue_feed *feed, double now);
// Returns whether the cues, and the film's end, are saved if they are to be.
bool kr_cue_feed_close(kr_cue_feed *feed, double end);

#endif
