// How one frame of a film is made: steps that work on a stack of pictures, and leave one.
#ifndef KR_FILM_RECIPE_H
#define KR_FILM_RECIPE_H

#include "display/composite.h"
#include "film/film.h"

typedef enum {
    KR_STEP_SHOT, // these three push a picture
    KR_STEP_STILL,
    KR_STEP_COLOUR,
    KR_STEP_TITLE, // these two change the top one
    KR_STEP_FADE,
    KR_STEP_DISSOLVE // mixes the top one into the one below, and pops it
} kr_step_kind;

typedef struct {
    kr_step_kind kind;
    const kr_segment *segment; // a shot's or a still's
    double seconds, speed;     // a shot's own time, and how fast that runs in the film
    const kr_overlay *overlay; // a title's
    double progress;           // of credits, from 0 to 1
    double share;              // a title's opacity, or how far a fade or a dissolve has gone
    kr_wash wash;              // a colour's or a fade's
} kr_recipe_step;

typedef KR_ARRAY(kr_recipe_step) kr_recipe;

// Times before and after the film give its first and its last frame. The caller frees the items.
kr_recipe kr_film_recipe(const kr_film *film, double seconds);

// A digest of all that decides the pixels that it makes, and of nothing else: not of where in the
// film they are.
kr_fingerprint kr_recipe_fingerprint(const kr_film *film, const kr_recipe *recipe);

// That colour, or if it is NaN: black, or under --alpha nothing.
kr_wash kr_film_wash(const kr_film *film, kr_vec3 colour);

#endif
