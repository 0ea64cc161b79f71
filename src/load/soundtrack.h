// From a shot's or a film's sounds to the list that a video plays.
#ifndef KR_LOAD_SOUNDTRACK_H
#define KR_LOAD_SOUNDTRACK_H

#include "load/shot.h"
#include "media/sound.h"
#include "shot/sounds.h"

// What happens in the shot up to that time, and what it sounds like. Both borrow from the shot, and
// the caller frees their items, even on failure.
bool kr_shot_list_events(const kr_shot *shot, double seconds, kr_log *log, kr_events *events,
                         kr_timed_sounds *sounds);

// Decodes each file once, so that damage is found before any frame is drawn. The list borrows the
// sounds' paths. Release it even on failure.
bool kr_soundtrack_make(const kr_timed_sounds *sounds, double film_seconds, kr_log *log,
                        kr_sound_list *soundtrack);
void kr_soundtrack_release(kr_sound_list *soundtrack);

#endif
