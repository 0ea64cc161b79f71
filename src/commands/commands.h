// The work of each command, in a file of that name.
#ifndef KR_COMMANDS_COMMANDS_H
#define KR_COMMANDS_COMMANDS_H

#include "render/playback.h"

// These take a loaded shot, as played by its own rig. include/keyrender/keyrender.h says what
// they do.
kr_status kr_command_render(const kr_run *run, kr_playback *playback);
kr_status kr_command_review(const kr_run *run, const kr_playback *playback);
char *kr_command_describe(const kr_run *run, const kr_shot *shot, kr_description what);
kr_status kr_command_compare(const kr_run *run, kr_playback *playback, char **table);
kr_status kr_command_curves(const kr_run *run, const kr_shot *shot, size_t *points);
kr_status kr_command_convert(const kr_run *run, kr_playback *playback);

// `render` under --cues -: a film that streams in real time, under cues from standard input.
kr_status kr_command_play_live(const kr_run *run, const kr_shot *shot);
// `convert` to CSV, of a bake that reaches the run's last frame.
kr_status kr_write_trajectories(const kr_run *run, const kr_bake *bake, const char *path);

// These load no shot, and so the run has no timeline.
kr_status kr_command_encode(const kr_run *run);
kr_status kr_command_diff(const kr_run *run, const char *first, const char *second,
                          kr_diff_result *result);

#endif
