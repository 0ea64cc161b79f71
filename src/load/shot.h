// A loaded shot: all that decides its frames. Nothing changes it once it is loaded, so any number
// of threads and jobs may share it.
#ifndef KR_LOAD_SHOT_H
#define KR_LOAD_SHOT_H

#include "base/inputs.h"
#include "eval/evaluator.h"
#include "options/options.h"
#include "shot/length.h"

typedef struct {
    kr_options *options; // its file's, under those given
    kr_inputs inputs;
    kr_scene scene;
    kr_script script; // its file's, with the cameras that options ask for
    kr_cues cues;     // the script's and those of --cues, with their pixels aimed
    kr_picture sky_picture;
    kr_plane sky_light; // of a panorama in linear floats; else it has no pixels
    kr_rig rig;
    kr_length length;
    double horizon;         // seconds: its actors' loops are planned at least this far
    kr_evaluator evaluator; // with no particles; a kr_playback adds them
    bool camera_depends_on_length;
    KR_ARRAY(int32_t) other_cameras; // the script's index of each of the request's
} kr_shot;

typedef struct {
    const kr_options *options; // they override the shot file's
    // For a shot in a sequence. The last is in seconds, and may be past the shot's own end.
    bool is_in_sequence;
    kr_text_list other_cameras;          // names as the option "camera" takes them
    const kr_place *other_camera_places; // where each of those is named
    double shown_until;
} kr_shot_request;

// `*shot` is set even on failure. Only its inputs and options can be used then.
kr_status kr_shot_load(kr_shot_request request, kr_log *log, kr_shot **shot);
void kr_shot_destroy(kr_shot *shot);

// The length that the shot would have with those cues, whose actions end at `cued_seconds`.
kr_length kr_shot_measure_length(const kr_shot *shot, const kr_cues *cues, double cued_seconds);

// A rig of the shot's scene under other settings, planned as far as the shot's own. Release it
// even on failure.
bool kr_shot_make_rig(const kr_shot *shot, kr_motion_settings settings, kr_log *log, kr_rig *rig);

// 0xRRGGBB: what shows behind its frames where they are transparent.
unsigned kr_shot_backdrop(const kr_shot *shot);

#endif
