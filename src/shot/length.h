// How long a film lasts if nothing says.
#ifndef KR_SHOT_LENGTH_H
#define KR_SHOT_LENGTH_H

#include "shot/script.h"

// In seconds; both are 0 for a still scene.
typedef struct {
    double seconds;  // until the last clip or track ends
    double closed;   // likewise, of the tracks that do not loop, whose last keys are to be seen
    bool is_endless; // something spins or is simulated, and has no length of its own
    bool is_cut;     // by a cue, so that --duration cannot make it longer
} kr_length;

kr_length kr_script_length(const kr_scene *scene, const kr_script *script);

#endif
