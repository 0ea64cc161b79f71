// What the commands do with a film.
#ifndef KR_FILM_COMMANDS_H
#define KR_FILM_COMMANDS_H

#include "film/film.h"
#include "output/run.h"
#include "render/source.h"

// source.c. Renders the run's frames to the outputs that its options name.
kr_status kr_film_render(kr_film *film, const kr_run *run);

// Its frames, for a caller that asks for them itself. Destroying takes NULL.
kr_frame_source *kr_film_source_create(kr_film *film, const kr_run *run);
void kr_film_source_destroy(kr_frame_source *source);

// review.c. Warns of what `check` warns of in each shot, as far as the film shows it.
kr_status kr_film_review(kr_film *film, const kr_run *run);

// describe.c. As kr_project_describe; what concerns joints is empty. The caller frees it.
char *kr_film_describe(const kr_film *film, const kr_run *run, kr_description what);

#endif
