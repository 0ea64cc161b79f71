// All that happens in a shot or a film, in order of time, as `check --timeline` prints it.
#ifndef KR_FILM_HAPPENINGS_H
#define KR_FILM_HAPPENINGS_H

#include "film/film.h"
#include "media/sound.h"

// Its texts are borrowed.
typedef struct {
    const char *kind; // an entry's, an event's, "sequence" or "sound"
    const char *name;
    const char *detail; // an entry's camera, or an event's actor; may be NULL
    double start, end;  // seconds
    size_t order;       // among those that start together
} kr_happening;

typedef KR_ARRAY(kr_happening) kr_happenings;

// The caller frees the items. `sounds` are those that the videos play.
kr_happenings kr_shot_happenings(const kr_shot *shot, const kr_sound_list *sounds);
kr_happenings kr_film_happenings(const kr_film *film, const kr_sound_list *sounds);

// The caller frees the text.
char *kr_happenings_to_text(const kr_happenings *all, kr_rate rate);
char *kr_happenings_to_json(const kr_happenings *all, kr_rate rate);

#endif
