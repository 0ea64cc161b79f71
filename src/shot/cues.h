// What actors are told to do, and when.
#ifndef KR_SHOT_CUES_H
#define KR_SHOT_CUES_H

#include "shot/subject.h"

typedef enum {
    KR_CUE_STEP,
    KR_CUE_BACK,
    KR_CUE_TURN,
    KR_CUE_GO,
    KR_CUE_FOLLOW,
    KR_CUE_FACE,
    KR_CUE_WAIT,
    KR_CUE_STOP,
    KR_CUE_END,
    KR_CUE_PLAY
} kr_verb;

// Indexed by kr_verb; NULL for KR_CUE_PLAY, which an action's name stands for.
extern const char *const kr_verb_names[];

// What parts the words of a cue.
#define KR_CUE_SEPARATORS " \t\r,"

// Why a cue could not use the name, as the end of a sentence; or NULL. The verbs from
// `first_reserved` on are no names.
const char *kr_cue_name_fault(const char *name, kr_verb first_reserved);

typedef struct {
    double time;
    kr_place place;
    kr_verb verb;
    int32_t actor;  // KR_NONE for an end
    int32_t action; // or KR_NONE
    int32_t lane;   // KR_NONE to stop all
    double amount;  // passes (INFINITY to loop), steps, degrees or seconds
    kr_point_list points;
    bool is_pixel; // the point is still x and y in the picture, so the cue cannot play yet
} kr_cue;

// In order of time, and then as given. A zeroed list is empty.
typedef KR_ARRAY(kr_cue) kr_cues;

// Takes over the cue's points. Returns where it is until the next is added, or NULL, with an error,
// past the limit.
kr_cue *kr_cues_add(kr_cues *cues, kr_cue cue, kr_log *log);
// For many at once: likewise, but out of order until kr_cues_sort.
bool kr_cues_append(kr_cues *cues, kr_cue cue, kr_log *log);
void kr_cues_sort(kr_cues *cues);
kr_cues kr_cues_copy(const kr_cues *cues);
void kr_cues_release(kr_cues *cues);

// The first cue that ends the film, or NULL.
const kr_cue *kr_cues_find_end(const kr_cues *cues);

#endif
