// A shot being played: its particles and springs, simulated as far as they have been needed.
#ifndef KR_RENDER_PLAYBACK_H
#define KR_RENDER_PLAYBACK_H

#include "load/shot.h"
#include "output/run.h"

typedef struct {
    const kr_shot *shot; // borrowed
    kr_bake bake;
    kr_evaluator evaluator; // the shot's, with this rig and bake
} kr_playback;

// `rig` is the shot's or another of its scene, and is borrowed. Nothing is simulated yet.
kr_playback *kr_playback_create(const kr_shot *shot, const kr_rig *rig);
// Takes NULL.
void kr_playback_destroy(kr_playback *playback);

// Refuses a simulation up to that time that would pass a limit.
kr_status kr_playback_check(const kr_playback *playback, double seconds, kr_log *log);

// Simulates up to that time, on the run's threads.
kr_status kr_playback_extend(kr_playback *playback, double seconds, const kr_run *run);
// Likewise, but takes what it can from the shot's --bake, and keeps that up to date.
kr_status kr_playback_simulate(kr_playback *playback, double seconds, const kr_run *run);

// bake_file.c. Loading is false, and leaves the bake empty, unless the file is whole and current.
bool kr_playback_load_bake(kr_playback *playback, const char *path, kr_log *log);
bool kr_playback_save_bake(const kr_playback *playback, const char *path, const kr_run *run);

#endif
