// Takes cues from standard input as they come, plans a rig of its own by them, and saves them.
#ifndef KR_COMMANDS_CUE_FEED_H
#define KR_COMMANDS_CUE_FEED_H

#include "load/shot.h"
#include "output/run.h"

typedef struct {
    const kr_run *run;
    const kr_shot *shot;
    kr_cues cues; // the shot's, and those taken so far
    kr_rig rig;
    kr_length length; // of the film, by those cues
    kr_source *typed; // all that has been read
    size_t taken;     // bytes of that
    bool has_ended;
    double horizon; // seconds, up to which loops are planned
    kr_text saved;
} kr_cue_feed;

// It must stay where it is. Release it even on failure.
kr_status kr_cue_feed_make(kr_cue_feed *feed, const kr_run *run, const kr_shot *shot);
void kr_cue_feed_release(kr_cue_feed *feed);

// Writes the cues so far, if the option "save-cues" asks for that.
bool kr_cue_feed_save(const kr_cue_feed *feed);
// Never waits. No cue is for earlier than `now`. A faulty one is reported, and is no failure.
kr_status kr_cue_feed_poll(kr_cue_feed *feed, double now);
// Saves the film's end as a cue too.
bool kr_cue_feed_finish(kr_cue_feed *feed, double end);

#endif
