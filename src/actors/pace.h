// An actor's pace: how fast it travels, as a multiple of its step's own speed. It speeds up from
// what it was doing, and slows down unless more travel waits in its queue.
#ifndef KR_ACTORS_PACE_H
#define KR_ACTORS_PACE_H

#include "anim/plan.h"
#include "shot/cast.h"

// What a strip starts from, and leads to.
typedef struct {
    double now;
    kr_placement at;
    const kr_strip *before; // NULL if the lane has been at rest
    double steps_waiting;   // after this order
    double way_after; // how far other travel then goes straight on; INFINITY if that is not known
} kr_situation;

// The pace rises with the steps that wait, by half its range a step at most, and falls for the
// last.
void kr_pace_step(const kr_actor *actor, double steps_left, kr_situation s, kr_strip *strip);

// A vehicle speeds up, cruises and brakes, in a strip each. It has `way` to go. Returns how far
// this strip goes.
double kr_pace_vehicle(const kr_actor *actor, double way, kr_situation s, kr_strip *strip);

#endif
