// Gathers a shot's cues, and plans its actors by them.
#ifndef KR_LOAD_CUES_H
#define KR_LOAD_CUES_H

#include "load/shot.h"

// With --cues and no shot file, each --key file becomes an action. Before the scene is loaded.
void kr_shot_make_key_actions(kr_shot *shot, kr_log *log);

typedef struct {
    kr_shot *shot;
    double shown_until;        // seconds; as in kr_shot_request
    const kr_source *replayed; // cues saved from a live film, or NULL
    kr_log *log;
} kr_cue_loader;

// Each of these also sets the shot's length.
// Before the cameras are made, which frame what the cues so far make the actors do.
bool kr_cue_loader_start(kr_cue_loader *loader);
// After them: the cues that must not sway the cameras' framing, and those that need a camera.
bool kr_cue_loader_finish(kr_cue_loader *loader);

// Turns a cue's pixel into the point of its actor's floor that the camera then shows there.
bool kr_cue_aim(kr_cue *cue, const kr_evaluator *evaluator, const kr_draw_settings *draw,
                kr_log *log);

#endif
